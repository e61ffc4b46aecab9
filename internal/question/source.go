package question

import (
	"context"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/signin"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
)

// Work is a sort of work that has a queue of its own.
type Work int

// The sorts of work.
const (
	Process Work = iota
	Network
	Browser
)

// Plan says how a source waits its turn.
type Plan struct {
	Work Work
	// Lane is the host, if any. Lanes take turns.
	Lane string
	// Share, unless it is empty, is the same for the questions that one Visit can serve.
	Share string
}

// Visit is what a source has for one look.
type Visit struct {
	// Timeout is the shortest of those that share the visit. The context ends with the longest.
	Timeout time.Duration
	// StartOnly says that none of them reads the document.
	StartOnly bool
	// Validators are those of the page as they all last saw it.
	Validators fetch.Validators
	// Baseline gives the one that the last verdict left, for a source that remembers.
	Baseline func() Baseline
	// Revealed, if the questions name secrets, is one of them with those Secrets looked up.
	Revealed *Question
	Secrets  *secret.Values
	// Session is set if they are SignedIn.
	Session *signin.Session

	Agent, Browser string
	Client         *fetch.Client
	Body           *body.Buffer
	Progress       *fetch.Progress
}

// Reply is what a source gave: its own verdict, or a document.
type Reply struct {
	own     *Result
	fetched *fetched
	// sheets, if set, fetches the style sheets that the page links.
	sheets func(ctx context.Context, links []string) map[string]string
	// failed is the error of a command that may only have found nothing, as grep says by exiting 1. Its output is never a yes.
	failed error
	// secrets are those that the document may repeat.
	secrets *secret.Values
	Raw     document.Raw
	// Hash stands for Raw, if an answer to it may be used again, and Validators let the server say that it is the same.
	Hash       string
	Validators fetch.Validators
	// Unchanged says that the server did, and sent no document.
	Unchanged bool
}

// emptyFailure is failed, if there is no output to judge.
func (r *Reply) emptyFailure() error {
	if len(r.Raw.Body) > 0 {
		return nil
	}
	return r.failed
}

var errIncomplete = problem.Errorf("internal error", "the question lacks a source or a condition; please report this")

// Plan says how q's source waits its turn.
func (q Question) Plan() Plan {
	if s := q.Source(); s != nil && s.plan != nil {
		return s.plan(q)
	}
	return Plan{}
}

// get looks at q's source once.
func (q Question) get(ctx context.Context, v *Visit) (*Reply, error) {
	if v.Revealed != nil {
		q = *v.Revealed
	}
	if s := q.Source(); s != nil {
		return s.get(ctx, q, v)
	}
	return nil, errIncomplete
}
