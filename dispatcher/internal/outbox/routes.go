package outbox

import (
	"slices"
	"time"
)

// Routes is what config.yaml says of channels.
type Routes struct {
	// Unsure makes messages wait: the file cannot be read, or may be half written.
	Unsure bool
	// Settling says that a file was saved a moment ago, so what is wrong with it may not last.
	Settling bool
	// Default is for messages that name no channel, and is empty if the file cannot say.
	Default, Fallback []string
	// Defined lists every channel, broken ones too.
	Defined []string
}

func (r Routes) has(channel string) bool { return slices.Contains(r.Defined, channel) }

// ChannelsFor fills in the default, and is empty while there is none to trust.
func (o *Outbox) ChannelsFor(notify []string) []string {
	if len(notify) > 0 || o.routes.Unsure {
		return notify
	}
	return o.routes.Default
}

// SetRoutes applies config.yaml to the messages that wait. Each keeps the channels that it has.
func (o *Outbox) SetRoutes(routes Routes) {
	o.routes = routes
	for _, m := range o.stored.Messages {
		if len(m.Deliveries) == 0 {
			o.deliverOn(m, o.ChannelsFor(nil))
		}
		for _, d := range m.Deliveries {
			d.Known = d.Known || routes.has(d.Channel)
		}
	}
	for _, q := range o.queues {
		o.escalate(q)
	}
}

// RetryAt brings forward the next try of whatever has failed, since the edit that settles then may be the cure.
func (o *Outbox) RetryAt(at time.Time) {
	for _, q := range o.queues {
		q.mendedAt = at
	}
}

// Redirect moves m to the channels that its watch now names, from any that does
// not exist. Unless the person has asked, that is only from one that never did.
func (o *Outbox) Redirect(m *Message, notify []string, asked bool) {
	wanted := o.ChannelsFor(notify)
	if m.dropped || o.routes.Unsure || len(wanted) == 0 {
		return
	}
	for _, d := range slices.Clone(m.Deliveries) {
		gone := !o.routes.has(d.Channel) && !slices.Contains(wanted, d.Channel) && (asked || !d.Known)
		if gone && !d.mayHaveArrived() {
			m.Deliveries = without(m.Deliveries, d)
			d.lane.remove(d)
			o.changes.Soon()
			o.deliverOn(m, wanted)
		}
	}
}
