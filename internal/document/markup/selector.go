package markup

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/internal/plain"
)

// CompileSelector returns a matcher for one search of one tree, which matches nothing once ctx is done.
//
// The library cannot be stopped within one match, and takes exponential time over a chain such
// as "p div div div". So it gets only the tests of one element, and what joins them is done here.
func CompileSelector(ctx context.Context, selector string) (cascadia.Matcher, error) {
	whole, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, err
	}
	c := compiler{ctx: ctx}
	if m := c.group(selector); !c.failed && !indivisible().MatchString(selector) {
		return m, nil
	}
	return whole, nil
}

// ContainerOf returns all of a selector before its last combinator, or "" if it has none.
func ContainerOf(selector string) string {
	var containers []string
	for _, one := range divide(selector, blankedCSS(selector), ",") {
		if container, _, _ := cutLast(one); container != "" {
			containers = append(containers, container)
		}
	}
	return strings.Join(containers, ", ")
}

var (
	lastCombinator = plain.Pattern(`(\s*[>+~]\s*|\s+)[^\s>+~]*$`)
	// A comment, or a quotation mark in a regular expression, would mislead blanked.
	indivisible    = plain.Pattern(`(?i)/\*|(?::matches(?:own)?\(|#=)(?:[^()]|\([^()]*\))*["']`)
	nestedSelector = plain.Pattern(`(?i):(not|has|haschild)\((_*)\)`)
)

func cutLast(selector string) (before, combinator, last string) {
	selector = strings.TrimSpace(selector)
	at := lastCombinator().FindStringSubmatchIndex(blankedCSS(selector))
	if at == nil {
		return "", "", selector
	}
	return selector[:at[2]], strings.TrimSpace(selector[at[2]:at[3]]), selector[at[3]:]
}

type matcher func(*html.Node) bool

func (m matcher) Match(n *html.Node) bool { return m(n) }

type compiler struct {
	ctx    context.Context
	failed bool
}

func (c *compiler) group(selectors string) matcher {
	var choices []matcher
	for _, selector := range divide(selectors, blankedCSS(selectors), ",") {
		choices = append(choices, c.chain(selector))
	}
	return func(n *html.Node) bool { return slices.ContainsFunc(choices, func(m matcher) bool { return m(n) }) }
}

func (c *compiler) chain(selector string) matcher {
	before, combinator, last := cutLast(selector)
	own := c.compound(last)
	if before == "" {
		return own
	}
	step := parent
	if combinator == "+" || combinator == "~" {
		step = PreviousElement
	}
	other := c.chain(before)
	// The answer is kept, since all of an element's children, or all that follow it, ask the same.
	known := map[*html.Node]bool{}
	return func(n *html.Node) bool {
		if !own(n) {
			return false
		}
		start, found := step(n), false
		for at := start; at != nil && !found && c.ctx.Err() == nil; at = step(at) {
			if answer, isKnown := known[at]; isKnown {
				found = answer
				break
			}
			if found = other(at); combinator == ">" || combinator == "+" {
				break
			}
		}
		known[start] = found
		return found
	}
}

// compound matches one element.
func (c *compiler) compound(selector string) matcher {
	if at := nestedSelector().FindStringSubmatchIndex(blankedCSS(selector)); at != nil {
		rest, inner := c.compound(selector[:at[0]]+selector[at[1]:]), c.group(selector[at[4]:at[5]])
		switch strings.ToLower(selector[at[2]:at[3]]) {
		case "not":
			return func(n *html.Node) bool { return rest(n) && !inner(n) }
		case "has":
			return func(n *html.Node) bool { return rest(n) && c.hasAny(n.Descendants(), inner) }
		}
		return func(n *html.Node) bool { return rest(n) && c.hasAny(n.ChildNodes(), inner) }
	}
	simple, err := cascadia.Parse(cmp.Or(selector, "*"))
	c.failed = c.failed || err != nil
	return func(n *html.Node) bool { return n.Type == html.ElementNode && c.ctx.Err() == nil && simple.Match(n) }
}

func (c *compiler) hasAny(nodes iter.Seq[*html.Node], m matcher) bool {
	for n := range nodes {
		if found := m(n); found || c.ctx.Err() != nil {
			return found
		}
	}
	return false
}

func parent(n *html.Node) *html.Node { return n.Parent }
