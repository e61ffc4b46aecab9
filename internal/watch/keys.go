package watch

import (
	"sync"

	"apollobar/internal/problem"
	"apollobar/internal/yamlfile"
)

// The two keys that take several values, and so are not among Keys.
const (
	headersKey = "headers"
	notifyKey  = "notify"
)

// Key is a key that takes one value.
type Key struct {
	Name string
	// Help is one line. A word in backquotes names the value, as package flag has it.
	Help string
	// Bool says that the key takes only true or false. new_item also takes a phrase, so it is not one.
	Bool bool
	// Field is where a draft keeps the value.
	Field func(*Draft) *string

	kind yamlfile.Kind
}

// Keys lists every key but headers and notify, in the order that they are written.
func Keys() []Key { return keys() }

var keys = sync.OnceValue(func() []Key {
	const word, prose, code = yamlfile.Word, yamlfile.Prose, yamlfile.Code
	return []Key{
		{"id", "the watch's `name`", false, func(d *Draft) *string { return &d.ID }, word},
		{"title", "the `text` that heads the message (default: the id)", false, func(d *Draft) *string { return &d.Title }, prose},
		{"link", "the `address` that the message opens (default: the url)", false, func(d *Draft) *string { return &d.Link }, word},
		{"run", "a bash `command`; with no condition, exit 0 is resolved and 1 not yet", false, func(d *Draft) *string { return &d.Run }, code},
		{"dir", "the `folder` that the command runs in (default: your home folder)", false, func(d *Draft) *string { return &d.Dir }, prose},
		{"url", "the http or https `address` to read", false, func(d *Draft) *string { return &d.URL }, word},
		{"render", "read the page through an installed Chrome", true, func(d *Draft) *string { return &d.Render }, word},
		{"select", "read only what this CSS `selector` matches", false, func(d *Draft) *string { return &d.Select }, code},
		{"jq", "read only what this jq `filter` gives", false, func(d *Draft) *string { return &d.JQ }, code},
		{"ignore", "leave out what this CSS `selector` matches", false, func(d *Draft) *string { return &d.Ignore }, code},
		{"contains", "resolve when the text has this `phrase`", false, func(d *Draft) *string { return &d.Contains }, prose},
		{"lacks", "resolve when the text does not have this `phrase`", false, func(d *Draft) *string { return &d.Lacks }, prose},
		{"matches", "resolve when the text matches this `regexp`", false, func(d *Draft) *string { return &d.Matches }, prose},
		{"below", "resolve when the price or value is below this `number`", false, func(d *Draft) *string { return &d.Below }, word},
		{"above", "resolve when the price or value is above this `number`", false, func(d *Draft) *string { return &d.Above }, word},
		{"decimal", "the source's decimal `mark`, \",\" or \".\", where its number is ambiguous", false, func(d *Draft) *string { return &d.Decimal }, word},
		{"in_stock", "resolve when the page's product data says it is in stock", true, func(d *Draft) *string { return &d.InStock }, word},
		{"changes", "resolve when the text differs from that of the first check", true, func(d *Draft) *string { return &d.Changes }, word},
		{"new_item", "resolve when a feed has a new item, or one with this `phrase`", false, func(d *Draft) *string { return &d.NewItem }, prose},
		{"exists", "resolve when the address answers with a page", true, func(d *Draft) *string { return &d.Exists }, word},
		{"every", "the `interval` between checks, such as 10m, 2 hours or daily (default: 1h)", false, func(d *Draft) *string { return &d.Every }, word},
		{"cron", "check on this `schedule` instead, such as \"*/15 9-17 * * mon-fri\"", false, func(d *Draft) *string { return &d.Cron }, word},
		{"after", "start checking at this local `date` or time", false, func(d *Draft) *string { return &d.After }, word},
		{"until", "give up at the end of this local `date`, or at this time", false, func(d *Draft) *string { return &d.Until }, word},
		{"repeat", "never retire: tell me each time the condition becomes true", true, func(d *Draft) *string { return &d.Repeat }, word},
		{"timeout", "the `duration` that one check may take (default: 60s)", false, func(d *Draft) *string { return &d.Timeout }, word},
	}
})

// findKey is nil for a name that is not among Keys.
func findKey(name string) *Key {
	all := keys()
	for i := range all {
		if all[i].Name == name {
			return &all[i]
		}
	}
	return nil
}

// keyNames names all keys, in the order that they are written.
var keyNames = sync.OnceValue(func() []string {
	var names []string
	for _, key := range keys() {
		names = append(names, key.Name)
		if key.Name == "url" {
			names = append(names, headersKey)
		}
	}
	return append(names, notifyKey)
})

// meantKey is the key that name is a slip or another tool's word for, or "".
func meantKey(name string) string {
	switch name {
	case "name", "description":
		return "title"
	case "command", "cmd", "shell", "script":
		return "run"
	case "cwd", "directory", "folder":
		return "dir"
	case "css", "selector":
		return "select"
	case "regex", "regexp", "pattern":
		return "matches"
	case "interval", "frequency":
		return "every"
	case "schedule":
		return "cron"
	case "under", "less_than":
		return "below"
	case "over", "greater_than":
		return "above"
	case "expires", "deadline":
		return "until"
	case "channel", "channels", "notifier", "notifiers":
		return notifyKey
	}
	return problem.Nearest(name, keyNames())
}
