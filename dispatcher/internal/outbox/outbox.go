// Package outbox holds the messages that are recorded but not yet delivered, in a
// queue for each channel, and decides which to try next. It sends nothing itself,
// and is not safe for concurrent use.
package outbox

import (
	"slices"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// Stored is the outbox's part of the state.
type Stored struct {
	// Messages are oldest first.
	Messages []*Message `json:"outbox,omitempty"`
	// Alerts wait here briefly, so that those raised together go together.
	Alerts   []Alert            `json:"alerts,omitempty"`
	Channels map[string]*Health `json:"channels,omitempty"`
}

// WellFormed rejects JSON that parses but that no Outbox wrote.
func (s *Stored) WellFormed() bool {
	for _, health := range s.Channels {
		if health == nil {
			return false
		}
	}
	return !slices.ContainsFunc(s.Messages, func(m *Message) bool {
		return m == nil || m.Key == "" || slices.Contains(m.Deliveries, nil)
	})
}

// UpgradeFromVersion1 gives to channels and deliveries what each message knew for itself.
func (s *Stored) UpgradeFromVersion1() {
	s.Channels = map[string]*Health{}
	for _, m := range s.Messages {
		for _, d := range m.Deliveries {
			if !d.Outstanding() || d.Attempts == 0 {
				continue
			}
			if s.Channels[d.Channel] == nil {
				s.Channels[d.Channel] = &Health{}
			}
			health := s.Channels[d.Channel]
			d.Reported, health.Alerted = m.Escalated, health.Alerted || m.Escalated
			health.LastFailure = clock.Latest(health.LastFailure, d.LastAttempt)
			health.HeldUntil = clock.Latest(health.HeldUntil, d.LastAttempt.Add(min(d.Last.RetryAfter, clock.Day)))
		}
	}
}

// Outbox works on a Stored, which is then its alone.
type Outbox struct {
	stored  *Stored
	changes *store.Changes
	now     func() time.Time
	routes  Routes
	hold    hold
	// automatic makes it try whatever is due, unasked. askNew asks for each new delivery.
	automatic, askNew bool

	queues map[string]*queue
	// byWatch lists the messages that concern each watch, alerts included, oldest first.
	byWatch map[string][]*Message
	posted  int
}

// New takes up what is stored. Until SetRoutes, nothing is sent.
func New(stored *Stored, changes *store.Changes, now func() time.Time, automatic bool) *Outbox {
	o := &Outbox{
		stored: stored, changes: changes, now: now, automatic: automatic, routes: Routes{Unsure: true},
		queues: map[string]*queue{}, byWatch: map[string][]*Message{},
	}
	if stored.Channels == nil {
		stored.Channels = map[string]*Health{}
	}
	for name := range stored.Channels {
		o.queue(name)
	}
	for _, m := range stored.Messages {
		o.enter(m)
		for _, d := range m.Deliveries {
			o.enqueue(m, d) // and saves again, as the last save may have been cut short before the mirror
		}
	}
	return o
}

func (o *Outbox) queue(channel string) *queue {
	if o.queues[channel] == nil {
		if o.stored.Channels[channel] == nil {
			o.stored.Channels[channel] = &Health{}
		}
		o.queues[channel] = &queue{Health: o.stored.Channels[channel], byName: map[string]*lane{}}
	}
	return o.queues[channel]
}

func (o *Outbox) enter(m *Message) {
	o.posted++
	m.order = o.posted
	o.index(m)
}

func (o *Outbox) index(m *Message) {
	for _, id := range m.Watches() {
		o.byWatch[id] = append(o.byWatch[id], m)
	}
}

func (o *Outbox) unindex(m *Message) {
	for _, id := range m.Watches() {
		if o.byWatch[id] = without(o.byWatch[id], m); len(o.byWatch[id]) == 0 {
			delete(o.byWatch, id)
		}
	}
}

func (o *Outbox) enqueue(m *Message, d *Delivery) {
	d.message, d.revision = m, o.changes.Now()
	if d.Outstanding() {
		o.queue(d.Channel).add(d)
	}
}

// Post records a message for the channels, or without any for the default ones.
func (o *Outbox) Post(m *Message, channels []string) {
	o.stored.Messages = append(o.stored.Messages, m)
	o.enter(m)
	o.changes.Now()
	o.deliverOn(m, o.ChannelsFor(channels))
}

func (o *Outbox) deliverOn(m *Message, channels []string) {
	for _, channel := range channels {
		if slices.ContainsFunc(m.Deliveries, func(d *Delivery) bool { return d.Channel == channel }) {
			continue
		}
		d := &Delivery{Channel: channel, Known: o.routes.has(channel)}
		if o.askNew {
			d.asked = IfDue
		}
		m.Deliveries = append(m.Deliveries, d)
		if o.enqueue(m, d); m.Kind != notifiers.Alert {
			d.lane.queue.LastNews = o.now()
		}
	}
}

// Drop takes m out of the outbox. An attempt that is under way cannot be recalled.
func (o *Outbox) Drop(m *Message) {
	if m.dropped {
		return
	}
	m.dropped = true
	o.stored.Messages = without(o.stored.Messages, m)
	o.unindex(m)
	for _, d := range m.Deliveries {
		if d.Outstanding() {
			d.lane.remove(d)
		}
	}
	if m.Escalated {
		o.Withdraw(AboutMessage(m.Key))
	}
	o.changes.Soon()
}

// Messages lists them all, oldest first. The list is the Outbox's own, and changes with it.
func (o *Outbox) Messages() []*Message { return o.stored.Messages }

// Find returns the message with a key, or nil.
func (o *Outbox) Find(key string) *Message {
	if i := slices.IndexFunc(o.stored.Messages, func(m *Message) bool { return m.Key == key }); i >= 0 {
		return o.stored.Messages[i]
	}
	return nil
}

// About is the part of Messages that concerns a watch.
func (o *Outbox) About(id string) []*Message { return o.byWatch[id] }

// NewsOf is a copy of About without the alerts.
func (o *Outbox) NewsOf(id string) []*Message {
	return slices.DeleteFunc(slices.Clone(o.byWatch[id]), (*Message).IsAlert)
}
