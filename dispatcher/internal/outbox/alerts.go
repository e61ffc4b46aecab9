package outbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

const (
	// AlertWindow is how long an alert waits for others to share its message.
	AlertWindow = 2 * time.Second
	// FaultTitle heads an alert that is about no one watch.
	FaultTitle = "Apollo Bar needs attention"

	// alertsPerMessage keeps the joined ids within what a program's environment can hold.
	alertsPerMessage = 1000
	// alertsSpelledOut is how many alerts of a message its body has room for.
	alertsSpelledOut = 20
	// builtinChannel is the one that works without config.yaml.
	builtinChannel = "native"
)

// Alert is one piece of trouble to tell the person about.
type Alert struct {
	// About names the trouble, so that the alert can be withdrawn when it ends.
	About    Topic     `json:"about"`
	Watches  []string  `json:"watches,omitempty"`
	Title    string    `json:"title"`
	Text     string    `json:"text"`
	Link     string    `json:"link,omitempty"`
	RaisedAt time.Time `json:"raised_at"`
	// Notify is empty when config.yaml decides.
	Notify []string `json:"notify,omitempty"`
}

// Topic names a piece of trouble.
type Topic string

// AboutWatch is the topic of a check that keeps failing.
func AboutWatch(id string) Topic { return Topic("watch:" + id) }

// AboutLoss is the topic of what a watch saw when its baseline was lost. It may be news, so it is never withdrawn.
func AboutLoss(id string) Topic { return Topic("loss:" + id) }

// AboutMessage is the topic of a message that is stuck.
func AboutMessage(key string) Topic { return Topic("message:" + key) }

// AboutFault is the topic of a fault.
func AboutFault(key string) Topic { return Topic("fault:" + key) }

func (a Alert) isFallback() bool { return strings.HasPrefix(string(a.About), string(AboutMessage(""))) }
func (a Alert) isFault() bool    { return strings.HasPrefix(string(a.About), string(AboutFault(""))) }

func watchesOf(alerts []Alert) []string {
	var ids []string
	for _, a := range alerts {
		ids = append(ids, a.Watches...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Raise records an alert, which goes out with the next Flush.
func (o *Outbox) Raise(a Alert) {
	a.RaisedAt = o.now()
	o.stored.Alerts = append(o.stored.Alerts, a)
	o.changes.Soon()
}

// Unraise takes back the alerts about a topic that are in no message yet, and reports whether there were any.
func (o *Outbox) Unraise(about Topic) bool {
	before := len(o.stored.Alerts)
	o.stored.Alerts = slices.DeleteFunc(o.stored.Alerts, func(a Alert) bool { return a.About == about })
	if len(o.stored.Alerts) == before {
		return false
	}
	o.changes.Soon()
	return true
}

// Withdraw takes back what has not yet gone out about a topic, and reports
// whether the person certainly never saw it.
func (o *Outbox) Withdraw(about Topic) (unseen bool) {
	matches := func(a Alert) bool { return a.About == about }
	unseen = o.Unraise(about)
	holders := slices.DeleteFunc(slices.Clone(o.stored.Messages), func(m *Message) bool { return !slices.ContainsFunc(m.Alerts, matches) })
	for i, m := range holders {
		unseen = (unseen || i == 0) && !m.Escalated && !slices.ContainsFunc(m.Deliveries, (*Delivery).mayHaveArrived)
		rest := slices.DeleteFunc(slices.Clone(m.Alerts), matches)
		if len(rest) == 0 || m.dropped {
			o.Drop(m)
			continue
		}
		o.unindex(m)
		m.hold(rest)
		o.index(m)
		o.changes.Soon()
	}
	return unseen
}

// hold makes m the message for these alerts.
func (m *Message) hold(alerts []Alert) {
	m.Alerts = alerts
	m.Title, m.Body, m.Link = summarise(alerts)
}

func summarise(alerts []Alert) (title, body, link string) {
	if len(alerts) == 1 {
		return plain.Text(alerts[0].Title), alerts[0].Text, alerts[0].Link
	}
	var texts []string
	for _, a := range alerts[:min(len(alerts), alertsSpelledOut)] {
		texts = append(texts, a.Text)
	}
	if more := len(alerts) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprintf("And %d more: see Active Watches.", more))
	}
	title = FaultTitle
	if watches := len(watchesOf(alerts)); watches > 1 {
		title = fmt.Sprintf("%d watches need attention", watches)
	}
	return title, strings.Join(texts, "\n\n"), ""
}

func (o *Outbox) channelsForAlert(a Alert) []string {
	switch {
	case a.isFault() && !o.routes.Settling && len(o.ChannelsFor(nil)) == 0:
		return []string{builtinChannel}
	case o.routes.Unsure:
		return nil
	}
	return o.ChannelsFor(a.Notify)
}

// FlushIfDue is Flush once the first alert has waited out its window, and returns how long until then.
func (o *Outbox) FlushIfDue() time.Duration {
	first := slices.IndexFunc(o.stored.Alerts, func(a Alert) bool { return len(o.channelsForAlert(a)) > 0 })
	if first < 0 {
		return clock.Forever
	}
	if raised, now := o.stored.Alerts[first].RaisedAt, o.now(); clock.Within(AlertWindow, raised, now) {
		return raised.Add(AlertWindow).Sub(now)
	}
	o.Flush()
	return clock.Forever
}

// Flush turns the waiting alerts into one message per channel, and reports
// whether there were any. Channels with the same alerts share a key.
func (o *Outbox) Flush() bool {
	raised := o.stored.Alerts
	o.stored.Alerts = nil
	perChannel := map[string][]Alert{}
	for _, a := range raised {
		channels := o.channelsForAlert(a)
		if len(channels) == 0 {
			o.stored.Alerts = append(o.stored.Alerts, a)
		}
		for _, channel := range slices.Compact(slices.Sorted(slices.Values(channels))) {
			perChannel[channel] = append(perChannel[channel], a)
		}
	}

	var posted []*Message
	for _, channel := range slices.Sorted(maps.Keys(perChannel)) {
		for alerts := range slices.Chunk(perChannel[channel], alertsPerMessage) {
			twin := slices.IndexFunc(posted, func(m *Message) bool {
				return slices.EqualFunc(m.Alerts, alerts, func(a, b Alert) bool { return a.About == b.About && a.Text == b.Text })
			})
			if twin >= 0 {
				o.deliverOn(posted[twin], []string{channel})
				continue
			}
			m := &Message{News: News{Key: NewKey(), Kind: notifiers.Alert, ObservedAt: alerts[0].RaisedAt}}
			m.hold(alerts)
			o.Post(m, []string{channel})
			posted = append(posted, m)
		}
	}
	return len(posted) > 0
}
