package secret

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"apollobar/internal/plain"
)

func (v *Values) remember(value string) {
	v.add(value)
	v.named = append(v.named, value)
}

func (v *Values) add(value string) {
	isKnown := slices.ContainsFunc(v.echoes, func(e *echo) bool { return e.value == value })
	if strings.Trim(strings.TrimSpace(value), "/") != "" && !isKnown { // "/" is the path of every address that has none
		v.echoes = append(v.echoes, echoesOf(value)...)
	}
}

// WithCookies returns v's values and those of these name=value pairs. v may be nil.
func (v *Values) WithCookies(pairs []string) *Values {
	var both Values
	if v != nil {
		both = Values{echoes: slices.Clone(v.echoes), named: slices.Clone(v.named)}
	}
	both.addCookies(pairs)
	for _, pair := range pairs {
		const shortestToken = 16 // which no page has by chance
		if _, value, _ := strings.Cut(pair, "="); len(value) >= shortestToken {
			both.named = append(both.named, value)
		}
	}
	return &both
}

// addCookies takes a short value only with its name. The site chose it, and its 1 or "yes" is not every 1 on the page.
func (v *Values) addCookies(pairs []string) {
	const shortestAlone = 6
	for _, pair := range pairs {
		pair = strings.TrimSpace(pair)
		_, value, _ := strings.Cut(pair, "=")
		if value = strings.Trim(value, `"`); len(value) >= shortestAlone {
			v.add(value)
			if decoded, err := url.PathUnescape(value); err == nil && utf8.ValidString(decoded) {
				v.add(decoded)
			}
		} else if value != "" {
			v.add(pair)
		}
	}
}

func (v *Values) known() []*echo {
	if v == nil {
		return nil
	}
	return v.echoes
}

// Within reports whether text holds any of the values. v may be nil.
func (v *Values) Within(text string) bool { return len(v.find(text, shortestInAWord)) > 0 }

// Hide returns text without the values, in any letter case, escaped or cut short. v may be nil.
func (v *Values) Hide(text string) string {
	return v.replace(text, shortestCut, func(string, string) string { return plain.Hidden })
}

func (v *Values) replace(text string, leastCut int, with func(found, value string) string) string {
	spans := v.find(text, leastCut)
	if len(spans) == 0 {
		return text
	}
	var replaced strings.Builder
	end := 0
	for _, s := range spans {
		replaced.WriteString(text[end:s.start])
		replaced.WriteString(with(text[s.start:s.end], s.value))
		end = s.end
	}
	return replaced.String() + text[end:]
}

// find returns the spans in order. Those that overlap are one, since one value may hold another.
func (v *Values) find(text string, leastCut int) (merged []span) {
	echoes := v.known()
	if len(echoes) == 0 || text == "" {
		return nil
	}
	var cuts [][]int
	if strings.Contains(text, "…") || strings.Contains(text, "...") { // far quicker than the pattern
		cuts = ellipsis().FindAllStringIndex(text, -1)
	}
	var spans []span
	lower := strings.ReplaceAll(strings.ToLower(text), seam, "")
	for _, e := range echoes {
		if strings.Contains(lower, e.anchor) {
			spans = append(spans, e.in(text)...)
		}
		for i := range cuts {
			spans = append(spans, e.cutAt(text, cuts[i:], leastCut)...)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start < merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
