package outbox

import (
	"slices"
	"time"
)

// hold keeps messages from channels that may be half typed.
type hold struct {
	channels []string
	// until is on the monotonic clock.
	until time.Time
	// insisted counts the requests that will not wait, by their watch or under "" for all.
	insisted map[string]int
}

// Hold keeps all messages from these channels, and no others, until a time.
func (o *Outbox) Hold(channels []string, until time.Time) {
	o.hold.channels, o.hold.until = channels, until
}

// Insist lets the messages of a watch, or without one all, pass a Hold until done is called.
func (o *Outbox) Insist(watch string) (done func()) {
	if o.hold.insisted == nil {
		o.hold.insisted = map[string]int{}
	}
	o.hold.insisted[watch]++
	return func() {
		if o.hold.insisted[watch]--; o.hold.insisted[watch] == 0 {
			delete(o.hold.insisted, watch)
		}
	}
}

// Held is how much longer a Hold keeps d.
func (o *Outbox) Held(d *Delivery) time.Duration {
	if !slices.Contains(o.hold.channels, d.Channel) || o.hold.insisted[""]+o.hold.insisted[d.message.Watch] > 0 {
		return 0
	}
	return max(0, time.Until(o.hold.until))
}
