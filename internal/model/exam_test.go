package model

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/fake/modeltest"
)

// quoting says yes with the first line of the text.
func quoting(c modeltest.Call) string { return modeltest.Yes(strings.Split(c.Text, "\n")[1]) }

func TestTheExamMarksWhatAModelSays(t *testing.T) {
	for name, c := range map[string]struct {
		script                          modeltest.Script
		right, falseYes, missed, failed int
		calls                           int
	}{
		"always yes": {quoting, 15, 25, 0, 0, 80},
		"always no":  {modeltest.Finds(), 25, 0, 15, 0, 40},
		"inventing":  {always(modeltest.Yes("It is so")), 0, 0, 0, 40, 40},
	} {
		a := newAsker(t, c.script)
		told := 0
		r, err := New(a.settings, a.dir).Exam(t.Context(), func(m Marked) {
			if told++; m.Said == "" || m.Kind == "" || m.Question == "" {
				t.Errorf("%s: got %+v", name, m)
			}
		})
		must(t, err)
		got := [...]int{len(r.With(Right)), len(r.With(FalseYes)), len(r.With(Missed)), len(r.With(Failed)), r.Calls, told}
		if want := [...]int{c.right, c.falseYes, c.missed, c.failed, c.calls, 40}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		prompts := fmt.Sprint(a.Calls())
		if !strings.Contains(prompts, "10 June 2026") || !strings.Contains(prompts, `published="2025-06-02"`) {
			t.Errorf("%s: the dates are missing", name)
		}
	}
}

func TestTheExamStopsWhenTheModelDoes(t *testing.T) {
	a := newAsker(t, modeltest.Finds())
	a.settings.CallsPerDay = 7
	r, err := New(a.settings, a.dir).Exam(t.Context(), nil)
	wantProblem(t, err, classModel, "7 calls")
	if len(r.Marked) != 7 {
		t.Errorf("%d marked", len(r.Marked))
	}
}

func TestTryWantsAProvedYes(t *testing.T) {
	a := newAsker(t, quoting)
	must(t, New(a.settings, a.dir).Try(t.Context()))
	a.Follow(modeltest.Finds())
	wantProblem(t, New(a.settings, a.dir).Try(t.Context()), classBadAnswer, "missed")
}
