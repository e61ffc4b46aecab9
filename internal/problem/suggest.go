package problem

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// longestName bounds what is taken for a mistyped name, and so quoted back.
const longestName = 32

// Nearest returns the name that typed is probably a slip for, or "".
func Nearest(typed string, names []string) string {
	if len(typed) > longestName {
		return ""
	}
	typed = strings.ToLower(typed)
	best, least := "", 2
	if len(typed) > 4 {
		least = 3
	}
	for _, name := range names {
		distance := levenshtein.ComputeDistance(typed, name)
		if distance == 2 && len(typed) == len(name) && strings.Trim(typed, name) == "" {
			distance = 1 // two letters swapped
		}
		if distance < least {
			best, least = name, distance
		}
	}
	return best
}

// Suggest is the cure for a name that is not among names.
func Suggest(typed string, names []string) string {
	if near := Nearest(typed, names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(names, ", ")
}

// IsName reports whether s is short and has only letters, digits, spaces, -, _ and dots.
func IsName(s string) bool {
	return s != "" && len(s) <= longestName && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_. ", r)
	})
}

// Quotable reports whether s is safe to quote back as a key. What is long, has
// punctuation or reads like "Bearer 4f9a" may be part of a secret.
func Quotable(s string) bool {
	return IsName(s) && (!strings.Contains(s, " ") || !strings.ContainsFunc(s, unicode.IsDigit))
}
