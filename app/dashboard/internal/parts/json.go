package parts

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"apollobar/internal/document/jq"
	"apollobar/internal/plain"
)

// maxItems keeps one long array from crowding out the rest of the document.
const maxItems = 20

// ofJSON lists the strings, numbers and booleans of a document, each with its jq path.
func ofJSON(source string, numbers bool) ([]Part, error) {
	values, err := jq.Decode(source)
	if err != nil {
		return nil, err
	}
	var parts []Part
	var walk func(path string, value any)
	walk = func(path string, value any) {
		if len(parts) == maxParts {
			return
		}
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(path+member(key), value[key])
			}
		case []any:
			for i, item := range value[:min(len(value), maxItems)] {
				walk(path+"["+strconv.Itoa(i)+"]", item)
			}
		default:
			if text := plain.Line(jq.Text(value), maxText); text != "" && (!numbers || holdsNumber(text)) {
				parts = append(parts, Part{Key: "jq", Value: "." + strings.TrimPrefix(path, "."), Text: text})
			}
		}
	}
	for _, value := range values {
		walk("", value)
	}
	return parts, nil
}

func member(key string) string {
	if isName(key) && !strings.Contains(key, "-") {
		return "." + key
	}
	return jq.Text([]any{key}) // a list of one string is also how jq writes a quoted key
}

// isName reports whether s needs no quotes or escapes in a selector.
func isName(s string) bool {
	for i, r := range s {
		isLetter := r < unicode.MaxASCII && unicode.IsLetter(r) || r == '_'
		if !isLetter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return s != ""
}

func holdsNumber(text string) bool {
	return len([]rune(text)) <= maxNumberText && strings.ContainsFunc(text, unicode.IsDigit)
}
