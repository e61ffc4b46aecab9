package dispatcher

import (
	"fmt"
	"log/slog"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/notifiers"
)

type storedRecords struct {
	Watches map[string]*record `json:"watches"`
	// Answers are the latest from two different remote hosts, newest first.
	Answers []answer `json:"answers,omitempty"`
}

// records is what is known of every watch, by id.
type records struct {
	stored  *storedRecords
	changes *store.Changes
	texts   *store.Folder
	// outbox takes the alerts of checks that keep failing.
	outbox *outbox.Outbox
	log    *slog.Logger
	now    func() time.Time
	// doubted are the watches whose last failure may only mean that we are offline.
	doubted map[string]bool
	// awaitingModel includes every watch whose record is OfModel.
	awaitingModel map[string]bool
}

// get is the record as it is stored, or nil.
func (rs *records) get(id string) *record { return rs.stored.Watches[id] }

// current is the record as it applies to e, for reading. A new question is not
// written down until it is acted on.
func (rs *records) current(e *entry) *record {
	if stored := rs.get(e.ID); stored != nil {
		return stored.turnTo(e, rs.now())
	}
	fresh := &record{Anonymous: e.Anonymous}
	fresh.arm(e)
	return fresh
}

// adopt is current, for writing.
func (rs *records) adopt(e *entry) *record {
	stored, r := rs.get(e.ID), rs.current(e)
	if r == stored {
		return r
	}
	rs.stored.Watches[e.ID] = r
	rs.changes.Routine()
	switch {
	case stored == nil:
	case r.Generation == stored.nextGeneration():
		rs.event(e.ID, "edited", "armed again, as a new question")
	default:
		rs.event(e.ID, "edited", "back to an earlier question, as it was left")
		rs.changes.Soon()
		if r.Retired != "" {
			rs.outbox.Withdraw(outbox.AboutWatch(e.ID))
		}
	}
	return r
}

// retire ends one generation of a watch, even if an edit has set that aside for now.
func (rs *records) retire(id string, generation int, reason Reason) {
	r := rs.get(id)
	if r.Generation == generation && r.Retired == "" {
		r.Retired, r.RetiredAt, r.pausing = reason, rs.now(), pausing{}
		rs.clearErrors(id)
		rs.event(id, "retired", string(reason))
	}
	for i := range r.Former {
		if f := &r.Former[i]; f.Generation == generation && f.Retired == "" {
			f.Retired, f.RetiredAt = reason, rs.now()
		}
	}
	rs.changes.Soon()
}

// revive keeps the baseline, so a change that was told is not told again.
func (rs *records) revive(e *entry) {
	r := rs.adopt(e)
	r.Generation = r.nextGeneration()
	r.Retired, r.RetiredAt, r.ExpiredAt = "", time.Time{}, ""
	r.WasTrue, r.Unread, r.DueNow = false, false, true
	rs.event(e.ID, "revived", "armed again")
	rs.changes.Routine()
}

func (rs *records) forget(id string) {
	rs.outbox.Withdraw(outbox.AboutWatch(id))
	delete(rs.stored.Watches, id)
	rs.changes.Soon()
}

func (rs *records) markRead(id, key string) {
	for recordID, r := range rs.stored.Watches {
		if recordID == id && (r.Unread || r.HistoryLost) || r.Unread && r.News.Key == key {
			r.Unread, r.HistoryLost = false, false
			rs.changes.Routine()
		}
	}
}

// noteSighting keeps what a clean check saw.
func (rs *records) noteSighting(e *entry, r *record, result *question.Result) {
	r.Seen, r.Why = result.Seen, result.Why
	if result.Value != nil {
		r.noteReading(r.LastChecked, *result.Value, result.Likeness.Currency)
		r.ReadingsOf = e.Number()
	}
	// This waits for a routine save, since a banner may move at every load.
	if diff := result.PassedOver; diff != "" && (r.PassedOver == nil || r.PassedOver.Diff != diff) {
		r.PassedOver = &PassedOver{At: r.LastChecked.Truncate(time.Second), Diff: diff}
	}
	rs.remember(e, r, result.Memory, result.NewBaseline)
	if result.Met {
		r.Unswitched = nil // going back to it would tell this change again
	}
	if len(r.Events) == 0 {
		rs.event(e.ID, "first check", result.Why)
	}
}

// remember keeps a check's memory. Only a new baseline is whole in it.
func (rs *records) remember(e *entry, r *record, memory question.Memory, newBaseline bool) {
	from := r.baselineFor(e, rs.now())
	if r.Text != "" && r.Memory.Rendered != memory.Rendered {
		r.Unswitched = &unswitched{r.baseline, rs.now()}
	}
	r.baseline = baseline{Memory: withDigestOnly(memory), Text: from.Text}
	if newBaseline {
		r.Text, r.Memory = fileBaseline(rs.texts, memory)
		rs.changes.Soon()
	}
}

// event writes to the log, and to the watch's history if it has one.
func (rs *records) event(id, kind, text string) {
	text = plain.Line(text, 300)
	if r := rs.get(id); r != nil {
		r.Events = appendCapped(r.Events, Event{At: rs.now(), Kind: kind, Text: text}, keptEvents)
	}
	rs.log.Info(kind, "watch", id, "detail", plain.Redact(text))
}

// noteAttempt writes an attempt into the history of the watches that it concerns.
func (rs *records) noteAttempt(d *outbox.Delivery) {
	m, result := d.Message(), d.Last
	text := fmt.Sprintf("%s message on %s: %s", m.Kind, d.Channel, result.Error)
	if !d.Outstanding() {
		text = fmt.Sprintf("%s message on %s: %s", m.Kind, d.Channel, result.Proof)
	} else if d.Attempts > outbox.AttemptsBeforeAlert && result.Outcome == notifiers.Failed {
		return // days of the same failure would crowd out the rest
	}
	ids := m.Watches()
	if len(ids) == 0 {
		rs.log.Info(string(result.Outcome), "detail", text)
	}
	for _, id := range ids {
		rs.event(id, string(result.Outcome), text)
		if r := rs.get(id); r != nil && !d.Outstanding() && !m.IsAlert() {
			marker := Marker{Key: m.Key, Kind: m.Kind, Channel: d.Channel, RC: result.RC, Proof: result.Proof, At: d.LastAttempt}
			r.Markers = appendCapped(r.Markers, marker, keptMarkers)
		}
	}
}
