package secret

import (
	"regexp"
	"slices"
	"strings"

	"apollobar/internal/plain"
)

// Mask hides values in a text that is yet to be parsed, and so leaves those that may be
// a part of its syntax: short ones, numbers, and any that spared spells out. Earlier releases
// made their baselines of pages masked in just this way, so its rules must not change. v may be nil.
func (v *Values) Mask(text, spared string) string {
	const shortest = 6
	if v == nil {
		return text
	}
	var spellings []string
	for _, value := range v.named {
		if encoded := inBase64(value); len(value) >= shortest {
			spellings = append(append(spellings, value), encoded[:]...)
		}
	}
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for _, s := range spellings {
		if strings.Trim(s, "0123456789.") == "" || strings.Contains(strings.ToLower(spared), strings.ToLower(s)) {
			continue
		}
		var pattern strings.Builder
		for _, r := range s {
			pattern.WriteString(escapesOf(r))
		}
		text = regexp.MustCompile(pattern.String()).ReplaceAllLiteralString(text, plain.Hidden)
	}
	return text
}
