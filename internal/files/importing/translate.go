package importing

import (
	"cmp"
	"fmt"
	"strings"

	"apollobar/internal/plain"
)

// The plainest selectors can be said in the other language. For any other, these give "".

var cssPiece = plain.Pattern(`^(?:\s*(?P<join>[,>~+])\s*|(?P<space>\s+)|(?P<tag>[A-Za-z][\w-]*|\*)|#(?P<id>[\w-]+)|\.(?P<class>[\w-]+)|` +
	`\[(?P<attribute>[\w-]+)(?:(?P<test>[~^*]?=)(?:"(?P<double>[^"\\]*)"|'(?P<single>[^'"\\]*)'|(?P<bare>[\w-]+)))?\]|` +
	`:(?:(?P<end>first|last)-child|nth-child\((?P<place>\d+)\)))`)

func cssToXPath(selector string) string {
	const hasWord = `[contains(concat(" ", normalize-space(@%s), " "), " %s ")]`
	axes := map[string]string{" ": "//", ",": " | //", ">": "/", "~": "/following-sibling::", "+": "/following-sibling::*[1]/self::"}
	tests := map[string]string{"": "[@%s%s]", "=": `[@%s="%s"]`, "^=": `[starts-with(@%s, "%s")]`, "*=": `[contains(@%s, "%s")]`, "~=": hasWord}
	var path strings.Builder
	path.WriteString("//")
	for rest, needsName := selector, true; rest != ""; {
		match := cssPiece().FindStringSubmatch(rest)
		if match == nil {
			return ""
		}
		rest = rest[len(match[0]):]
		found := func(name string) string { return match[cssPiece().SubexpIndex(name)] }
		if found("join")+found("space") != "" {
			path.WriteString(axes[cmp.Or(found("join"), " ")])
			needsName = true
			continue
		}
		if needsName {
			path.WriteString(cmp.Or(strings.ToLower(found("tag")), "*"))
		}
		switch needsName = false; {
		case found("id") != "":
			fmt.Fprintf(&path, tests["="], "id", found("id"))
		case found("class") != "":
			fmt.Fprintf(&path, hasWord, "class", found("class"))
		case found("attribute") != "":
			fmt.Fprintf(&path, tests[found("test")], found("attribute"), found("double")+found("single")+found("bare"))
		case found("end") == "last":
			path.WriteString("[not(following-sibling::*)]")
		case found("end")+found("place") != "":
			fmt.Fprintf(&path, "[count(preceding-sibling::*) + 1 = %s]", cmp.Or(found("place"), "1"))
		}
	}
	return path.String()
}

var xpathStep = plain.Pattern(`^(//?)([a-z][a-z0-9]*|\*)(?:\[(?:@([\w-]+)\s*=\s*|contains\(@([\w-]+),\s*)(?:"([^"\\]*)"|'([^'"\\]*)')\)?\])?`)

func xpathToCSS(expression string) string {
	var selectors []string
	for path := range strings.SplitSeq(expression, "|") {
		path, selector := strings.TrimSpace(path), ""
		if !strings.HasPrefix(path, "//") {
			return ""
		}
		for path != "" {
			step := xpathStep().FindStringSubmatch(path)
			if step == nil {
				return ""
			}
			selector += map[string]string{"//": " ", "/": " > "}[step[1]] + step[2]
			if value := step[5] + step[6]; step[3] != "" {
				selector += fmt.Sprintf(`[%s="%s"]`, step[3], value)
			} else if step[4] != "" {
				selector += fmt.Sprintf(`[%s*="%s"]`, step[4], value)
			}
			path = path[len(step[0]):]
		}
		selectors = append(selectors, strings.TrimSpace(selector))
	}
	return strings.Join(selectors, ", ")
}
