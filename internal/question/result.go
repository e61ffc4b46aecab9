package question

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"apollobar/internal/document"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
)

// The most characters in each text of a Result.
const (
	maxSeen     = document.MaxLine
	maxEvidence = 1500
	maxWhy      = 600
	maxWhole    = 100_000
)

// Result is what one check found. Its zero value is "not yet", and all its text is safe to show and to store.
type Result struct {
	// Failure is set when the check could not answer. Of the other fields, only Answered and any NewBaseline then count.
	Failure *Failure `json:"failure,omitempty"`
	// Met says that the conditions hold: where one Compares, that there is something new.
	Met bool `json:"met"`

	// Seen is one short line of what the source says now.
	Seen string `json:"seen,omitempty"`
	// Why is one sentence on why that does or does not meet the conditions.
	Why string `json:"why,omitempty"`
	// Evidence is the body of the message, when Met, and Whole is all of the news if that had to be cut.
	Evidence string `json:"evidence,omitempty"`
	Whole    string `json:"whole,omitempty"`
	// PassedOver is a short diff of what differs from the baseline and does not count.
	PassedOver string `json:"passed_over,omitempty"`
	// Name is that of the product or page that the news is about, if it has one.
	Name string `json:"name,omitempty"`
	// Link is where the news is, if not at the watch's own address.
	Link string `json:"link,omitempty"`
	// Value is the number that was read.
	Value *float64 `json:"value,omitempty"`
	// Found is set only where the check may Guess.
	Found *Found `json:"found,omitempty"`

	// Memory is for the watch's next check, and NewBaseline says that it holds a baseline that must not be lost.
	Memory      `json:"memory,omitzero"`
	NewBaseline bool `json:"new_baseline,omitempty"`

	// Answered is the remote host that really answered, even if with an error
	// status, which proves that this machine is online. It is empty for a
	// local address, a command and what may be a captive portal.
	Answered string `json:"answered,omitempty"`

	// doubt is a condition's own reason to be unsure of its yes.
	doubt string
	// words are those that were awaited and found.
	words string
	// fleeting says that the same page may be judged otherwise at another time.
	fleeting bool
	// later, if set, gives the result after slow I/O, for which it holds no slot and has no timeout but its
	// own. It must not keep the document's nodes. Beside an error its baseline is kept too, unless that is zero.
	later func(context.Context) (Result, error)
}

// Failure is why a check could not answer.
type Failure struct {
	*problem.Problem
	// Unreachable is the remote host whose lookup, connection or TLS handshake
	// failed, which may only mean that this machine is offline.
	Unreachable string `json:"unreachable,omitempty"`
	// RetryAfter is the wait that the server asked for.
	RetryAfter time.Duration `json:"retry_after,omitempty"`
	// Doubt tells one Unsure failure from another. The result then has what was seen.
	Doubt uint32 `json:"doubt,omitempty"`
}

func (f *Failure) Unwrap() error { return f.Problem }

// Memory is what one check leaves for the next. It is zero for a new question. A text
// that the next compares with the page needs the tag secret:"sealed": see secret.Hidden.
type Memory struct {
	Baseline Baseline `json:"baseline,omitzero" secret:"sealed"`
	// Rendered says that Baseline was read through a browser.
	Rendered bool     `json:"rendered,omitempty"`
	Likeness Likeness `json:"likeness,omitzero" secret:"sealed"`
	// Accepted is a Doubt that the person has put to rest.
	Accepted uint32 `json:"accepted,omitempty"`
	// Last only saves work, and may be dropped at any time.
	Last Answer `json:"last,omitzero"`
}

// Answer is a clean "not yet", which stands while the page and the question do.
type Answer struct {
	// Question and Page are hashes of all that the verdict depended on.
	Question string `json:"question,omitempty" secret:"none"`
	Page     string `json:"page,omitempty" secret:"none"`
	fetch.Validators
	// Judged is a Unix time.
	Judged int64 `json:"judged,omitempty"`

	Seen  string   `json:"seen,omitempty"`
	Why   string   `json:"why,omitempty"`
	Value *float64 `json:"value,omitempty"`
}

// with returns r with the baseline for the next check.
func (r Result) with(baseline Baseline) Result {
	r.Baseline = baseline
	return r
}

func (r Result) tidy() Result {
	if !r.Met {
		r.Evidence, r.Whole = "", ""
	}
	if r.Whole == "" && utf8.RuneCountInString(r.Evidence) > maxEvidence {
		r.Whole = r.Evidence
	}
	// Copies, since a piece of the page would keep all of it in memory.
	r.Seen, r.Why = strings.Clone(plain.Line(r.Seen, maxSeen)), plain.Line(r.Why, maxWhy)
	r.Name, r.words = strings.Clone(plain.Line(r.Name, maxSeen)), ""
	r.Evidence = strings.Clone(plain.Shorten(plain.Text(r.Evidence), maxEvidence))
	r.PassedOver = plain.Text(r.PassedOver)
	r.Whole = strings.Clone(plain.Shorten(plain.Text(r.Whole), maxWhole))
	return r
}

func quote(text string) string { return document.Quote(text) }

// brief is a parser's complaint, short enough to stand in brackets.
func brief(err error) string {
	return plain.Line(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 100)
}
