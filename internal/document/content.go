package document

import (
	"slices"
	"strings"

	"apollobar/internal/document/content"
)

// HasContent reports whether the part is a whole page, of which nobody has named the elements or lines to read.
func (p *Part) HasContent() bool {
	return p.Format == HTML && p.Nodes != nil && p.Key == "" && !p.FewLines
}

// Lines is Text for a part that HasContent, with each line marked as content or frame.
func (p *Part) Lines() ([]content.Line, error) {
	lines := content.FrameOf(p.Root, p.URL).Lines()
	if p.Ignored != nil {
		lines = slices.DeleteFunc(lines, func(l content.Line) bool { return p.Ignored(l.Text) || l.Files != "" && p.Ignored(l.String()) })
	}
	// Unfinished needs only enough of a long text to see that it is one.
	var start strings.Builder
	for _, l := range lines {
		if start.WriteString(l.Text); start.Len() > maxFrameText {
			p.read = start.String()
			return lines, nil
		}
	}
	_, err := p.Text()
	return lines, err
}
