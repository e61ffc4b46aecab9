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
	isList := p.question.Is(Items) || p.question.textOf("earlier_than") != ""
	for _, outer := range append(outerSteps(p.Key, p.Expression), [2]string{"select", p.was.Container}) {
		whole := &document.Part{Document: p.Document}
		i := slices.IndexFunc(narrowings, func(n *Narrowing) bool { return n.Name == outer[0] })
		if outer[1] == "" || i < 0 || narrowings[i].narrow(ctx, whole, outer[1]) != nil {
			continue
		}
		return !slices.ContainsFunc(whole.Nodes, func(n *html.Node) bool { return holdsItems(n, isList) })
	}
	return false
}

// outerSteps lists what is left of a selector or path without its last step, and then without the one before.
func outerSteps(key, expression string) (outer [][2]string) {
	separators := map[string]string{"select": " >", "xpath": "/"}[key]
	depth, quote := 0, rune(0)
	for i, r := range expression {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && strings.ContainsRune(separators, r):
			if step := strings.TrimRight(expression[:i], separators); !slices.Contains([]string{"html", "body"}, strings.Trim(step, "/")) {
				outer = slices.Insert(outer, 0, [2]string{key, step})
			}
		}
	}
	return outer
}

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
