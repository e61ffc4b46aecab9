package check

import (
	"encoding/binary"
	"encoding/json"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/internal/source/fetch"
)

// answerLife bounds the harm of a server whose validators are stuck, and of a
// verdict that depends on the date.
const answerLife = 24 * time.Hour

// Memory is what one check leaves for the next. It is zero for a new question.
type Memory struct {
	Baseline question.Baseline `json:"baseline,omitzero"`
	// Rendered says that Baseline was read through a browser.
	Rendered bool `json:"rendered,omitempty"`
	// Last only saves work, and may be dropped at any time.
	Last Answer `json:"last,omitzero"`
}

// Answer is a clean "not yet", which stands while the page and the question do.
type Answer struct {
	// Question and Page are hashes of all that the verdict depended on.
	Question string `json:"question,omitempty"`
	Page     string `json:"page,omitempty"`
	fetch.Validators
	// Judged is a Unix time.
	Judged int64 `json:"judged,omitempty"`

	Seen  string   `json:"seen,omitempty"`
	Why   string   `json:"why,omitempty"`
	Value *float64 `json:"value,omitempty"`
}

// standing returns the last answer if it is to w's question as that now reads, and recent.
func (m *Memory) standing(w *watch.Watch) Answer {
	if age := time.Since(time.Unix(m.Last.Judged, 0)); age < 0 || age > answerLife || m.Last.Question != questionHash(w) {
		return Answer{}
	}
	return m.Last
}

// questionHash covers every field of the question, and not only those that re-arm a watch.
func questionHash(w *watch.Watch) string {
	text, err := json.Marshal(&w.Question)
	if err != nil {
		panic(err) // only a threshold that is not a number could do this
	}
	return strconv.FormatUint(xxhash.Sum64(binary.AppendUvarint(text, question.Revision)), 36)
}
