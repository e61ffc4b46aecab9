package question

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// maxNote is the most text, in bytes, that says that a list has nothing in it.
const maxNote = 300

func nothingYet(old Baseline) Baseline { return old }

// orEmpty turns the error of a part with nothing in it into a clean "not yet", if its conditions can wait for something to come.
func (p *input) orEmpty(ctx context.Context, err error) (Result, error) {
	clauses := p.question.partClauses()
	if slices.ContainsFunc(clauses, func(c clause) bool { return c.ifEmpty == nil }) || p.IsFrame() {
		return Result{}, err
	}
	r := Result{Seen: "nothing", Why: "there is nothing in it yet"}.with(p.old)
	for _, c := range clauses {
		r.Baseline = c.ifEmpty(r.Baseline)
	}
	if p.question.Is(Items) && len(p.question.itemClauses()) > 0 {
		r.Baseline.Items = "" // a slot that comes back is news
	}
	if p.MayNeedBrowser() {
		r.Why += ", unless a script fills it in, which takes render"
	}
	switch class := problem.From(err).Class; {
	case class == exitedOne, class == document.NoText && p.IsBlank():
		return r, nil
	case class != document.NoMatch && class != jqFailed:
	case p.Values != nil && class == document.NoMatch:
		if failed := p.FailedJSON(); failed != nil {
			return Result{}, failed
		}
		return r, nil
	case p.Root != nil && len(p.Nodes) == 0 && p.containerStands(ctx):
		return r, nil
	case p.question.Is(Items) && !p.old.Listed: // whether it is empty or mistyped, whatever it picks later is news
		return r, err
	}
	return Result{}, err
}

// containerStands tells a list that is empty from one that a redesign took away: what held its
// items, by the selector or at the last check, is still there and holds no others.
func (p *input) containerStands(ctx context.Context) bool {
	narrowing, whole := selectNarrowing, &document.Part{Document: p.Document}
	if p.Key == "xpath" {
		narrowing = xpathNarrowing
	}
	found := false
	for inner, outer := p.Expression, outerStep(p.Key, p.Expression); !found && outer != "" && outer != inner; inner, outer = outer, outerStep(p.Key, outer) {
		found = narrowing.narrow(ctx, whole, outer) == nil && whole.Nodes[0].DataAtom != atom.Body && whole.Nodes[0].DataAtom != atom.Html
	}
	if !found && (p.was.Container == "" || selectNarrowing.narrow(ctx, whole, p.was.Container) != nil) {
		return false
	}
	isList := p.question.Is(Items) || p.question.textOf("earlier_than") != ""
	return !slices.ContainsFunc(whole.Nodes, func(n *html.Node) bool { return holdsItems(n, isList) })
}

// outerStep is a selector or a path without its last step, or "".
func outerStep(key, expression string) string {
	if key == "select" {
		return markup.ContainerOf(expression)
	}
	return lastStep().ReplaceAllString(expression, "")
}

var lastStep = plain.Pattern(`/*[^/\[\]]*(?:\[[^\[\]]*\])*$`)

// holdsItems is false for a container with nothing under its headings or, around a list, with only a note that says so.
func holdsItems(container *html.Node, mayHaveNote bool) bool {
	text, linked, alike := 0, 0, 0
	for n := range container.Descendants() {
		switch {
		case markup.Within(n, func(a *html.Node) bool {
			return isHeading(a) && a.Parent == container || a.DataAtom == atom.Th || a.DataAtom == atom.Script || markup.Hidden(a)
		}):
		case n.Type == html.TextNode:
			size := len(strings.TrimSpace(n.Data))
			if text += size; markup.Within(n, func(a *html.Node) bool { return a.DataAtom == atom.A }) {
				linked += size
			}
		case n.Type == html.ElementNode && n.DataAtom != atom.P && n.FirstChild != nil && followsItsLike(n):
			alike++
		}
		if text > maxNote {
			return true
		}
	}
	return text > 0 && (!mayHaveNote || alike > 0 || 2*linked >= text)
}

func isHeading(n *html.Node) bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && '1' <= n.Data[1] && n.Data[1] <= '6'
}

func followsItsLike(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	return before != nil && before.Data == n.Data && markup.Attr(before, "class") == markup.Attr(n, "class")
}

var plainName = plain.Pattern(`^[A-Za-z][\w-]{0,40}$`)

// containerOf is a selector for what holds the selected items, or "" if nothing near them has a name.
func (p *input) containerOf() string {
	if !p.IsSelected() || p.Format != document.HTML {
		return ""
	}
	for n, up := p.Nodes[0].Parent, 0; n != nil && n.DataAtom != atom.Body && up < 2; n, up = n.Parent, up+1 {
		class, _, _ := strings.Cut(strings.TrimSpace(markup.Attr(n, "class")), " ")
		if id := markup.Attr(n, "id"); plainName().MatchString(id) {
			return "#" + id
		} else if plainName().MatchString(class) {
			return n.Data + "." + class
		}
	}
	return ""
}
