package watch

import (
	"slices"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/question"
)

var detectionKey = plain.Pattern(`"(?:watching|fetch_backend|previous_md5)"\s*:`)

// isOfAnotherTool reports whether an invalid entry has a job of urlwatch in it, or the JSON of changedetection.io.
// A job has its keys at the margin, with no id and no condition among them.
func isOfAnotherTool(p entryText) bool {
	var keys []string
	for line := range p.Lines() {
		if key, _ := line.Key(); line.Indent == 0 && !line.IsItem() && key != "" {
			keys = append(keys, strings.ToLower(key))
		}
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(keys, name) })
	}
	switch {
	case detectionKey().MatchString(p.String()) && (p.form == stray || p.form == dashless || strings.Contains(p.String(), "\n{")):
		return true
	case has("id"), slices.ContainsFunc(keys, func(key string) bool { return question.FindCondition(key) != nil }):
		return false
	}
	// Below an entry, a url alone is more likely one of its keys that has lost its indentation.
	return has("url", "navigate", "command") && (p.form != dashed || has("name", "kind", "filter"))
}
