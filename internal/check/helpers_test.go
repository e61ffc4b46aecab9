package check

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

// asking also takes what is not valid, to see what a check makes of it.
func asking(pairs ...string) question.Question {
	q, _ := new(question.Parser).Parse(setting.ValuesOf(pairs...))
	return q
}

func runWatch(script string) watch.Watch {
	return watch.Watch{Question: asking("run", script), Timeout: time.Minute}
}

func urlWatch(address string, kind, text string) watch.Watch {
	return watch.Watch{Question: asking("url", address, kind, cmp.Or(text, "true")), Timeout: time.Minute}
}

// start begins jobs as one batch and returns where each one's result will arrive.
func start(t testing.TB, c *Checker, jobs ...Job) []chan question.Result {
	results := make([]chan question.Result, len(jobs))
	for i := range jobs {
		results[i] = make(chan question.Result, 1)
		if jobs[i].Ctx == nil {
			jobs[i].Ctx = t.Context()
		}
		jobs[i].Done = func(r question.Result) {
			results[i] <- r
			close(results[i]) // a second call panics
		}
	}
	c.Begin(jobs)
	return results
}

func await(t testing.TB, result chan question.Result) question.Result {
	t.Helper()
	select {
	case r := <-result:
		return r
	case <-time.After(50 * time.Second):
		t.Fatal("the check never finished")
		return question.Result{}
	}
}

func checkOnce(t testing.TB, w watch.Watch) question.Result {
	t.Helper()
	return await(t, start(t, New("1.2.3"), Job{Watch: w})[0])
}

// tracked checks one watch again and again, keeping its Memory as the dispatcher does.
type tracked struct {
	t       *testing.T
	checker *Checker
	watch   watch.Watch
	memory  question.Memory
	judged  atomic.Int32
}

func track(t *testing.T, w watch.Watch) *tracked {
	return &tracked{t: t, checker: New("1.2.3"), watch: w}
}

// recall is called only to judge.
func (w *tracked) recall() question.Baseline {
	w.judged.Add(1)
	return w.memory.Baseline
}

func (w *tracked) check() question.Result {
	w.t.Helper()
	r := await(w.t, start(w.t, w.checker, Job{Watch: w.watch, Memory: w.memory, Recall: w.recall})[0])
	if r.Failure == nil {
		saved, err := json.Marshal(r.Memory)
		w.memory = question.Memory{}
		if err != nil || json.Unmarshal(saved, &w.memory) != nil {
			w.t.Fatalf("memory does not survive the state file: %s, %v", saved, err)
		}
	}
	return r
}

const (
	met    = "met"
	notYet = "not yet"
)

// outcome is met, notYet or the cause of the failure.
func outcome(r question.Result) string {
	switch {
	case r.Failure != nil:
		return r.Failure.Class
	case r.Met:
		return met
	}
	return notYet
}

func asJSON(r question.Result) string {
	text, _ := json.Marshal(r)
	return string(text)
}

// expect checks r's outcome, and that its text has each of phrases.
func expect(t testing.TB, r question.Result, want string, phrases ...string) {
	t.Helper()
	if outcome(r) != want {
		t.Fatalf("got %q, want %q: %s", outcome(r), want, asJSON(r))
	}
	text := r.Seen + "\n" + r.Why + "\n" + r.Evidence
	if r.Failure != nil {
		text = r.Failure.Text()
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in %q", phrase, text)
		}
	}
}

// site is a loopback server whose handler can be swapped between checks.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	handler  http.HandlerFunc
	requests []*http.Request
}

func newSite(t testing.TB, handler http.HandlerFunc) *site {
	s := &site{handler: handler}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler := s.handler
		s.requests = append(s.requests, r.Clone(r.Context()))
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) serve(handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
}

// drain returns the requests since the last call.
func (s *site) drain() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// reply answers with HTML, unless the pairs of header names and values say otherwise.
func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		io.WriteString(w, body) //nolint:errcheck // the client may have gone
	}
}

func page(body string, header ...string) http.HandlerFunc {
	return reply(http.StatusOK, body, header...)
}

func redirectTo(target string, header ...string) http.HandlerFunc {
	return reply(http.StatusFound, "", append(header, "Location", target)...)
}

// routes answers by path, and 404 for the rest.
type routes map[string]http.HandlerFunc

func (m routes) handle(w http.ResponseWriter, r *http.Request) {
	if handler := m[r.URL.Path]; handler != nil {
		handler(w, r)
	} else {
		http.NotFound(w, r)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
