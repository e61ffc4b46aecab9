package watch

import (
	"slices"
	"sync"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

const notifyKey = "notify"

// Keys lists every key of a watch, in the order that they are written.
var Keys = sync.OnceValue(func() []*setting.Key {
	return slices.Concat([]*setting.Key{
		{Name: "id", Help: "the watch's `name`"},
		{Name: "title", Help: "the `text` that heads the message (default: the id)", Syntax: yamlfile.Prose, Aliases: []string{"name", "description"}},
		{Name: "link", Help: "the `address` that the message opens (default: the url)"},
	}, question.Keys(), []*setting.Key{
		{Name: "every", Help: "the `interval` between checks, such as 10m, 2 hours or daily (default: 1h, or 10s for pid and port)", Aliases: []string{"interval", "frequency"}},
		{Name: "cron", Help: "check on this `schedule` instead, such as \"*/15 9-17 * * mon-fri\"", Aliases: []string{"schedule"}},
		{Name: "after", Help: "start checking at this local `date` or time"},
		{Name: "until", Help: "give up at the end of this local `date`, or at this time", Aliases: []string{"expires", "deadline"}},
		{Name: "repeat", Help: "never retire: tell me each time the condition becomes true", Takes: setting.Switch},
		{Name: "timeout", Help: "the `duration` that one check may take (default: 60s)"},
		{
			Name: notifyKey, Help: "the `channels` to tell, separated by commas (default: notify in config.yaml)", Takes: setting.Names,
			Aliases: []string{"channel", "channels", "notifier", "notifiers"},
		},
	})
})

// findKey is nil for a name that is not among Keys.
func findKey(name string) *setting.Key {
	for _, key := range Keys() {
		if key.Name == name {
			return key
		}
	}
	return nil
}

var keyNames = sync.OnceValue(func() (names []string) {
	for _, key := range Keys() {
		names = append(names, key.Name)
	}
	return names
})

// MeantKey is the key that name is a slip or another tool's word for, or "".
func MeantKey(name string) string {
	for _, key := range Keys() {
		if slices.Contains(key.Aliases, name) {
			return key.Name
		}
	}
	return problem.Nearest(name, keyNames())
}
