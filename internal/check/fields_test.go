package check

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"apollobar/internal/question"
)

// Package secret hides every text that is exported and not tagged otherwise, so these are all that could escape it.
func TestNoFieldOfAResultEscapesHiding(t *testing.T) {
	harmless := []string{
		"Problem.Class", "Problem.Key", "Answer.Question", "Answer.Page", "Baseline.Digest", "Baseline.Items", // words of our own, and hashes
		"Baseline.Packed",              // reached by RewritePacked
		"Result.words", "Result.doubt", // used up before the result leaves its question
		"Variant.offer", "Variant.shown", "Variant.wholes", "Variant.parts", "Find.figure", // read only within the check
	}
	seen := map[reflect.Type]bool{reflect.TypeFor[time.Time](): true}
	var walk func(of reflect.Type, name string, escapes bool)
	walk = func(of reflect.Type, name string, escapes bool) {
		switch of.Kind() {
		case reflect.String:
			if escapes {
				t.Errorf("%s could carry a secret out of a check; export it, or list it here with the reason why it cannot", name)
			}
		case reflect.Map:
			walk(of.Key(), name, escapes)
			fallthrough
		case reflect.Pointer, reflect.Slice, reflect.Array:
			walk(of.Elem(), name, escapes)
		case reflect.Struct:
			if seen[of] {
				return
			}
			seen[of] = true
			defer delete(seen, of)
			for field := range of.Fields() {
				tag := field.Tag.Get("secret")
				if !slices.Contains([]string{"", "sealed", "none"}, tag) {
					t.Errorf("%s.%s has an unknown tag", of.Name(), field.Name)
				}
				if name := of.Name() + "." + field.Name; !slices.Contains(harmless, name) {
					walk(field.Type, name, escapes || tag == "none" || !field.IsExported() && !field.Anonymous)
				}
			}
		}
	}
	walk(reflect.TypeFor[question.Result](), "Result", false)
}
