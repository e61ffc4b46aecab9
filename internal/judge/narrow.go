package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/judge/heap"
	"apollobar/internal/watch"
)

// part is what a question's narrowing leaves of a source: the results of jq,
// or else nodes of its tree, or else, with neither, its whole body.
type part struct {
	*source
	selector, program string
	results           []any
	nodes             []*html.Node
}

func (s *source) narrow(ctx context.Context, q watch.Question) (*part, error) {
	if s.format == binaryFormat {
		return nil, errorf("not text", "%s is a PDF, an image or other binary data, not text; "+
			"turn it into text with a run command, such as curl -fsS URL | pdftotext - - or | shasum", s.name())
	}
	p := &part{source: s, selector: q.Select, program: q.JQ}
	switch {
	case q.JQ != "":
		return p, p.runProgram(ctx)
	case p.readsTree(q):
		return p, p.selectNodes(ctx, q.Ignore)
	}
	return p, nil
}

func (p *part) readsTree(q watch.Question) bool {
	switch kind := q.Condition.Kind; {
	case q.Select != "", q.Ignore != "":
		return true
	case kind == watch.NewItem && p.format != htmlFormat:
		return false
	case !p.isOutput():
		return p.format == htmlFormat || p.format == xmlFormat
	case kind == watch.InStock:
		return strings.HasPrefix(strings.TrimSpace(p.body), "<")
	default:
		// A command's output is its own text, tags and all, unless only a page could answer.
		return p.format == htmlFormat && (kind == watch.Below || kind == watch.Above || kind == watch.NewItem)
	}
}

func (p *part) selectNodes(ctx context.Context, ignore string) error {
	root, err := p.tree(ctx)
	if err != nil {
		return err
	}
	p.nodes = []*html.Node{root}
	if p.selector != "" {
		if p.nodes, err = search(ctx, root, "select", p.selector); err != nil {
			return err
		}
		if len(p.nodes) == 0 {
			return p.noMatch()
		}
	}
	if ignore == "" {
		return nil
	}
	ignored, err := search(ctx, root, "ignore", ignore)
	if err != nil {
		return err
	}
	for _, n := range ignored {
		n.Parent.RemoveChild(n)
	}
	p.nodes = slices.DeleteFunc(p.nodes, func(n *html.Node) bool {
		return !markup.Within(n, func(a *html.Node) bool { return a == root })
	})
	if len(p.nodes) == 0 {
		return errorf(causeNoMatch, "ignore %s leaves out all that select %s matched; make ignore narrower", quote(ignore), quote(p.selector))
	}
	return nil
}

func search(ctx context.Context, root *html.Node, key, selector string) ([]*html.Node, error) {
	matcher, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, errorf("bad selector", "%s %s is not a CSS selector (%v); correct it", key, quote(selector), err)
	}
	return markup.Select(ctx, root, matcher)
}

const causeNoMatch = "matched nothing"

func (p *part) noMatch() error {
	cure := "check select against the page's HTML"
	text, short := markup.ShortText(p.root, maxShellText)
	switch {
	case p.format == jsonFormat:
		cure = "this is JSON, so use jq in place of select"
	case p.mayNeedBrowser() && short && p.isShell(text):
		cure = "the page is filled in by a script, so add render: true"
	case p.mayNeedBrowser():
		cure += ", or add render: true if a script adds that part"
	case text == "":
		cure = "it has no visible text at all, so check the address"
	}
	return errorf(causeNoMatch, "selector matched nothing: no %s in %s, which starts %s; %s", quote(p.selector), p.source.name(), quote(text), cure)
}

func (p *part) runProgram(ctx context.Context) error {
	program, err := jq.Compile(norm.NFC.String(p.program))
	if err != nil {
		return errorf("bad jq", "jq %s is not a jq program (%v); correct it", quote(p.program), err)
	}
	// jq compares bytes, and an accented letter has two spellings.
	text := norm.NFC.String(p.body)
	inputs, err := jq.Decode(text)
	if limit, ok := errors.AsType[jq.LimitError](err); ok {
		return errorf("JSON too large", "the JSON %v; ask the service for less", limit)
	} else if err != nil {
		return errorf("not JSON", "%s is not JSON (%v): it starts %s; give jq a source that answers JSON, or use select", p.source.name(), err, quote(text))
	}

	p.results, err = program.Run(ctx, inputs, len(text))
	_, pastLimit := errors.AsType[jq.LimitError](err)
	_, pastMemory := errors.AsType[*heap.ExceededError](err)
	switch {
	case pastLimit || pastMemory:
		return errorf("jq too large", "jq %s %v; make the program pick out less", quote(p.program), err)
	case err != nil:
		return errorf("jq failed", "jq %s failed (%s); check it against the JSON, which starts %s", quote(p.program), prose.Start(err.Error(), maxSeen), quote(text))
	case len(p.results) == 0:
		return errorf(causeNoMatch, `jq %s matched nothing, or null; check it against the JSON, which starts %s, or add // "none" if the value may be missing`, quote(p.program), quote(text))
	}
	return nil
}

// name is what a message calls the part.
func (p *part) name() string {
	switch {
	case p.program != "":
		return "the result of jq"
	case p.selector != "":
		return "the selected text"
	}
	return p.source.name()
}

// summary is the start of the part's text, with how many pieces the narrowing picked.
func (p *part) summary(text string) string {
	count := ""
	switch {
	case len(p.results) > 1:
		count = fmt.Sprintf("%d results: ", len(p.results))
	case len(p.nodes) > 1:
		count = fmt.Sprintf("%d elements: ", len(p.nodes))
	case text == "":
		return "(no output)"
	}
	return count + prose.Start(text, maxSeen)
}

// quote returns the start of text in quotation marks, for a message.
func quote(text string) string { return `"` + prose.Start(text, 80) + `"` }
