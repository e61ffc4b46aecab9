package check

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/model"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/source/body"
)

func TestRefusedCredentialsAreNotAskedFor(t *testing.T) {
	w := urlWatch(newSite(t, reply(http.StatusUnauthorized, "")).URL, "contains", "Open")
	expect(t, checkOnce(t, w), "status 401", "send an Authorization")
	w.SetList("headers", setting.HeaderLines(http.Header{"Authorization": {"Bearer old"}}))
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
		jobs := pageJobs(t.Context(), 1001, "http://shop.example/")
		for i := range 1000 {
			jobs[i].Watch.Question = asking("url", jobs[i].Watch.URL(), "ask", "Is it open?")
			jobs[i].Model = func() (*model.Model, error) {
				time.Sleep(time.Hour)
				return nil, problem.New("down", "it is down")
			}
		}
		began, results := time.Now(), start(t, c, jobs...)
		if expect(t, await(t, results[1000]), met); time.Since(began) != 0 {
			t.Errorf("waited %v", time.Since(began))
		}
		for _, result := range results[:1000] {
			if r := <-result; outcome(r) != "down" || !r.NewBaseline || r.Baseline.State == "" || r.Last != (question.Answer{}) {
				t.Fatalf("got %s", asJSON(r))
			}
		}
	})
}

func TestWaitingForMemoryTakesNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, page(strings.Repeat("x", 2*body.Large)))
		jobs := pageJobs(t.Context(), 40, "http://shop.example/")
		for i := range jobs {
			jobs[i].Watch.Timeout = 2 * time.Second
			jobs[i].Watch.Question = jobs[i].Watch.Reading(func(context.Context, *document.Part) error {
				time.Sleep(900 * time.Millisecond)
				return nil
			})
		}
		for _, result := range start(t, c, jobs...) {
			expect(t, await(t, result), notYet)
		}
	})
}
