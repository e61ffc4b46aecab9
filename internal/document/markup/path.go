package markup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"

	"apollobar/internal/plain"
)

// path is an XPath that is only steps. It is followed here, a step at a time, since the library takes
// quadratic time to sort what a union or a position picks, and walks a whole axis to find its first node.
type path struct {
	absolute bool
	steps    []step
}

type step struct {
	nodes *xpath.Expr
	// deep says that nodes are descendants, whose positions count among their own siblings.
	deep       bool
	predicates []predicate
}

// predicate is one of a position, paths that must lead somewhere, a template, and any other expression.
type predicate struct {
	position int
	paths    []path
	other    *xpath.Expr
	// template is an expression in which the position is yet to be written.
	template string
}

var (
	plainStep = plain.Pattern(`^(\.\.?|(?:@|[a-z-]+::)?(?:\*|(?:node|text)\(\)|[A-Za-z_][\w.-]*(?::[\w.-]+)?))(?:\[_+\])*$`)
	bracketed = plain.Pattern(`\[_+\]`)
	// positionTest is the usual way to skip a table's first rows. Other uses of the context are left to the library.
	positionTest = plain.Pattern(`\[\s*position\(\)[\d\s<>=!]+\]`)
	usesContext  = plain.Pattern(`(?:position|last)\s*\(`)
)

// plainPaths returns the paths of which a valid expression is the union, or nil if it is anything else.
func plainPaths(expression string) (paths []path) {
	for _, text := range divide(expression, blanked(expression), "|") {
		text, absolute := strings.CutPrefix(strings.TrimSpace(text), "/")
		p, deep := path{absolute: absolute}, false
		for _, text := range divide(text, blanked(text), "/") {
			if text == "" && !deep {
				deep = true
				continue
			}
			blank := blanked(text)
			parts := plainStep().FindStringSubmatch(blank)
			if parts == nil {
				return nil
			}
			s, nodes := step{}, parts[1]
			if usesContext().MatchString(positionTest().ReplaceAllString(text, "")) {
				nodes, blank = text, ""
			}
			if s.deep = deep && blank != "" && !strings.ContainsAny(nodes[:1], ".@") && !strings.Contains(nodes, "::"); s.deep {
				nodes = "descendant::" + nodes
			} else if deep {
				p.steps = append(p.steps, step{nodes: xpath.MustCompile("descendant-or-self::node()")})
			}
			for _, at := range bracketed().FindAllStringIndex(blank, -1) {
				s.predicates = append(s.predicates, predicateOf(text[at[0]+1:at[1]-1]))
			}
			s.nodes, deep = xpath.MustCompile(nodes), false
			p.steps = append(p.steps, s)
		}
		if deep {
			return nil
		}
		paths = append(paths, p)
	}
	return paths
}

func predicateOf(text string) predicate {
	if position, err := strconv.Atoi(text); err == nil && position > 0 {
		return predicate{position: position}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "position()") {
		return predicate{template: text}
	}
	if paths := plainPaths(text); paths != nil {
		return predicate{paths: paths}
	}
	return predicate{other: xpath.MustCompile(text)}
}

// follow returns where p leads from a place, in no order.
func (p path) follow(from cursor) []place {
	if p.absolute {
		from.MoveToRoot()
	}
	places := []place{from.place}
	for _, s := range p.steps {
		var reached []place
		seen := map[place]bool{}
		for _, from.place = range places {
			s.take(from, func(at place) {
				if !seen[at] {
					seen[at], reached = true, append(reached, at)
				}
			})
		}
		places = reached
	}
	return places
}

// take passes on each place that s leads to from one.
func (s step) take(from cursor, reach func(place)) {
	// among is the nodes within which one of the predicates counts positions.
	type among struct {
		predicate int
		parent    *html.Node
	}
	positions := map[among]int{}
	for nodes, isLast := s.nodes.Select(&from), false; !isLast && nodes.MoveNext(); {
		at, passes := *nodes.Current().(*cursor), true
		for i := 0; passes && i < len(s.predicates); i++ {
			key := among{predicate: i}
			if s.deep {
				key.parent = at.node.Parent
			}
			positions[key]++
			passes = s.predicates[i].holds(at, positions[key])
			isLast = isLast || passes && !s.deep && s.predicates[i].position > 0
		}
		if passes {
			reach(at.place)
		}
	}
}

func (p predicate) holds(at cursor, position int) bool {
	if p.template != "" {
		p.other = xpath.MustCompile(strings.Replace(p.template, "position()", strconv.Itoa(position), 1))
	}
	if p.other == nil {
		return position == p.position || slices.ContainsFunc(p.paths, func(p path) bool { return len(p.follow(at)) > 0 })
	}
	switch result := p.other.Evaluate(at.Copy()).(type) {
	case *xpath.NodeIterator:
		return p.other.Select(at.Copy()).MoveNext()
	case float64:
		return result == float64(position)
	case string:
		return result != ""
	default:
		return result == true
	}
}
