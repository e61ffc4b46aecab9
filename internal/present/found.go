package present

import (
	"fmt"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/question"
)

// Found says which part of a shop's page a first check chose to read, or "" if it chose none.
func Found(found *question.Found) string {
	if found == nil || found.Select == "" {
		return ""
	}
	var keys []string
	found.Keys(func(key, value string) { keys = append(keys, fmt.Sprintf("%s: '%s'", key, value)) })
	return plain.Line(found.Shows+" on the page, which the watch reads with "+strings.Join(keys, " and "), 600)
}

// Variants lists a product's variants with their stock, a line each.
func Variants(found *question.Found) string {
	const most = 40
	if found == nil {
		return ""
	}
	var lines []string
	for _, v := range found.Variants[:min(len(found.Variants), most)] {
		lines = append(lines, strings.TrimSpace(v.String()+" "+v.Price))
	}
	if more := len(found.Variants) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}
