// Package watch reads and edits watches.yaml.
package watch

import (
	"time"

	"apollobar/internal/question"
)

// Watch is one standing question, with its defaults filled in.
type Watch struct {
	ID    string
	Title string
	// Link is as the person wrote it: empty unless the entry has a link key.
	Link string
	Question
	Schedule
	Repeat  bool
	Timeout time.Duration
	// Notify is empty when config.yaml decides.
	Notify []string
}

// Question is what a watch asks.
type Question = question.Question

// Kind is a condition's key in watches.yaml.
type Kind = question.Kind
