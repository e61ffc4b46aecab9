// Package watch reads and edits watches.yaml.
package watch

import (
	_ "embed" // for the starter file
	"time"

	"github.com/robfig/cron/v3"

	"apollobar/internal/question"
)

// Watch is one standing question, with its defaults filled in.
type Watch struct {
	ID    string
	Title string
	// Link is as the person wrote it: empty unless the entry has a link key.
	Link string
	question.Question
	Schedule
	Repeat  bool
	Timeout time.Duration
	// Notify is empty when config.yaml decides.
	Notify []string
}

// Schedule says when a watch is checked.
type Schedule struct {
	// Every is the interval, unless Cron is set.
	Every time.Duration
	Cron  cron.Schedule
	// After and Until are zero when absent.
	After, Until time.Time
}

// Next is the first regular check after one at last, leaving After and Until aside.
func (s Schedule) Next(last time.Time) time.Time {
	if s.Cron != nil {
		return s.Cron.Next(last)
	}
	return last.Add(s.Every)
}

//go:embed starter.yaml
var starter string

// Starter is a first watches.yaml: examples in comments, and no entries.
func Starter() []byte { return []byte(starter) }
