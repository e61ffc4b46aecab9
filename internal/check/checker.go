// Package check answers watches' questions: it runs their commands, gets their
// pages, and has what comes back judged.
package check

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"apollobar/internal/check/fetch"
	"apollobar/internal/check/pace"
	"apollobar/internal/check/render"
	"apollobar/internal/check/spool"
	"apollobar/internal/judge"
	"apollobar/internal/watch"
)

// Job is one check of one watch.
type Job struct {
	// Ctx is cancelled when the result is no longer wanted.
	Ctx    context.Context
	Watch  watch.Watch
	Memory Memory
	// Browser is the one set in config.yaml, if any.
	Browser string
	// Urgent puts the job ahead of the routine ones, since a person waits for it.
	Urgent bool
	// Recall, if set, gives the baseline in place of Memory. It reads a file, so it is called only to judge.
	Recall func() judge.Baseline
	// Started, if set, is called when the job's turn has come.
	Started func()
	Done    func(Result)
}

// Checker runs checks side by side. When idle it holds no goroutine, connection or buffer.
type Checker struct {
	agent string
	dial  fetch.Dialer
	judge func(context.Context, watch.Question, judge.Document, judge.Baseline) (judge.Verdict, error)

	commands, fetches, renders *pace.Pool
	// Judging takes many times a document's size in memory, so large ones go two at a time.
	judgements, largeJudgements *pace.Pool

	mu      sync.Mutex
	flights int
	shared  *resources
}

// resources are what flights share until the last of them is over.
type resources struct {
	client  *fetch.Client
	buffers spool.Store
}

// New returns a Checker that introduces itself to sites as ApolloBar/version.
func New(version string) *Checker {
	cores := max(runtime.GOMAXPROCS(0), 2)
	return &Checker{
		agent: "ApolloBar/" + version,
		dial:  new(net.Dialer).DialContext,
		judge: judge.Judge,

		commands:        pace.New(pace.Limits{Slots: 16, PerLane: 16, Patience: 250 * time.Millisecond, Overdue: 256}),
		fetches:         pace.New(pace.Limits{Slots: 64, PerLane: fetch.PerHost, Patience: time.Second, Overdue: 512}),
		renders:         pace.New(pace.Limits{Slots: 2, PerLane: 2, Patience: 15 * time.Second, Overdue: 4}),
		judgements:      pace.New(pace.Limits{Slots: cores, PerLane: cores, Patience: 250 * time.Millisecond, Overdue: 128}),
		largeJudgements: pace.New(pace.Limits{Slots: 2, PerLane: 2, Patience: 5 * time.Second, Overdue: 2}),
	}
}

// FindBrowser returns the program that render would use, given the browser setting.
func FindBrowser(configured string) (string, error) { return render.Find(configured) }

// Begin starts jobs and returns at once. Each job's Done is called exactly once,
// never on the caller's goroutine, and also when it is cancelled: then with a
// Failure, after its processes are dead. Jobs that ask for the same page share
// one fetch, which lasts while any of them wants it.
func (c *Checker) Begin(jobs []Job) {
	flights := group(jobs)
	if len(flights) == 0 {
		return
	}
	shared := c.acquire(len(flights))
	tasks := map[*pace.Pool][]pace.Task{}
	for _, f := range flights {
		pool, lane := c.commands, ""
		if w := &f.members[0].Watch; w.URL != "" {
			pool, lane = c.fetches, laneOf(w.URL)
			if w.Render {
				pool = c.renders
			}
		}
		urgent := slices.ContainsFunc(f.members, func(m *member) bool { return m.Urgent })
		f.watchForCancellation()
		tasks[pool] = append(tasks[pool], pace.Task{Lane: lane, Urgent: urgent, Run: func() {
			defer c.release()
			c.run(f, shared)
		}})
	}
	for pool, tasks := range tasks {
		pool.Add(tasks...)
	}
}

// group gives each command a flight of its own, and each distinct request one.
func group(jobs []Job) []*flight {
	type request struct {
		url, headers, browser string
		render                bool
	}
	flights := make([]*flight, 0, len(jobs))
	byRequest := map[request]*flight{}
	for _, job := range jobs {
		w := &job.Watch
		address, _, _ := strings.Cut(w.URL, "#")
		if w.Render {
			address = w.URL // scripts read the fragment
		}
		key := request{address, headerText(w.Headers), job.Browser, w.Render}
		f := byRequest[key]
		if f == nil {
			f = &flight{}
			flights = append(flights, f)
			if w.URL != "" {
				byRequest[key] = f
			}
		}
		f.members = append(f.members, &member{Job: job})
	}
	return flights
}

func headerText(header http.Header) string {
	if len(header) == 0 {
		return ""
	}
	return fmt.Sprintf("%q", header)
}

func laneOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

func (c *Checker) acquire(flights int) *resources {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared == nil {
		c.shared = &resources{client: fetch.NewClient(c.agent, c.dial)}
	}
	c.flights += flights
	return c.shared
}

func (c *Checker) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.flights--; c.flights == 0 {
		// Closing a TLS connection writes to it, which can block.
		go c.shared.client.Close()
		c.shared = nil
	}
}
