package setting

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"apollobar/internal/problem"
)

// ParseChannels reads the names under a key such as notify: in lower case,
// each once, and also when one item holds several between commas.
func ParseChannels(key string, items []string) ([]string, *problem.Problem) {
	var names []string
	seen := map[string]bool{}
	for _, item := range items {
		for name := range strings.SplitSeq(item, ",") {
			name = strings.ToLower(strings.TrimSpace(name))
			if !problem.IsName(name) {
				return nil, problem.Of(key, "%s holds what cannot be a channel's name; name channels from config.yaml, as in [native, phone]", key)
			}
			if !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names, nil
}

// ParseHeaders checks lines of the form "Name: value". It gives nil for none.
func ParseHeaders(lines []string) (http.Header, *problem.Problem) {
	if len(lines) == 0 {
		return nil, nil
	}
	const key = "headers"
	headers := http.Header{}
	for i, line := range lines {
		name, value := CutHeader(line)
		switch {
		case !strings.Contains(line, ":") || !httpguts.ValidHeaderFieldName(name):
			return nil, problem.Of(key, "header %d has no proper name; write Name: value, with only letters, digits and dashes in the name", i+1)
		case value == "":
			return nil, problem.Of(key, "header %d has no value; write Name: value", i+1)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, problem.Of(key, "the value of header %d holds a line break or a control character; put it on one line", i+1)
		case headers.Get(name) != "":
			return nil, problem.Of(key, "header %s is given twice; join its values with a comma", name)
		}
		headers.Set(name, value)
	}
	return headers, nil
}

// CutHeader gives the two parts of "Name: value".
func CutHeader(line string) (name, value string) {
	name, value, _ = strings.Cut(line, ":")
	return strings.Trim(name, " \t"), strings.Trim(value, " \t")
}

// HeaderLines is the reverse of ParseHeaders, in the order of the names.
func HeaderLines(headers http.Header) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers.Get(name))
	}
	return lines
}
