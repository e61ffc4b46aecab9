package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/check"
	"apollobar/internal/question"
	"apollobar/internal/watch"
	"apollobar/internal/yamlfile"
)

// baselineKept is how long what a Try saw may serve as the saved watch's baseline.
const baselineKept = 15 * time.Minute

// submission is a posted form, as a page watch.
type submission struct {
	// replaces is the id of the watch that is being corrected, if any.
	replaces string
	draft    watch.Draft
}

// submit serves a POST of the whole form.
func (s *site) submit(work func(context.Context, submission) outcome) http.HandlerFunc {
	return s.command(func(r *http.Request) outcome {
		base, refusal := s.baseOf(r)
		if refusal != nil {
			return *refusal
		}
		channels := s.dispatcher.Snapshot().Channels
		draft, problem := draftOf(r.PostForm, base)
		if problem = cmp.Or(problem, setCondition(&draft, r.PostForm), setChannels(&draft, r.PostForm["notify"], channels)); problem != nil {
			return rejected(problem)
		}
		return work(r.Context(), submission{r.PathValue("id"), draft})
	})
}

// baseOf is what every draft starts from: nothing, or an entry that is certainly a page watch.
func (s *site) baseOf(r *http.Request) (watch.Draft, *outcome) {
	for key := range r.PostForm {
		if !question.IsSafe(key) {
			return watch.Draft{}, new(refused(http.StatusForbidden, "the dashboard never writes a command; use apollo-watch add"))
		}
	}
	id := r.PathValue("id")
	if id == "" {
		return watch.Draft{}, nil
	}
	w, err := s.dispatcher.Detail(id)
	switch {
	case err != nil:
		return watch.Draft{}, new(refused(http.StatusNotFound, goneText))
	case whyLocked(&w) != "":
		return watch.Draft{}, new(refused(http.StatusForbidden, whyLocked(&w)))
	case r.PostForm.Get("version") != s.versionOf(&w.Draft):
		return watch.Draft{}, new(refused(http.StatusConflict, "this watch was changed elsewhere after the form was opened; reload the page to see it as it is now"))
	}
	if w.Draft.ID != w.ID { // it has none that can be used, and the form has no field for one
		w.Draft.ID = ""
	}
	return w.Draft, nil
}

// rejected puts a draft's problem beside its field.
func rejected(err error) outcome {
	problem, ok := errors.AsType[*watch.Problem](err)
	if !ok || problem.Class == yamlfile.FileClass {
		return refused(http.StatusConflict, err.Error())
	}
	o := refused(http.StatusUnprocessableEntity, problem.Text())
	c, isCondition := findCondition(problem.Key)
	switch {
	case isCondition && c.Label != "":
		o.Field = "value"
	case isCondition:
		o.Field = "condition"
	case problem.Key == "cron":
		o.Field = "every"
	case problem.Key == "headers":
		o.Field = "drop_headers"
	case slices.Contains(append(textKeys(), "condition", "value", "every", "notify"), problem.Key):
		o.Field = problem.Key
	}
	return o
}

// trial is what a Try found.
type trial struct {
	Trouble       trouble
	Met, Baseline bool
	Seen, Why     string
	Evidence      *news
}

func (s *site) try(ctx context.Context, sub submission) outcome {
	name(&sub.draft, s.dispatcher.Snapshot().Watches)
	reply, err := s.dispatcher.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: sub.replaces, Draft: &sub.draft})
	if err != nil {
		return rejected(err)
	}
	result := reply.Check
	c, _ := conditionOf(&sub.draft)
	if result.NewBaseline && sub.replaces == "" && (c.Model || result.Failure == nil && !result.Met) {
		s.lastTrial.keep(sub.draft, result.Memory)
	}
	if result.Failure != nil {
		return s.fragment("trial", trial{Trouble: troubleOf(result.Failure.Text, result.Failure.Problem)})
	}
	t := trial{Met: result.Met, Baseline: result.NewBaseline && !c.Model, Seen: shown(result.Seen), Why: sentence(shown(result.Why))}
	if result.Met && result.Evidence != "" {
		t.Evidence = evidence(result.Evidence, c.Diff)
	}
	return s.fragment("trial", t)
}

func (s *site) fragment(name string, data any) outcome {
	html, err := s.render(name, data)
	if err != nil {
		return refused(http.StatusInternalServerError, err.Error())
	}
	return outcome{HTML: html}
}

func (s *site) save(ctx context.Context, sub submission) outcome {
	s.saving.Lock()
	defer s.saving.Unlock()
	name(&sub.draft, s.dispatcher.Snapshot().Watches)
	req := dispatcher.Request{Action: dispatcher.Update, ID: sub.replaces, Draft: &sub.draft}
	if sub.replaces == "" {
		req.Action, req.Memory = dispatcher.Add, s.lastTrial.memoryFor(sub.draft)
	}
	if _, err := s.dispatcher.Do(ctx, req); err != nil {
		return rejected(err)
	}
	return outcome{Next: s.href(watchPath(sub.draft.ID))}
}

// lastTrial makes what the person saw the baseline, so that a change between Try and Save is not missed.
type lastTrial struct {
	mu       sync.Mutex
	question string
	memory   check.Memory
	at       time.Time
}

func (t *lastTrial) keep(d watch.Draft, memory check.Memory) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.question, t.memory, t.at = fingerprint(d), memory, time.Now().Round(0) // by the wall clock, which counts sleep
}

func (t *lastTrial) memoryFor(d watch.Draft) *check.Memory {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.at) > baselineKept || t.question != fingerprint(d) {
		return nil
	}
	return new(t.memory)
}

func fingerprint(d watch.Draft) string {
	w, _ := d.Watch(time.Local) // a bad draft is refused before its memory matters
	return w.Fingerprint()
}
