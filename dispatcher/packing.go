package dispatcher

import (
	"encoding/json"
	"slices"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

const (
	// largestRecord leaves room for an id within 1 KB.
	largestRecord = 900
	// markersInState is how many of a watch's latest markers stay in the state file, if they fit.
	markersInState = 3
	// shortWhy stays there too. It is all that differs at a watch's second check, which would otherwise cost a file.
	shortWhy = 80
)

// rest is the part of a record that can grow. Losing it repeats nothing and retires nothing.
type rest struct {
	Seen        string                `json:"seen,omitempty"`
	Why         string                `json:"why,omitempty"`
	Last        question.Answer       `json:"last,omitzero"`
	Likeness    question.Likeness     `json:"likeness,omitzero"`
	Wholes      map[string]store.Name `json:"wholes,omitempty"`
	Readings    []Reading             `json:"readings,omitempty"`
	ReadingsOf  string                `json:"readings_of,omitempty"`
	PassedOver  *PassedOver           `json:"passed_over,omitempty"`
	LastError   string                `json:"last_error,omitempty"`
	Problem     *problem.Problem      `json:"problem,omitempty"`
	News        *News                 `json:"news,omitempty"`
	EarlierNews []News                `json:"earlier_news,omitempty"`
	Markers     []Marker              `json:"markers,omitempty"`
	Events      []Event               `json:"events,omitempty"`
	Former      []formerQuestion      `json:"former,omitempty"`
}

// swap exchanges the fields that r and other share, but for the markers.
func (r *record) swap(other *rest) {
	exchange(&r.Seen, &other.Seen)
	if len(r.Why) > shortWhy || other.Why != "" {
		exchange(&r.Why, &other.Why)
	}
	exchange(&r.Memory.Last, &other.Last)
	exchange(&r.Memory.Likeness, &other.Likeness)
	exchange(&r.Wholes, &other.Wholes)
	exchange(&r.Readings, &other.Readings)
	exchange(&r.ReadingsOf, &other.ReadingsOf)
	exchange(&r.PassedOver, &other.PassedOver)
	exchange(&r.LastError, &other.LastError)
	exchange(&r.Problem, &other.Problem)
	exchange(&r.News, &other.News)
	exchange(&r.EarlierNews, &other.EarlierNews)
	exchange(&r.Events, &other.Events)
	exchange(&r.Former, &other.Former)
}

func exchange[T any](a, b *T) { *a, *b = *b, *a }

// pack returns r as it stands in the state file, which every save rewrites. It is
// whole only if it is small and has no file anyway.
func (r *record) pack(history *store.Folder) ([]byte, error) {
	if r.Text == "" && r.Rest == "" {
		if whole, err := json.Marshal(r); err != nil || len(whole) <= largestRecord {
			return whole, err
		}
	}
	for markers := markersInState; ; markers-- {
		if lean, err := r.lean(history, markers); err != nil || len(lean) <= largestRecord || markers == 0 {
			return lean, err
		}
	}
}

// lean files the rest of r, and returns what is left with so many of its latest markers.
func (r *record) lean(history *store.Folder, markers int) ([]byte, error) {
	lean, older := *r, max(0, len(r.Markers)-markers)
	filed := rest{Markers: r.Markers[:older]}
	lean.Markers = r.Markers[older:]
	lean.swap(&filed)
	content, err := json.Marshal(&filed)
	if err != nil {
		return nil, err
	}
	r.Rest = history.Put(content)
	lean.Rest = r.Rest
	return json.Marshal(&lean)
}

// unpack makes a packed record whole, or as whole as it can be.
func (r *record) unpack(history *store.Folder) error {
	if r.Rest == "" {
		return nil
	}
	var filed rest
	content, err := history.Get(r.Rest)
	if err == nil {
		err = json.Unmarshal(content, &filed)
	}
	r.swap(&filed)
	r.Markers = slices.Concat(filed.Markers, r.Markers)
	r.Unread = r.Unread && r.News != nil
	if err != nil && r.Errors > 0 {
		r.LastError = "the last error was lost with the watch's history"
	}
	return err
}

func (r *record) nameTexts(names store.Names) {
	name := func(p *progress) {
		if names[p.Text] = true; p.Unswitched != nil {
			names[p.Unswitched.Text] = true
		}
	}
	name(&r.progress)
	for _, whole := range r.Wholes {
		names[whole] = true
	}
	for i := range r.Former {
		name(&r.Former[i].progress)
	}
}

// fileBaseline puts memory's baseline in a file, and returns memory with only its digest.
func fileBaseline(texts *store.Folder, memory question.Memory) (store.Name, question.Memory) {
	if memory.Baseline == (question.Baseline{}) {
		return "", memory
	}
	content, _ := json.Marshal(&memory.Baseline) // it has only strings and whole numbers
	return texts.Put(content), withDigestOnly(memory)
}

// withDigestOnly keeps enough to tell a change from none, should the file be lost.
func withDigestOnly(memory question.Memory) question.Memory {
	memory.Baseline = question.Baseline{Digest: memory.Baseline.Digest}
	return memory
}

// recall returns b's whole memory. If its file is lost, that is only what the state holds.
func (b baseline) recall(texts *store.Folder) (memory question.Memory, err error) {
	if memory = b.Memory; b.Text == "" {
		return memory, nil
	}
	content, err := texts.Get(b.Text)
	if err == nil {
		err = json.Unmarshal(content, &memory.Baseline)
	}
	return memory, err
}
