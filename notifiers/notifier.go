// Package notifiers delivers one message through one channel and reports what
// really happened. It knows nothing of watches, retries or state.
package notifiers

import (
	"context"
	"fmt"
	"time"
)

// Notifier is a channel. Its exported fields, by their yaml tags, are its
// settings in config.yaml: each a string, a []string or an http.Header.
type Notifier interface {
	// Validate reports a missing or malformed setting, with the cure.
	Validate() error
	// Send makes one attempt, and gives up when ctx ends.
	Send(ctx context.Context, m Message) Result
}

// Kind says why a message was sent.
type Kind string

// The kinds of message.
const (
	Resolved Kind = "resolved"
	Unsure   Kind = "unsure"
	Expired  Kind = "expired"
	Alert    Kind = "alert"
	Test     Kind = "test"
)

// Message is one piece of news. Its JSON is what commands and webhooks receive.
type Message struct {
	// Key is unique to the news and the same on every attempt: at most 64
	// letters, digits and dashes.
	Key   string `json:"key"`
	Kind  Kind   `json:"kind"`
	ID    string `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
	Link  string `json:"link"`

	ObservedAt time.Time `json:"observed_at"`
	// PossibleRepeat is set when an earlier attempt may have arrived. Title
	// then ends in RepeatLabel.
	PossibleRepeat bool `json:"possible_repeat"`
}

// RepeatLabel ends the title of a possible repeat, however much the title is shortened.
const RepeatLabel = " (possible repeat)"

// Outcome is what is known of an attempt.
type Outcome string

// The outcomes. Failed is only for a message that certainly did not arrive.
const (
	Sent    Outcome = "sent"
	Failed  Outcome = "failed"
	Unknown Outcome = "unknown"
)

// Proof says how far a Sent can be trusted.
type Proof string

// A channel has either confirmed the message or only taken it.
const (
	Verified Proof = "verified"
	Accepted Proof = "accepted"
)

// NoRC stands for the return code of an attempt that ended without one.
const NoRC = -1

// Result reports an attempt.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// RC is the program's exit code or the HTTP status.
	RC    int   `json:"rc"`
	Proof Proof `json:"proof,omitempty"`
	// Error gives the cause and then the cure, on one line and without secrets.
	Error string `json:"error,omitempty"`
	// RetryAfter is the wait that the channel asked for.
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

func sent(rc int, proof Proof) Result {
	return Result{Outcome: Sent, RC: rc, Proof: proof}
}

func failed(rc int, format string, args ...any) Result {
	return Result{Outcome: Failed, RC: rc, Error: fmt.Sprintf(format, args...)}
}

func unknown(rc int, format string, args ...any) Result {
	return Result{Outcome: Unknown, RC: rc, Error: fmt.Sprintf(format, args...)}
}
