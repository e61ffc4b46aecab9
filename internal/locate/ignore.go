package locate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

// Place is a way to leave one place out of a page.
type Place struct {
	// Key is "ignore", whose Value is a selector, or "ignore_lines", whose Value is a regular expression.
	Key, Value string
	// Hides has every line that it leaves out of the page as it is now.
	Hides []string
}

// Ignore returns the places of some lines of a part's text, each by its element or its label and never by its shape
// alone. The lines may have moved on since they were seen: seen, which may be empty, is all of the text as it was then.
func Ignore(ctx context.Context, p *document.Part, seen string, lines []string) ([]Place, error) {
	text, err := p.Text()
	if err != nil {
		return nil, err
	}
	var places []Place
	before, now := linesOf(seen), linesOf(text)
	for _, asked := range linesOf(strings.Join(lines, "\n")) {
		line, found := follow(asked, before, now)
		if !found {
			return nil, problem.Errorf("no such line", "%s is not a line of %s now, or only a part of one; leave that part out with {ignore}", document.Quote(asked), p.Name())
		}
		if slices.ContainsFunc(places, func(known Place) bool { return slices.Contains(known.Hides, line) }) {
			continue
		}
		place := placeOf(ctx, p, line, now)
		if place.Value == "" {
			return nil, cmp.Or(ctx.Err(), error(problem.Errorf("no hold", "nothing lasting tells %s from other lines like it; read a narrower part with {select}", document.Quote(line))))
		}
		places = append(places, place)
	}
	return places, nil
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(prose.Seamless(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, strings.Clone(line))
		}
	}
	return lines
}

// follow returns what a line of before has become in now.
func follow(line string, before, now []string) (string, bool) {
	if slices.Contains(now, line) {
		return line, true
	}
	if at := slices.Index(before, line); at >= 0 && len(before) == len(now) && !slices.Contains(before, now[at]) {
		return now[at], true
	}
	for _, pattern := range patternsFor(line, true) {
		was, is := matching(pattern, before), matching(pattern, now)
		if at := slices.Index(was, line); at >= 0 && len(was) == len(is) {
			return is[at], true
		} else if len(is) == 1 && len(was) == 0 && shapeOf(line).hasLabel {
			return is[0], true
		}
	}
	return "", false
}

// patternsFor returns regular expressions for a line whatever its value. Unless bare ones are wanted too, each has its label.
func patternsFor(line string, bare bool) (patterns []string) {
	s := shapeOf(line)
	if s.hasFigures && (s.hasLabel || bare) {
		patterns = append(patterns, "^"+strings.ReplaceAll(s.pattern, `[\s\pZ]*`, " ")+"$")
	}
	if label := beforeColon().FindString(line); label != "" && !strings.HasPrefix(line[len(label):], "//") {
		patterns = slices.Insert(patterns, 0, "^"+regexp.QuoteMeta(label))
	}
	return patterns
}

// matching returns the lines that ignore_lines would leave out.
func matching(pattern string, lines []string) []string {
	compiled, err := regexp.Compile("(?i)" + pattern)
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return err != nil || !compiled.MatchString(line) })
}

// placeOf prefers a label that only this line has, then its element, and then a label that others have too.
func placeOf(ctx context.Context, p *document.Part, line string, all []string) Place {
	var shared Place
	for _, pattern := range patternsFor(line, false) {
		if shared = (Place{Key: "ignore_lines", Value: pattern, Hides: matching(pattern, all)}); len(shared.Hides) == 1 {
			return shared
		}
	}
	elements := elementsShowing(line, p.Nodes)
	if len(elements) == 0 || !markup.Holds(elements[0], elements[len(elements)-1]) {
		return shared // the same words in two places
	}
	t := Target{Root: p.Root, Elements: elements, Fits: func(matches []*html.Node) bool {
		return len(matches) == 1 && slices.Contains(elements, matches[0])
	}}
	// What only its neighbours mark must also keep its shape, so that news which is put there is not hidden.
	guard := ""
	if s := shapeOf(line); s.hasFigures {
		guard = `:matches(^[\s\pZ]*` + s.pattern + `[\s\pZ]*$)`
	}
	selector, matches := t.first(ctx, t.byName(which|what|perhapsWhat), between("", byNeighbours(t, guard != ""), guard), between("", t.byName(looks), guard))
	if selector == "" {
		return shared
	}
	return Place{Key: "ignore", Value: selector, Hides: linesOf(markup.Text(matches...))}
}

// elementsShowing returns the elements inside the nodes whose whole text is the line, in the page's order.
func elementsShowing(line string, nodes []*html.Node) (elements []*html.Node) {
	for _, top := range nodes {
		for n := range top.Descendants() {
			if n.Type != html.ElementNode || markup.NeverShown(n) {
				continue
			}
			if text, short := markup.ShortText(n, 4*len(line)); short && prose.Seamless(text) == line {
				elements = append(elements, n)
			}
		}
	}
	return elements
}

// byNeighbours marks the outermost of t's elements by the words just before it, or by a small element
// around it. One whose shape is guarded may also be the first or last of a large one.
func byNeighbours(t Target, guarded bool) (selectors []string) {
	const small = 300
	n := t.Elements[0]
	t.Elements = t.Elements[:1]
	if before := elementBeside(n, previous); before != nil && containing(before) != "" && (guarded || !markup.IsHeading(before)) {
		selectors = append(selectors, before.Data+containing(before)+" + "+n.Data)
	}
	paths := slices.DeleteFunc(t.byPath(), func(path string) bool { return strings.Contains(path, "~") || strings.Contains(path, ":not(") })
	if _, short := markup.ShortText(n.Parent, small); short && n.Parent.Data != "body" && n.Parent.Data != "main" && markup.First(n.Parent, isTitle) == nil {
		selectors = append(selectors, paths...)
	} else if !guarded {
		return selectors
	}
	return slices.Concat(selectors, between("", paths, ":last-child"), between("", paths, ":first-child"))
}
