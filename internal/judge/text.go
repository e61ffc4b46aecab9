package judge

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

const causeNoText = "no visible text"

// text returns the part as a reader sees it. Only a command may say nothing.
func (p *part) text() (string, error) {
	var text string
	switch {
	case p.results != nil:
		lines := make([]string, len(p.results))
		for i, result := range p.results {
			lines[i] = jq.Text(result)
		}
		text = prose.Clean(strings.Join(lines, "\n"))
	case p.nodes != nil:
		text = markup.Text(p.nodes...)
	case p.format == jsonFormat:
		text = prose.Clean(unescapeJSON(p.body))
	default:
		text = prose.Clean(p.body)
	}
	if text == "" && (!p.isOutput() || p.nodes != nil) {
		return "", p.noText()
	}
	return text, nil
}

var jsonEscapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+`) })

// unescapeJSON spells out the escapes in JSON's strings, and leaves the rest as it is.
func unescapeJSON(source string) string {
	return jsonEscapes().ReplaceAllStringFunc(source, func(escapes string) string {
		var text string
		if json.Unmarshal([]byte(`"`+escapes+`"`), &text) != nil {
			return escapes
		}
		return text
	})
}

func (p *part) noText() error {
	cure := "check the address"
	if p.selector != "" {
		cure = "select a part that always has text, such as the one around it"
	}
	switch {
	case p.program != "":
		return errorf(causeNoText, `jq %s gave no visible text; make it give a word when there is nothing, as in | if . == "" then "none" end`, quote(p.program))
	case p.selector == "" && p.mayNeedBrowser():
		cure = "it is filled in by a script, so add render: true"
	case p.mayNeedBrowser():
		cure += ", or add render: true if a script fills it in"
	}
	if p.selector == "" {
		return errorf(causeNoText, "%s has no visible text; %s", p.source.name(), cure)
	}
	state := "empty"
	if markup.Within(p.nodes[0], markup.Hidden) {
		state = "hidden"
	}
	return errorf(causeNoText, "select %s matched, but it is %s and has no visible text; %s", quote(p.selector), state, cure)
}
