package check

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/question"
)

// versioned answers 304 as a file server does.
func versioned(body, etag string, modified time.Time) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if etag != "" {
			w.Header().Set("Etag", etag)
		}
		http.ServeContent(w, r, "", modified, strings.NewReader(body))
	}
}

func tagged(body, etag string) http.HandlerFunc { return versioned(body, etag, time.Time{}) }

func lastWasConditional(s *site) bool {
	requests := s.drain()
	header := requests[len(requests)-1].Header
	return header.Get("If-None-Match")+header.Get("If-Modified-Since") != ""
}

func TestAnUnchangedPageIsNotJudgedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		handler     http.HandlerFunc
		conditional bool
	}{
		"same bytes":    {page("<p>Closed</p>"), false},
		"ETag":          {tagged("<p>Closed</p>", `"v1"`), true},
		"Last-Modified": {versioned("<p>Closed</p>", "", time.Now().Add(-time.Hour)), true},
		"redirected":    {routes{"/a": redirectTo("/b"), "/b": tagged("<p>Closed</p>", `W/"v1"`)}.handle, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.handler)
			w := track(t, urlWatch(s.URL+"/a", "contains", "Open"))
			judged := &w.judged
			first := w.check()
			first.Evidence = "" // which only counts when Met
			for range 2 {
				if again := w.check(); asJSON(again) != asJSON(first) {
					t.Errorf("got %s, then %s", asJSON(first), asJSON(again))
				}
			}
			if judged.Load() != 1 || lastWasConditional(s) != c.conditional {
				t.Errorf("judged %d times; want once, and conditional %v", judged.Load(), c.conditional)
			}
			s.serve(versioned("<p>Open</p>", `"v2"`, time.Now()))
			expect(t, w.check(), met)
		})
	}
}

func TestA304HidesNeitherAFailureNorAnEdit(t *testing.T) {
	s := newSite(t, tagged(`<p id="s">Open</p><p id="t">Closed</p>`, `"v2"`))
	w := track(t, urlWatch(s.URL, "contains", "Open"))
	w.watch.Set("select", "#z")
	for range 2 {
		if r := w.check(); r.Failure == nil {
			t.Fatalf("got %s", asJSON(r))
		}
	}
	w.watch.Set("select", "#t")
	expect(t, w.check(), notYet)
	w.watch.Set("select", "#s")
	for range 2 {
		expect(t, w.check(), met, "Open")
	}
}

func TestWhatMakesAPageBeJudgedAgain(t *testing.T) {
	const body = "<p>Closed</p>"
	for name, change := range map[string]func(*tracked, *site){
		"headers": func(w *tracked, _ *site) {
			w.watch.SetList("headers", setting.HeaderLines(http.Header{"Accept-Language": {"de"}}))
		},
		"ignore":           func(w *tracked, _ *site) { w.watch.Set("ignore", "nav") },
		"decimal":          func(w *tracked, _ *site) { w.watch.Set("decimal", ",") },
		"content type":     func(_ *tracked, s *site) { s.serve(page(body, "Content-Type", "text/plain")) },
		"a day":            func(w *tracked, _ *site) { w.memory.Last.Judged -= 25 * 3600 },
		"a clock set back": func(w *tracked, _ *site) { w.memory.Last.Judged += 3600 },
		"a new redirect": func(_ *tracked, s *site) {
			s.serve(routes{"/a": redirectTo("/b"), "/b": tagged(body, `"v1"`)}.handle)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, tagged(body, `"v1"`))
			w := track(t, urlWatch(s.URL+"/a", "contains", "Open"))
			judged := &w.judged
			w.check()
			change(w, s)
			expect(t, w.check(), notYet)
			if judged.Load() != 2 {
				t.Errorf("judged %d times, want 2", judged.Load())
			}
		})
	}
}

func TestTwoEditsWithinASecond(t *testing.T) {
	now := time.Now()
	at := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
			versioned(body, "", now)(w, r)
		}
	}
	s := newSite(t, at("<p>Closed</p>"))
	w := track(t, urlWatch(s.URL, "contains", "Open"))
	expect(t, w.check(), notYet)
	s.serve(at("<p>Open</p>"))
	expect(t, w.check(), met)
}

func TestAChangeIsToldOnce(t *testing.T) {
	s := newSite(t, tagged(`<div id="d">May 4</div>`, `"1"`))
	w := track(t, urlWatch(s.URL, "changes", ""))
	w.watch.Set("select", "#d")
	first, second := w.check(), w.check()
	if outcome(first) != notYet || !first.NewBaseline || outcome(second) != notYet || second.NewBaseline {
		t.Fatalf("got %s, then %s", asJSON(first), asJSON(second))
	}

	s.serve(tagged("<div>Loading</div>", `"2"`))
	for range 2 {
		if r := w.check(); r.Failure == nil {
			t.Fatalf("got %s", asJSON(r))
		}
	}
	s.serve(tagged(`<div id="d">May 4</div>`, `"1"`))
	expect(t, w.check(), notYet)

	s.serve(tagged(`<div id="d">May 5</div>`, `"3"`))
	before := w.memory
	expect(t, w.check(), met, "May 5")
	w.memory = before // the result was dropped
	expect(t, w.check(), met, "May 5")
	expect(t, w.check(), notYet)
}

func TestSwitchingRenderStartsAFreshBaseline(t *testing.T) {
	s := newSite(t, page("<p>As a browser saw it</p>"))
	w := track(t, urlWatch(s.URL, "changes", ""))
	w.check()
	w.memory.Rendered = true
	w.memory.Last.Question = questionHash(asking("render", "true"))
	s.serve(page("<p>As a fetch sees it</p>"))
	if r := w.check(); outcome(r) != notYet || !r.NewBaseline || r.Rendered {
		t.Errorf("got %s", asJSON(r))
	}
}

func TestZeroMemoryTakesNoRoom(t *testing.T) {
	if text, _ := json.Marshal(question.Memory{}); string(text) != "{}" {
		t.Errorf("got %s", text)
	}
}
