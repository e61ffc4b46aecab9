package outbox

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/sender"
	"apollobar/notifiers"
)

// MostUnknowns allows one labelled repeat.
const MostUnknowns = 2

// News is what a message says.
type News struct {
	Key        string         `json:"key"`
	Kind       notifiers.Kind `json:"kind"`
	Title      string         `json:"title"`
	Body       string         `json:"body"`
	Link       string         `json:"link"`
	ObservedAt time.Time      `json:"observed_at"`
}

// NewKey returns a key that no other message has.
func NewKey() string { return strings.ToLower(rand.Text()) }

// Message is news, or a batch of alerts, that some channel has yet to take.
type Message struct {
	News
	// Watch and Generation name the question that produced news, if one did.
	Watch      string `json:"watch,omitempty"`
	Generation int    `json:"generation,omitempty"`
	// Final says that the watch was to retire with this message when it was recorded.
	Final  bool    `json:"final,omitempty"`
	Alerts []Alert `json:"alerts,omitempty"`

	// Deliveries is empty while config.yaml cannot say which channels are meant.
	Deliveries []*Delivery `json:"deliveries"`
	// Escalated says that the fallback channels have had an alert that quotes it.
	Escalated bool `json:"escalated,omitempty"`

	order   int
	dropped bool
}

// IsAlert tells alerts from news.
func (m *Message) IsAlert() bool { return m.Kind == notifiers.Alert }

// Watches lists the ids that m concerns, each once.
func (m *Message) Watches() []string {
	if m.Watch != "" {
		return []string{m.Watch}
	}
	return watchesOf(m.Alerts)
}

// Delivered reports that m is in the outbox, and that every channel has taken it.
func (m *Message) Delivered() bool {
	return !m.dropped && len(m.Deliveries) > 0 && !slices.ContainsFunc(m.Deliveries, (*Delivery).Outstanding)
}

// Delivery is one message on one channel.
type Delivery struct {
	Channel string `json:"channel"`
	// Known says that config.yaml has had this channel, so that its name is no slip.
	Known bool `json:"known,omitempty"`
	// Attempts counts those whose outcome is known here. The next one's receipt is named after it.
	Attempts int `json:"attempts,omitempty"`
	Unknowns int `json:"unknowns,omitempty"`
	// Last is the latest attempt's result. With the outcome "sent", it is the marker.
	Last         notifiers.Result `json:"last,omitzero"`
	FirstAttempt time.Time        `json:"first_attempt,omitzero"`
	LastAttempt  time.Time        `json:"last_attempt,omitzero"`
	// Reported says that an alert has covered its being stuck.
	Reported bool `json:"reported,omitempty"`
	// Elsewhere counts the attempts on the channels that it was moved from, so that no receipt's name comes twice.
	Elsewhere int `json:"elsewhere,omitempty"`
	// Move is where it goes if the attempt that is under way fails.
	Move *Move `json:"move,omitempty"`

	message *Message
	lane    *lane
	asked   Urgency
	// started tells an attempt that came from Due from one that was taken over.
	started bool
	// overlongAt is set, on the monotonic clock, while an attempt is under way.
	overlongAt time.Time
	// revision of the state must be on disk before the next attempt.
	revision store.Revision
}

// Urgency is how strongly the next attempt at a delivery has been asked for.
type Urgency int

// The urgencies.
const (
	unasked Urgency = iota
	IfDue
	DespiteBackoff
	// DespiteDoubt comes only from the watch's own Run Now.
	DespiteDoubt
)

// Message is what d carries.
func (d *Delivery) Message() *Message { return d.message }

// Receipt names the receipt of d's next attempt.
func (d *Delivery) Receipt() sender.Receipt {
	return sender.ReceiptFor(d.message.Key, d.Channel, d.Elsewhere+d.Attempts+1)
}

// Outstanding reports that the channel has not taken the message.
func (d *Delivery) Outstanding() bool { return d.Last.Outcome != notifiers.Sent }

// Sending reports that an attempt is under way.
func (d *Delivery) Sending() bool { return !d.overlongAt.IsZero() }

// Overlong reports that the attempt has outlived its timeout.
func (d *Delivery) Overlong() bool { return d.Sending() && !time.Now().Before(d.overlongAt) }

// Stuck reports that d needs the person: it, or its channel, keeps failing.
func (d *Delivery) Stuck() bool {
	return d.Outstanding() && (d.Attempts >= AttemptsBeforeAlert || d.exhausted() || d.lane.queue.down())
}

// Trouble is why the last attempt failed or, before the first, why the channel's last did.
func (d *Delivery) Trouble() string {
	if q := d.lane.queue; d.Attempts == 0 && q.Failures > 0 {
		return q.LastError
	}
	return d.Last.Error
}

// exhausted reports that another automatic attempt could be a third copy.
func (d *Delivery) exhausted() bool { return d.Unknowns >= MostUnknowns }

func (d *Delivery) mayHaveArrived() bool { return d.Sending() || d.Unknowns > 0 || !d.Outstanding() }
