package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/plain"
)

// Mask hides values in a text that is yet to be parsed, and so leaves those that may be
// a part of its syntax: short ones, numbers, and any that spared spells out. Earlier releases
// made their baselines of pages masked in just this way, so its rules must not change. v may be nil.
func (v *Values) Mask(text, spared string) string {
	for _, s := range v.maskable() {
		if !strings.Contains(text, longestUnescaped(s)) || strings.Contains(strings.ToLower(spared), strings.ToLower(s)) {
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

// Stamp changes when one of the values that Mask hides does. It is never zero, and too short to name a value.
func (v *Values) Stamp() uint32 {
	return uint32(xxhash.Sum64String(strings.Join(slices.Sorted(slices.Values(v.maskable())), "\n")))%(1<<24) + 1
}

// maskable puts the longest first, since one may hold another.
func (v *Values) maskable() (spellings []string) {
	const shortest = 6
	if v == nil {
		return nil
	}
	for _, value := range v.named {
		if len(value) >= shortest {
			encoded := inBase64(value)
			spellings = append(append(spellings, value), encoded[:]...)
		}
	}
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(spellings, func(s string) bool { return strings.Trim(s, "0123456789.") == "" })
}
