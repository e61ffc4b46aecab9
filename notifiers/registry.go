package notifiers

import (
	"maps"
	"slices"
)

// channels has one line for each type of channel.
func channels() map[string]Notifier {
	return map[string]Notifier{
		"command":  new(command),
		"email":    new(email),
		"imessage": new(imessage),
		"native":   new(native),
		"ntfy":     new(ntfy),
		"pushover": new(pushover),
		"telegram": new(telegram),
		"things":   new(things),
		"webhook":  new(webhook),
	}
}

// New returns a channel of the named type: a pointer to a struct of empty
// settings, for the caller to fill and then Validate.
func New(typ string) (Notifier, bool) {
	n, ok := channels()[typ]
	return n, ok
}

// Types lists the names that New knows, in alphabetical order.
func Types() []string {
	return slices.Sorted(maps.Keys(channels()))
}
