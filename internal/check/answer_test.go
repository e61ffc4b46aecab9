package check

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/source/body"
)

func TestRefusedCredentialsAreNotAskedFor(t *testing.T) {
	w := urlWatch(newSite(t, reply(http.StatusUnauthorized, "")).URL, "contains", "Open")
	expect(t, checkOnce(t, w), "status 401", "send an Authorization")
	w.Headers = http.Header{"Authorization": {"Bearer old"}}
	expect(t, checkOnce(t, w), "status 401", "refused the credentials")
}

func TestAFailureHasItsParts(t *testing.T) {
	p := checkOnce(t, runWatch("echo 'a; b' >&2; exit 3")).Failure.Problem
	if p.Class != "exit 3" || !strings.HasSuffix(p.Cause, ": a; b") || !strings.HasPrefix(p.Cure, "it must exit") {
		t.Errorf("got %#v", p)
	}
}

func TestSlowVerdictsHoldNoSlotAndKeepTheirBaseline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, page("<p>Open</p>"))
		progress := question.Baseline{State: "half"}
		c.judge = func(ctx context.Context, q watch.Question, raw document.Raw, old question.Baseline) (question.Verdict, error) {
			if !q.Remembers() {
				return q.Judge(ctx, raw, old)
			}
			return question.Verdict{Later: func(context.Context, question.Occasion) (question.Verdict, error) {
				time.Sleep(time.Hour)
				return question.Verdict{Baseline: progress}, problem.New("down", "it is down")
			}}, nil
		}
		jobs := pageJobs(t.Context(), 1001, "http://shop.example/")
		for i := range 1000 {
			jobs[i].Watch.Condition = question.Goal{Kind: "changes"}
		}
		began, results := time.Now(), start(t, c, jobs...)
		if expect(t, await(t, results[1000]), met); time.Since(began) != 0 {
			t.Errorf("waited %v", time.Since(began))
		}
		for _, result := range results[:1000] {
			if r := <-result; outcome(r) != "down" || !r.NewBaseline || r.Memory != (Memory{Baseline: progress}) {
				t.Fatalf("got %s", asJSON(r))
			}
		}
	})
}

func TestWaitingForMemoryTakesNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, page(strings.Repeat("x", 2*body.Large)))
		c.judge = func(context.Context, watch.Question, document.Raw, question.Baseline) (question.Verdict, error) {
			time.Sleep(4 * time.Second)
			return question.Verdict{Met: true}, nil
		}
		jobs := pageJobs(t.Context(), 20, "http://shop.example/")
		for i := range jobs {
			jobs[i].Watch.Timeout = 2 * time.Second
		}
		for _, result := range start(t, c, jobs...) {
			expect(t, await(t, result), met)
		}
	})
}
