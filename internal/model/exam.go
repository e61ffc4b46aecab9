package model

import (
	"context"
	_ "embed" // for the cases
	"errors"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"apollobar/internal/problem"
)

//go:embed exam.yaml
var examFile []byte

// examDay is what the model is told that today is, since some cases turn on it.
var examDay = time.Date(2026, time.June, 10, 12, 0, 0, 0, time.UTC)

// Case is one question of the exam, with the answer that it is labelled with.
type Case struct {
	// Kind is what it tests, such as "denial".
	Kind     string `yaml:"kind"`
	Question string `yaml:"ask"`
	Text     string `yaml:"text"`
	// Published, if set, makes it an item of a feed.
	Published time.Time `yaml:"published"`
	Yes       bool      `yaml:"proved"`
}

// Cases returns the exam.
func Cases() []Case {
	var cases []Case
	if err := yaml.Unmarshal(examFile, &cases); err != nil {
		panic(err) // the file is built in, and tested
	}
	return cases
}

// ExamCalls is what the exam costs a model that is always right: a call for each case, and one more to confirm each yes.
func ExamCalls() (calls int) {
	for _, c := range Cases() {
		if calls++; c.Yes {
			calls++
		}
	}
	return calls
}

// Mark is how a model did on a case.
type Mark int

// A FalseYes would have retired a watch, a Missed would have kept its news back, and a Failed would have turned it red.
const (
	Failed Mark = iota
	Right
	FalseYes
	Missed
)

// Marked is a case that has been put to the model.
type Marked struct {
	Case
	Mark Mark
	// Said is the proof of a yes, the reason for a no, or the error. It is one line that is safe to show.
	Said string
}

// Report is the cases that have been marked, in order.
type Report struct {
	Marked []Marked
	Calls  int
}

// With returns the cases that got a mark.
func (r Report) With(mark Mark) []Marked {
	return slices.DeleteFunc(slices.Clone(r.Marked), func(c Marked) bool { return c.Mark != mark })
}

// Exam puts every case to the model as a watch would, and calls each, if it is not nil, after
// every one. Its calls count towards the day's. If the model is unavailable, it stops with what it has.
func (m *Model) Exam(ctx context.Context, each func(Marked)) (Report, error) {
	var report Report
	for _, c := range Cases() {
		answer, err := m.askCase(ctx, c)
		report.Calls += answer.Memory.Calls
		if errors.Is(err, ErrUnavailable) || err != nil && ctx.Err() != nil {
			return report, err
		}
		marked := mark(c, answer, err)
		report.Marked = append(report.Marked, marked)
		if each != nil {
			each(marked)
		}
	}
	return report, nil
}

// Try puts the plainest case to the model, and returns nil if it proves the yes.
func (m *Model) Try(ctx context.Context) error {
	c := Cases()[0]
	answer, err := m.askCase(ctx, c)
	if err == nil && len(answer.Proofs) == 0 {
		return badAnswer("the model works, but missed the answer to %q in %q", c.Question, c.Text)
	}
	return err
}

func (m *Model) askCase(ctx context.Context, c Case) (Answer, error) {
	candidate := *m
	candidate.now = func() time.Time { return examDay }
	item := Item{Text: strings.TrimSpace(c.Text)}
	if year, month, day := c.Published.Date(); !c.Published.IsZero() {
		item.ID, item.Date = c.Kind, time.Date(year, month, day, 12, 0, 0, 0, time.Local)
	}
	return candidate.Ask(ctx, Question{Words: c.Question, Items: []Item{item}}, Memory{})
}

func mark(c Case, answer Answer, err error) Marked {
	switch yes := len(answer.Proofs) > 0; {
	case err != nil:
		return Marked{c, Failed, problem.From(err).Cause}
	case yes && c.Yes:
		return Marked{c, Right, answer.Proofs[0].Sentence}
	case yes:
		return Marked{c, FalseYes, answer.Proofs[0].Sentence}
	case c.Yes:
		return Marked{c, Missed, answer.Why}
	}
	return Marked{c, Right, answer.Why}
}
