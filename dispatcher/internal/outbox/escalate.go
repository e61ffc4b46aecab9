package outbox

import (
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/plain"
)

// titlesListed is how many more of the waiting messages an outage's alert names.
const titlesListed = 10

// escalate tells the fallback channels that deliveries are stuck in q: once, until the channel has worked again.
func (o *Outbox) escalate(q *queue) {
	var waiting, stuck []*Delivery
	for d := range q.all {
		if d.message.IsAlert() && len(d.message.ownAlerts()) == 0 {
			continue
		}
		if waiting = append(waiting, d); d.Stuck() && !d.Reported {
			stuck = append(stuck, d)
		}
	}
	if len(stuck) == 0 || o.routes.Unsure {
		return
	}
	if !q.Alerted {
		// The one that has failed most can best say why.
		worst := slices.MaxFunc(stuck, func(a, b *Delivery) int { return a.Attempts - b.Attempts })
		fallback := slices.DeleteFunc(slices.Clone(o.routes.Fallback), func(channel string) bool {
			return slices.ContainsFunc(worst.message.Deliveries, func(d *Delivery) bool {
				return d.Channel == channel && d.Outstanding() && (d.Attempts > 0 || d == worst)
			})
		})
		if len(fallback) == 0 {
			return
		}
		q.Alerted, worst.message.Escalated = true, true
		o.Raise(outageAlert(worst, without(waiting, worst), fallback))
	}
	for _, d := range stuck {
		d.Reported = true
	}
	o.changes.Soon()
}

// ownAlerts leaves out those about other stuck messages, which would otherwise breed.
func (m *Message) ownAlerts() []Alert {
	return slices.DeleteFunc(slices.Clone(m.Alerts), Alert.isFallback)
}

func outageAlert(stuck *Delivery, others []*Delivery, fallback []string) Alert {
	m := stuck.message
	title, body, link, watches := m.Title, m.Body, m.Link, m.Watches()
	if m.IsAlert() {
		title, body, link = summarise(m.ownAlerts())
		watches = watchesOf(m.ownAlerts())
	}
	text := fmt.Sprintf("%s\n%s\nNot delivered on %s: %s", title, plain.Shorten(body, 600), stuck.Channel, stuck.Trouble())
	if len(others) > 0 {
		var titles []string
		for _, d := range others[:min(len(others), titlesListed)] {
			titles = append(titles, plain.Line(d.message.Title, 60))
		}
		text += fmt.Sprintf("\n%d more waiting, from: %s", len(others), strings.Join(slices.Compact(titles), ", "))
	}
	return Alert{
		About: AboutMessage(m.Key), Watches: watches, Notify: fallback, Link: link, Text: text,
		Title: fmt.Sprintf("%s (not delivered on %s)", title, stuck.Channel),
	}
}
