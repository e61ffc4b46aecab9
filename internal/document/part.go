package document

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// MaxLine is the most characters in a line that sums a text up.
const MaxLine = 200

// NoMatch is the class of the error of a narrowing that leaves nothing.
const NoMatch = "matched nothing"

// NoText is the class of the error for a page or a part with nothing to read.
const NoText = "no visible text"

// Part is what a question's narrowings leave of a document: JSON values, or
// else nodes of its tree, or else, with neither, its whole body.
type Part struct {
	*Document
	Values []any
	Nodes  []*html.Node
	// Key and Expression are those of the narrowing that picked the values or nodes, if one did.
	Key, Expression string
	// Trimmed says that nodes were cut out of the tree.
	Trimmed bool
	// Ignored, if set, says which lines are left out.
	Ignored func(line string) bool
	// FewLines says that the lines to read were named, so that there may be none.
	FewLines bool
	// Attributes are those of XML that count as text.
	Attributes markup.Attributes

	// read is what Text last gave.
	read string
}

// IsSelected reports whether a narrowing picked nodes.
func (p *Part) IsSelected() bool { return p.Key != "" && p.Values == nil }

// IsComputed reports whether a narrowing gave values.
func (p *Part) IsComputed() bool { return p.Key != "" && p.Values != nil }

// IsXML reports whether the part is nodes of XML.
func (p *Part) IsXML() bool { return p.Format == XML && p.Nodes != nil }

// AsMarkup makes a part that is still the whole body the whole tree.
func (p *Part) AsMarkup(ctx context.Context) error {
	if p.Values != nil || p.Nodes != nil {
		return nil
	}
	root, err := p.Tree(ctx)
	if err == nil {
		p.Nodes = []*html.Node{root}
	}
	return err
}

// Pick narrows the part to the nodes that a key's expression matched. None is an error.
func (p *Part) Pick(key, expression string, nodes []*html.Node) error {
	if p.Key, p.Expression, p.Nodes = key, expression, nodes; len(nodes) > 0 {
		return nil
	}
	cure := "check {" + key + "} against the page's HTML"
	if p.Format == XML {
		cure = "check {" + key + "} against the XML"
	}
	text, _ := markup.ShortText(p.Root, maxFrameText)
	switch {
	case p.Format == JSON:
		cure = "this is JSON, so use {jq} in place of {" + key + "}"
	case p.Format == PDF:
		cure = "a PDF has lines and no elements, so use {keep_lines} in place of {" + key + "}"
	case p.IsFrame():
		cure = "the page is filled in by a script, so add {render: true}"
	case p.MayNeedBrowser():
		cure += ", or add {render: true} if a script adds that part"
	case text == "":
		cure = "it has no visible text at all, so check the address"
	}
	return problem.Errorf(NoMatch, "selector matched nothing: no %s in %s, which starts %s; %s", Quote(expression), p.Document.Name(), Quote(text), cure).WithKey(key)
}

// Text returns the part as a reader sees it. Only a command may say nothing.
func (p *Part) Text() (string, error) {
	var text string
	switch {
	case p.Values != nil:
		lines := make([]string, len(p.Values))
		for i, result := range p.Values {
			lines[i] = p.inLines(jq.Text(result))
		}
		text = prose.Clean(strings.Join(lines, "\n"))
	case p.Nodes != nil:
		text = markup.TextAndAttributes(p.Attributes, p.Nodes...)
	case p.Format == PDF:
		text = p.Body
	case p.Format == JSON:
		text = prose.Clean(unescapeJSON(p.inLines(p.Body)))
	default:
		text = prose.Clean(p.Body)
	}
	if text == "" && (!p.IsOutput() || p.Nodes != nil) {
		return "", p.noText()
	}
	kept := p.WithoutIgnored(text)
	if p.FewLines {
		p.read = text // a line that is missing from a page's mere frame is no answer
		return kept, nil
	}
	if kept == "" && !p.IsOutput() {
		return "", problem.Errorf(NoText, "ignore_lines leaves nothing of %s, which starts %s; make {ignore_lines} narrower", p.Name(), Quote(text)).WithKey("ignore_lines")
	}
	p.read = kept
	return kept, nil
}

// Read is what Text last gave.
func (p *Part) Read() string { return p.read }

var jsonEscapes = plain.Pattern(`(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+`)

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

// IsBlank reports whether a narrowing picked what is there to be seen, but has no text.
func (p *Part) IsBlank() bool {
	if p.IsComputed() {
		return !slices.ContainsFunc(p.Values, func(value any) bool { return prose.Clean(jq.Text(value)) != "" })
	}
	return p.IsSelected() && len(p.Nodes) > 0 && !slices.ContainsFunc(p.Nodes, func(n *html.Node) bool {
		return markup.Text(n) != "" || markup.Within(n, markup.Hidden) && n.FirstChild != nil
	})
}

func (p *Part) noText() error {
	cure := "check the address"
	if p.IsSelected() {
		cure = "select a part that always has text, such as the one around it"
	}
	switch {
	case p.IsComputed():
		return problem.Errorf(NoText, `jq %s gave no visible text; make it give a word when there is nothing, as in | if . == "" then "none" end`, Quote(p.Expression))
	case !p.IsSelected() && p.MayNeedBrowser():
		cure = "it is filled in by a script, so add {render: true}"
	case p.MayNeedBrowser():
		cure += ", or add {render: true} if a script fills it in"
	}
	if !p.IsSelected() {
		return problem.Errorf(NoText, "%s has no visible text; %s", p.Document.Name(), cure)
	}
	state := "empty"
	if markup.Within(p.Nodes[0], markup.Hidden) {
		state = "hidden"
	}
	return problem.Errorf(NoText, "%s %s matched, but it is %s and has no visible text; %s", p.Key, Quote(p.Expression), state, cure)
}

// Name is what a message calls the part.
func (p *Part) Name() string {
	switch {
	case p.FewLines:
		return "the text that keep_lines keeps"
	case p.IsComputed():
		return "the result of " + p.Key
	case p.IsSelected():
		return "the selected text"
	}
	return p.Document.Name()
}

// Summary is the start of the part's text, with how many pieces the narrowing picked.
func (p *Part) Summary(text string) string {
	count := ""
	switch {
	case p.FewLines && text == "":
		return "(no line matches)"
	case p.FewLines:
	case len(p.Values) > 1:
		count = fmt.Sprintf("%d results: ", len(p.Values))
	case len(p.Nodes) > 1:
		count = fmt.Sprintf("%d elements: ", len(p.Nodes))
	case text == "":
		return "(no output)"
	}
	return count + prose.Start(text, MaxLine)
}

// Quote returns the start of text in quotation marks, for a message.
func Quote(text string) string { return `"` + prose.Start(text, 80) + `"` }

// KeepOnly also leaves out the lines that fail the test.
func (p *Part) KeepOnly(test func(line string) bool) {
	ignored := p.Ignored
	p.FewLines, p.Ignored = true, func(line string) bool { return !test(line) || ignored != nil && ignored(line) }
}

// Figures returns the text of the part's nodes for reading numbers.
func (p *Part) Figures() string {
	if !p.FewLines {
		return p.WithoutIgnored(markup.Figures(p.Nodes...))
	}
	// A row is kept whole, since its label and its number are in different cells.
	rows := slices.DeleteFunc(strings.Split(markup.FiguresInRows(p.Nodes...), "\n"), func(row string) bool { return p.Ignored(strings.ReplaceAll(row, "\t", " ")) })
	return strings.ReplaceAll(strings.Join(rows, "\n"), "\t", "\n")
}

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
