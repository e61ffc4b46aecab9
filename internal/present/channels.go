package present

import (
	"slices"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

// OfferedChannels leaves out a channel that needs no entry, such as things, where it cannot work and is no default.
func OfferedChannels(channels []dispatcher.Channel) []dispatcher.Channel {
	return slices.DeleteFunc(slices.Clone(channels), func(c dispatcher.Channel) bool {
		if c.Name != c.Type || c.Default {
			return false
		}
		notifier, known := notifiers.New(c.Type)
		about, _ := notifiers.Describe(notifier)
		return known && about.Unusable && notifier.Validate() == nil
	})
}
