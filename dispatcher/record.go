package dispatcher

import (
	"cmp"
	"slices"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// How much of a watch's past is kept.
const (
	keptNews      = 20
	keptEvents    = 20
	keptMarkers   = 10
	keptReadings  = 48
	keptQuestions = 50
	keptDoubts    = 5
)

// record is what is known of one watch.
type record struct {
	// Anonymous marks the record of an entry that is known only by its line.
	Anonymous bool `json:"anonymous,omitempty"`
	progress
	health
	pausing
	history
	// Rest is the file with what was too large for the state, as of the last save.
	Rest store.Name `json:"rest,omitempty"`
}

// progress belongs to one question, and starts afresh with the next.
type progress struct {
	// Generation numbers this arming of the watch. A message retires only the generation that produced it.
	Generation  int       `json:"generation"`
	Question    string    `json:"question,omitempty"`
	LastChecked time.Time `json:"last_checked,omitzero"`
	// DueNow asks for a check whatever the time of the last, as after Revive.
	DueNow bool   `json:"revived,omitempty"`
	Seen   string `json:"seen,omitempty"`
	Why    string `json:"why,omitempty"`
	baseline
	// Unswitched is the baseline from before `render` was switched, in case that is undone.
	Unswitched *unswitched `json:"unswitched,omitempty"`
	Readings   []Reading   `json:"readings,omitempty"`
	// ReadingsOf identifies the number that they are of, which another threshold leaves the same.
	ReadingsOf string      `json:"readings_of,omitempty"`
	PassedOver *PassedOver `json:"passed_over,omitempty"`
	// WasTrue says that the person has been told, and the condition has held since.
	WasTrue bool `json:"was_true,omitempty"`
	// ExpiredAt is the `until` that passed, without a zone, so that travel does not move it.
	ExpiredAt string    `json:"expired_at,omitempty"`
	Retired   Reason    `json:"retired_reason,omitempty"`
	RetiredAt time.Time `json:"retired_at,omitzero"`
}

// baseline is a check's Memory, of whose Baseline only the digest is here. The whole is in the file Text.
type baseline struct {
	Memory question.Memory `json:"memory,omitzero"`
	Text   store.Name      `json:"text,omitempty"`
}

type unswitched struct {
	baseline
	At time.Time `json:"at"`
}

// formerQuestion is kept for a day, so that an edit can be undone.
type formerQuestion struct {
	progress
	LeftAt time.Time `json:"left_at"`
}

// health outlives an edit, and is cleared by a clean check or by retirement.
type health struct {
	Errors    int    `json:"consecutive_errors,omitempty"`
	LastError string `json:"last_error,omitempty"`
	// Problem is LastError in parts, if the check gave them.
	Problem *problem.Problem `json:"problem,omitempty"`
	// Invalid says that the last error was in the entry, and not in its check.
	Invalid      bool `json:"invalid,omitempty"`
	AlertPending bool `json:"alert_pending,omitempty"`
	// AlertCause is set once this run of errors has raised its alert.
	AlertCause string `json:"alert_cause,omitempty"`
	// OfModel says that the errors are the model's, for which one alert speaks for every watch.
	OfModel bool `json:"of_model,omitempty"`
	// FailedDigest identifies the entry's text at the last error: a repair is checked at once.
	FailedDigest string    `json:"failed_digest,omitempty"`
	NotBefore    time.Time `json:"not_before,omitzero"`
	Outage       *outage   `json:"outage,omitempty"`
	// Doubt is that of the last check, if it was unsure, and DoubtsTold are those told in this run of errors.
	Doubt      uint32   `json:"doubt,omitempty"`
	DoubtsTold []uint32 `json:"doubts_told,omitempty"`
}

// history lasts until the watch is removed.
type history struct {
	News        *News  `json:"news,omitempty"`
	EarlierNews []News `json:"earlier_news,omitempty"`
	// Wholes names the files of the pieces of news that were cut, by their keys.
	Wholes map[string]store.Name `json:"wholes,omitempty"`
	Unread bool                  `json:"unread,omitempty"`
	// EarlierUnread counts the last of EarlierNews that are unread, if News is.
	EarlierUnread int `json:"earlier_unread,omitempty"`
	// HistoryLost stands for news that may have been unread, until the person dismisses it.
	HistoryLost bool `json:"history_lost,omitempty"`
	// DeletedAt is when its entry was found gone, and BackAt when that was last undone.
	DeletedAt time.Time `json:"deleted_at,omitzero"`
	BackAt    time.Time `json:"back_at,omitzero"`
	Markers   []Marker  `json:"markers,omitempty"`
	Events    []Event   `json:"events,omitempty"`
	// Alerted is when each cause last raised an alert, for a day.
	Alerted map[string]time.Time `json:"alerted,omitempty"`
	Former  []formerQuestion     `json:"former,omitempty"`
	// TopGeneration is the highest that an undone edit has left behind.
	TopGeneration int `json:"top_generation,omitempty"`
}

func deadline(e *entry) string { return e.Until.Format(time.DateTime) }

// answers reports whether p is the progress of e's question. An invalid entry asks nothing new.
func (p *progress) answers(e *entry) bool {
	return e.Problem != nil || p.Question == e.question && (p.ExpiredAt == "" || p.ExpiredAt == deadline(e))
}

// turnTo returns r itself if it is about e's question. Otherwise it returns a
// copy that is: as it was left, if that was within a day, or else newly armed.
func (r *record) turnTo(e *entry, now time.Time) *record {
	current := r.answers(e)
	i := slices.IndexFunc(r.Former, func(f formerQuestion) bool {
		backToItsDeadline := r.Retired == "" && f.ExpiredAt != ""
		return e.Problem == nil && f.answers(e) && now.Sub(f.LeftAt) < clock.Day && (!current || backToItsDeadline)
	})
	if current && i < 0 {
		return r
	}
	next := *r
	next.Former = slices.Clone(r.Former)
	if i >= 0 {
		next.TopGeneration = max(r.TopGeneration, r.Generation)
		next.progress, next.Former = r.Former[i].progress, slices.Delete(next.Former, i, i+1)
		if next.Retired != "" {
			next.health = health{}
		}
	} else if next.arm(e); r.Question == e.question { // only its deadline has moved
		next.baseline, next.Readings = r.baseline, r.Readings
	}
	if r.ReadingsOf != "" && r.ReadingsOf == e.Number() {
		next.Readings, next.ReadingsOf = slices.Clone(r.Readings), r.ReadingsOf
	}
	if r.Question != "" {
		next.Former = appendCapped(next.Former, formerQuestion{r.progress, now}, keptQuestions)
	}
	return &next
}

func (r *record) arm(e *entry) {
	r.progress = progress{Generation: r.nextGeneration()}
	if e.Problem == nil {
		r.Question = e.question
	}
	// The earlier armings of this question go, but for one that a deadline ended.
	r.Former = slices.DeleteFunc(r.Former, func(f formerQuestion) bool { return f.Question == r.Question && f.ExpiredAt == "" })
}

func (r *record) nextGeneration() int { return max(r.Generation, r.TopGeneration) + 1 }

// dropStale lets go of what was kept for an undo that did not come.
func (r *record) dropStale(now time.Time) {
	r.Former = slices.DeleteFunc(r.Former, func(f formerQuestion) bool { return now.Sub(f.LeftAt) >= clock.Day })
	if r.Unswitched != nil && now.Sub(r.Unswitched.At) >= clock.Day {
		r.Unswitched = nil
	}
}

// baselineFor is what a check of e starts from.
func (r *record) baselineFor(e *entry, now time.Time) baseline {
	if old := r.Unswitched; old != nil && old.Memory.Rendered == e.Rendered() && now.Sub(old.At) < clock.Day {
		return old.baseline
	}
	return r.baseline
}

// addNews does not let a deadline or a doubt hide news that is still unread.
func (r *record) addNews(news News) {
	if r.EarlierUnread++; !r.Unread {
		r.EarlierUnread = 0
	}
	earlier := &news
	if news.Kind == notifiers.Resolved || !r.Unread || r.News.Kind != notifiers.Resolved {
		earlier, r.News, r.Unread = r.News, &news, true
	}
	if earlier != nil {
		r.EarlierNews = appendCapped(r.EarlierNews, *earlier, keptNews-1)
	}
}

func (r *record) unreadCount() int {
	if !r.Unread {
		return 0
	}
	return 1 + min(r.EarlierUnread, len(r.EarlierNews))
}

// noteReading gives a run of equal readings one place, so that it crowds out no other.
func (r *record) noteReading(at time.Time, value float64, currency string) {
	reading := Reading{At: at, Value: value, Currency: currency}
	if n := len(r.Readings); n > 0 && r.Readings[n-1].Value == value && cmp.Or(r.Readings[n-1].Currency, currency) == currency {
		reading.At, reading.Until, r.Readings = r.Readings[n-1].At, at, slices.Clone(r.Readings[:n-1]) // a former question may share them
	}
	r.Readings = appendCapped(r.Readings, reading, keptReadings)
}

// appendCapped keeps the last limit items.
func appendCapped[T any](items []T, item T, limit int) []T {
	items = append(items, item)
	return slices.Delete(items, 0, max(0, len(items)-limit))
}
