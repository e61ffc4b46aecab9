package question

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/locate"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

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
	case p.question.Is(Items) && !p.old.Listed && (class == causeNoNumber || class == causeNoDate): // the first item that can be judged may be news
		return r, err
	case class != document.NoMatch && class != jqFailed:
	case p.Values != nil && class == document.NoMatch:
		if failed := p.FailedJSON(); failed != nil {
			return Result{}, failed
		}
		return r, nil
	case p.Root != nil && len(p.Nodes) == 0 && (p.containerStands(ctx) || p.noteStands(ctx)):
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
	return !slices.ContainsFunc(whole.Nodes, func(n *html.Node) bool { return holdsItems(n, p.question.readsList()) })
}

func (q Question) readsList() bool { return q.Is(Items) || q.textOf("earlier_than") != "" }

// noteStands knows a page that leaves out its list while that is empty: it says so, and has no other.
func (p *input) noteStands(ctx context.Context) bool {
	isNote := func(n *html.Node) bool {
		return n.FirstChild != nil && n.FirstChild.Type == html.TextNode && !markup.NeverShown(n) && document.SaysNone(n) &&
			!markup.Within(n, markup.Surrounding) && !markup.Within(n, markup.Hidden)
	}
	if !p.question.readsList() || p.Format != document.HTML || markup.First(p.Root, isNote) == nil {
		return false
	}
	list, _ := locate.FindList(ctx, p.Document)
	return list.Count == 0 && ctx.Err() == nil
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
			return document.IsHeading(a) && a.Parent == container || a.DataAtom == atom.Th || a.DataAtom == atom.Script || markup.Hidden(a)
		}):
		case n.Type == html.TextNode:
			size := len(strings.TrimSpace(n.Data))
			if text += size; markup.Within(n, func(a *html.Node) bool { return a.DataAtom == atom.A }) {
				linked += size
			}
		case n.Type == html.ElementNode && n.DataAtom != atom.P && n.FirstChild != nil && followsItsLike(n):
			alike++
		}
		if text > document.MaxNote {
			return true
		}
	}
	return text > 0 && (!mayHaveNote || alike > 0 || 2*linked >= text)
}

func followsItsLike(n *html.Node) bool {
	before := markup.PreviousElement(n)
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
