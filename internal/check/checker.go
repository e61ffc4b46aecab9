// Package check asks watches' questions side by side and fairly. It shares
// fetches between them, and reuses the answer to a page that is unchanged.
package check

import (
	"context"
	"net"
	"runtime"
	"slices"
	"sync"
	"time"

	"apollobar/internal/check/pace"
	"apollobar/internal/document"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/internal/signin"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
	"apollobar/internal/system/version"
)

// Job is one check of one watch.
type Job struct {
	// Ctx is cancelled when the result is no longer wanted.
	Ctx    context.Context
	Watch  watch.Watch
	Memory question.Memory
	// Browser is the one set in config.yaml, if any.
	Browser string
	// SignIns has the cookies of a watch that is signed in.
	SignIns signin.Store
	question.Options
	// Urgent puts the job ahead of the routine ones, since a person waits for it.
	Urgent bool
	// Recall, if set, gives the baseline in place of Memory. It reads a file, so it is called only to judge.
	Recall func() question.Baseline
	// Started, if set, is called when the job's turn has come.
	Started func()
	Done    func(question.Result)

	// alsoHide, if set, is for what leaves the check beside its result.
	alsoHide func(*secret.Values)
}

// Checker runs checks side by side. When idle it holds no goroutine, connection or buffer.
type Checker struct {
	agent string
	dial  fetch.Dialer

	sources map[question.Work]*pace.Pool
	// Judging takes many times a document's size in memory, so large ones go two at a time.
	judgements, largeJudgements *pace.Pool

	mu     sync.Mutex
	groups int
	shared *resources
}

// resources are what groups share until the last of them is over.
type resources struct {
	client *fetch.Client
	bodies *body.Store
}

// New returns a Checker that introduces itself to sites as ApolloBar/version.
func New(version string) *Checker {
	cores := max(runtime.GOMAXPROCS(0), 2)
	return &Checker{
		agent: "ApolloBar/" + version,
		dial:  new(net.Dialer).DialContext,

		sources: map[question.Work]*pace.Pool{
			question.Process: pace.New(pace.Limits{Slots: 16, PerLane: 16, Patience: 250 * time.Millisecond, Overdue: 256}),
			question.Network: pace.New(pace.Limits{Slots: 64, PerLane: fetch.PerHost, Patience: time.Second, Overdue: 512}),
			question.Browser: pace.New(pace.Limits{Slots: 2, PerLane: 2, Patience: 15 * time.Second, Overdue: 4}),
		},
		judgements:      pace.New(pace.Limits{Slots: cores, PerLane: cores, Patience: 250 * time.Millisecond, Overdue: 128}),
		largeJudgements: pace.New(pace.Limits{Slots: 2, PerLane: 2, Patience: 5 * time.Second, Overdue: 2}),
	}
}

// Begin starts jobs and returns at once. Each job's Done is called exactly once,
// never on the caller's goroutine, and also when it is cancelled: then with a
// Failure, after its processes are dead. Jobs that ask for the same page share
// one fetch, which lasts while any of them wants it.
func (c *Checker) Begin(jobs []Job) {
	groups := groupsOf(jobs)
	if len(groups) == 0 {
		return
	}
	shared := c.acquire(len(groups))
	tasks := map[question.Work][]pace.Task{}
	for _, g := range groups {
		urgent := slices.ContainsFunc(g.waiters, func(w *waiter) bool { return w.Urgent })
		asked, signIns := g.waiters[0].Watch.Question, g.waiters[0].SignIns
		g.watchForCancellation()
		task := pace.Task{Lane: g.plan.Lane, Urgent: urgent, Run: func() {
			defer c.release()
			c.run(g, shared)
		}}
		if !asked.NamesSecrets() && !asked.SignedIn() {
			tasks[g.plan.Work] = append(tasks[g.plan.Work], task)
			continue
		}
		// It takes its turn only afterwards, so that a locked keychain or a sign-in in use holds no slot.
		go func() {
			task.Lane = g.reveal(asked, signIns)
			c.sources[g.plan.Work].Add(task)
		}()
	}
	for work, tasks := range tasks {
		c.sources[work].Add(tasks...)
	}
}

// Read gets w's document once, just as a check does, and returns what read makes
// of it as narrowed, with the secrets hidden in all that it exports. The error is a *problem.Problem.
func Read[T any](ctx context.Context, w watch.Watch, browser string, signIns signin.Store, read func(context.Context, *document.Part) (T, error)) (T, error) {
	var made, none T
	w.Question = w.Reading(func(ctx context.Context, p *document.Part) (err error) {
		made, err = read(ctx, p)
		return err
	})
	done := make(chan *question.Failure, 1)
	var secrets *secret.Values
	New(version.String()).Begin([]Job{{
		Ctx: ctx, Watch: w, Browser: browser, SignIns: signIns,
		Done: func(r question.Result) { done <- r.Failure }, alsoHide: func(v *secret.Values) { secrets = v },
	}})
	if failure := <-done; failure != nil {
		return none, failure.Problem
	}
	if s, ok := any(&made).(Screener); ok {
		s.Screen(secrets)
	}
	return secret.Hidden(secrets, made), nil
}

// Screener is something that Read makes with selectors in it, which hiding would only break.
type Screener interface {
	// Screen drops those that hold a secret. secrets may be nil.
	Screen(secrets *secret.Values)
}

func (c *Checker) acquire(groups int) *resources {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared == nil {
		c.shared = &resources{client: fetch.NewClient(c.agent, c.dial), bodies: body.NewStore()}
	}
	c.groups += groups
	return c.shared
}

func (c *Checker) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.groups--; c.groups == 0 {
		// Closing a TLS connection writes to it, which can block.
		go c.shared.client.Close()
		c.shared = nil
	}
}
