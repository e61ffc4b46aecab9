package question

import (
	"cmp"
	"context"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// Revision is raised whenever the same bytes could be judged differently, so
// that remembered answers are dropped.
const Revision = 5

// The most characters in each text of a Verdict.
const (
	maxSeen     = document.MaxLine
	maxEvidence = 1500
	maxWhy      = 600
)

// Verdict is the answer to a question. Its zero value is "not yet".
type Verdict struct {
	// Met says that the condition holds: for one with a baseline, that there is something new.
	Met bool
	// Seen is one short line of what the source says now.
	Seen string
	// Why is one sentence on why that does or does not meet the condition.
	Why string
	// Evidence is the body of the message, when Met.
	Evidence string
	// Name is that of the product or page that the news is about, if it has one.
	Name string
	// Link is where the news is, if not at the watch's own address.
	Link string
	// Value is the number that was read.
	Value *float64
	// Found is set only if the question may Guess.
	Found *Found
	// Baseline is the one for the next check. Beside an error from Later it is kept too, unless it is zero.
	Baseline Baseline
	// Later, if set, gives the verdict after slow I/O, for which it holds no slot
	// and has no timeout but its own. It must not keep the document's nodes.
	Later func(context.Context, Occasion) (Verdict, error)
}

// Occasion is what a slow condition needs beyond its question.
type Occasion struct {
	// Model, if set, gives the person's model, or says why there is none.
	Model func() (*model.Model, error)
	// Repeat is the watch's, and Trial says that nobody will be told of the verdict.
	Repeat, Trial bool
}

// input is what a condition judges.
type input struct {
	*document.Part
	question Question
	goal     Goal
	// old is the baseline that the last check left, if any.
	old Baseline
}

// Judge answers q from raw. All the verdict's text is safe to show and to store.
// The error is a *problem.Problem, or that of ctx. It is safe for concurrent use.
func (q Question) Judge(ctx context.Context, raw document.Raw, old Baseline) (Verdict, error) {
	if !q.Reads() {
		return Verdict{}, errIncomplete
	}
	var declaredLate bool
	v, err := document.Read(ctx, raw, func(ctx context.Context, d *document.Document) (Verdict, error) {
		declaredLate = d.DeclaredLate
		p, err := q.narrow(ctx, d)
		if err != nil {
			return Verdict{}, err
		}
		v, err := (&input{p, q, q.Condition, old}).judge(ctx)
		if err != nil {
			return Verdict{}, err
		}
		if v.Name == "" && (v.Met || v.Later != nil) {
			v.Name = d.Title()
		}
		return v, nil
	})
	if v.Met && declaredLate && q.isAsMisread(ctx, raw, old) {
		v.Met, v.Why = false, q.condition().unchanged
	}
	return v.tidy(), err
}

func (q Question) narrow(ctx context.Context, d *document.Document) (*document.Part, error) {
	if d.Format == document.Binary && (!q.condition().AnyFile || len(q.narrowings()) > 0) {
		return nil, problem.Errorf("not text", "%s is a PDF, an image or other binary data, not text; "+
			"turn it into text with a command, as in {run: curl -fsS URL | pdftotext - -}", d.Name())
	}
	p := &document.Part{Document: d}
	for _, n := range q.narrowings() {
		if err := n.narrow(ctx, p, q.Value(n.Name)); err != nil {
			return nil, err
		}
	}
	// A command's output is its own text, tags and all, unless a condition needs a page.
	if !d.IsOutput() && (d.Format == document.HTML || d.Format == document.XML) {
		return p, p.AsMarkup(ctx)
	}
	return p, nil
}

// asPage reads a command's output as a page if it is a whole HTML document.
func (p *input) asPage(ctx context.Context) error {
	if p.Format != document.HTML {
		return nil
	}
	return p.AsMarkup(ctx)
}

func (v Verdict) tidy() Verdict {
	if !v.Met {
		v.Evidence = ""
	}
	// Copies, since a piece of the page would keep all of it in memory.
	v.Seen, v.Why = strings.Clone(plain.Line(v.Seen, maxSeen)), plain.Line(v.Why, maxWhy)
	v.Name = strings.Clone(plain.Line(v.Name, maxSeen))
	v.Evidence = strings.Clone(plain.Shorten(plain.Text(v.Evidence), maxEvidence))
	if later := v.Later; later != nil {
		name := v.Name
		v.Later = func(ctx context.Context, o Occasion) (Verdict, error) {
			v, err := later(ctx, o)
			v.Name = cmp.Or(v.Name, name)
			return v.tidy(), err
		}
	}
	return v
}

// Again returns what q would make of the same document with v's baseline, if that
// is "not yet". News is always read from the page itself.
func (q Question) Again(v Verdict, old Baseline) (Verdict, bool) {
	if c := q.condition(); c != nil && c.Baseline && (v.Met || v.Baseline != old) {
		v.Met, v.Why = false, c.unchanged
	}
	// A model may have been changed, or have left some of the text for the next check.
	return v, !v.Met && !q.Condition.Kind.Traits().Model && !q.readsClock()
}

// Reading returns q with read in place of its condition, to look at a document just as a check does.
func (q Question) Reading(read func(context.Context, *document.Part) error) Question {
	q.Condition, q.reader = Goal{}, &Condition{judge: func(ctx context.Context, p *input) (Verdict, error) { return Verdict{}, read(ctx, p.Part) }}
	return q
}

func quote(text string) string { return document.Quote(text) }
