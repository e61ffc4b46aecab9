package document

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// WithoutIgnored returns text without the lines that a narrowing leaves out.
func (p *Part) WithoutIgnored(text string) string {
	if p.Ignored == nil {
		return text
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), p.Ignored), "\n"))
}

// inLines gives each member of JSON a line of its own, if lines are to be left out.
func (p *Part) inLines(text string) string {
	var indented bytes.Buffer
	if p.Ignored == nil || json.Indent(&indented, []byte(text), "", "") != nil {
		return text
	}
	return indented.String()
}
