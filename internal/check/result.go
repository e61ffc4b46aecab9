package check

import (
	"context"
	"errors"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/source/fetch"
)

// Result is what one check found. All its text is safe to show and to store.
type Result struct {
	// Failure is set when the check could not answer. Of the other fields, only Answered and any NewBaseline then count.
	Failure *Failure `json:"failure,omitempty"`
	// Met says that the condition holds: for one with a baseline, that there is something new.
	Met bool `json:"met"`

	// Seen is one short line of what the source says now.
	Seen string `json:"seen,omitempty"`
	// Why is one sentence on why that does or does not meet the condition.
	Why string `json:"why,omitempty"`
	// Evidence is the body of the message, when Met.
	Evidence string `json:"evidence,omitempty"`
	// Name is that of the product or page that the news is about, if it has one.
	Name string `json:"name,omitempty"`
	// Link is where the news is, if not at the watch's own address.
	Link string `json:"link,omitempty"`
	// Value is the number that was read.
	Value *float64 `json:"value,omitempty"`

	// Found is set only if the question may Guess.
	Found *question.Found `json:"found,omitempty"`

	// Memory is for the watch's next check.
	Memory Memory `json:"memory,omitzero"`
	// NewBaseline says that Memory holds a baseline that must not be lost.
	NewBaseline bool `json:"new_baseline,omitempty"`

	// Answered is the remote host that really answered, even if with an error
	// status, which proves that this machine is online. It is empty for a
	// local address, a command and what may be a captive portal.
	Answered string `json:"answered,omitempty"`
}

// Failure is why a check could not answer.
type Failure struct {
	// Cause is a short class, such as "status 503" or "timeout", that stays the same while the trouble does.
	Cause string `json:"cause"`
	// Text gives the cause and then the cure, on one line.
	Text string `json:"text"`
	// Problem has the parts of Text.
	Problem *problem.Problem `json:"problem,omitempty"`
	// Unreachable is the remote host whose lookup, connection or TLS handshake
	// failed, which may only mean that this machine is offline.
	Unreachable string `json:"unreachable,omitempty"`
	// RetryAfter is the wait that the server asked for.
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

var errCancelled = problem.New("cancelled", "the check was cancelled")

func failed(err error) Result {
	const maxText = 600
	p, explained := errors.AsType[*problem.Problem](err)
	switch {
	case explained:
	case errors.Is(err, context.DeadlineExceeded):
		p = problem.Errorf("timeout", "timed out reading what came back; simplify the {select} or {jq}, or raise {timeout}")
	default:
		p = problem.New("error", "%s", plain.Redact(err.Error()))
	}
	p = &problem.Problem{Class: p.Class, Cause: plain.Line(p.Cause, maxText), Cure: plain.Line(p.Cure, maxText), Key: p.Key}
	failure := &Failure{Cause: p.Class, Text: plain.Line(p.Text(), maxText), Problem: p}
	if e, ok := errors.AsType[*fetch.Error](err); ok {
		failure.Unreachable, failure.RetryAfter = e.Unreachable, e.RetryAfter
	}
	return Result{Failure: failure}
}
