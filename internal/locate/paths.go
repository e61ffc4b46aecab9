package locate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

const (
	maxLabel = 80
	// maxSiblings bounds a path whose cost is the square of their number.
	maxSiblings = 400
)

var (
	beforeNote   = plain.Pattern(`^(.+?)( [–—-] | \()`)
	openingWords = plain.Pattern(`^((?:[^ \d]+ ){4})|^((?:[^ \d]+ )*)[^ ]*\d`)
)

// named returns the steps that find b by a sure name.
func (b *Box) named() (steps []string) {
	for _, n := range b.nodes {
		for _, own := range namesOf(n, which|what) {
			steps = append(steps, "*["+own.test+"]")
		}
	}
	return steps
}

// paths mark b in XPath, by words nearby. Those that rest on more than its tag come first.
func (b *Box) paths(ctx context.Context, root *html.Node) []string {
	if b.nodes == nil {
		return b.asSection()
	}
	labelled, bare, tag := b.byLabel(), b.underHeading(ctx, root), b.tag()
	if label := b.labelBefore(); label != nil {
		labelled = append(labelled, between(label.path()+"/following::", b.named(), "[1]")...)
		bare = append(bare, label.path()+"/following-sibling::"+tag+"[1]")
	}
	paths, within := labelled, append(between("//", b.named(), ""), labelled...)
	for scope, scopes := b.parent, 0; scope != nil && scopes < maxScopes; scope = scope.parent {
		if scope.nodes != nil {
			scopes++
			for _, start := range append(scope.byLabel(), between("//", scope.named(), "")...) {
				paths, bare = append(paths, between(start, within, "")...), append(bare, start+"//"+tag)
			}
		}
	}
	if opening := b.opening(); opening != "" {
		bare = append(bare, "//"+tag+"["+startsWith(opening)+"]")
	}
	return append(paths, bare...)
}

func between(before string, steps []string, after string) (paths []string) {
	for _, step := range steps {
		paths = append(paths, before+step+after)
	}
	return paths
}

// underHeading marks b by its words, so that nothing put before it is taken for it. Once those have gone, which
// is often the news, it is what stands in their place or, if others have come or gone too, all of its kind there.
func (b *Box) underHeading(ctx context.Context, root *html.Node) []string {
	head := b.labelBefore()
	if b.nodes == nil || head == nil || head.rank == 0 || head.parent != b.parent || len(b.parent.Children) > maxSiblings || b.isList() {
		return nil
	}
	after, under := "following-sibling::"+b.tag(), fmt.Sprintf("[preceding-sibling::%s[1][%s]]", head.tag(), head.test())
	others, _ := markup.XPath(ctx, root, head.path()+"/"+after+under)
	place, test := slices.Index(others, b.nodes[0]), b.test()
	if opening := b.opening(); opening != "" {
		test = startsWith(opening)
	} else if test == "" {
		return nil
	}
	same := after + "[" + test + "]" + under
	gone, count := head.path()+"[not("+same+")]", "count("+after+under+")"
	return []string{strings.Join([]string{
		head.path() + "/" + same,
		fmt.Sprintf("%s[%s=%d]/%s[%d]", gone, count, len(others), after, place+1),
		fmt.Sprintf("%s[%s!=%d]/%s%s", gone, count, len(others), after, under),
	}, " | ")}
}

// byLabel marks b by a label of its own: its heading, its row and column, or the words before its value.
func (b *Box) byLabel() []string {
	parts, tag := b.parts(), b.tag()
	var label *Box
	switch {
	case b.Look == "cell" && b.parent.Look == "row":
		return b.byRowAndColumn()
	case len(parts) == 0, b.Look == "list", parts[0].nodes == nil: // its first words are an item's, which may leave
	case b.Look == "row":
		label = b.rowLabel()
	case b.Look == "table" && parts[0].Look == "row":
		label = parts[0].rowLabel()
	case len(parts) > 1 && (parts[0].isLabel() || parts[0].Number > 0 && b.isItem()):
		label = parts[0]
	case parts[0].Number == 0:
		return between("//"+tag+"[", b.leadingWords(), "]")
	}
	if label == nil || label.test() == "" {
		return nil
	}
	return []string{label.path() + "/ancestor::" + tag + "[1]"}
}

// leadingWords returns tests for the label in b's own text. Size 42 is not also 42.5, and is still 42 when "- Sold out" has gone.
func (b *Box) leadingWords() (tests []string) {
	parts := b.parts()
	text := prose.SingleSpaced(parts[0].Text)
	label, _, hasColon := strings.Cut(strings.TrimSuffix(prose.SingleSpaced(parts[0].Text+"."), "."), ": ")
	if b.tag() == "option" {
		text += " - " // one that has no note may get one
	}
	switch noted := beforeNote().FindStringSubmatch(text); {
	case hasColon && len(label) <= maxLabel:
		return []string{startsWith(label + ":")}
	case !b.isItem():
	case noted != nil && len(noted[1]) <= maxLabel:
		for _, end := range []string{" ", noted[2]} {
			tests = append(tests, "starts-with(concat(normalize-space(),"+literal(end)+"),"+literal(noted[1]+end)+")")
		}
	case len(text) <= maxLabel && len(parts) > 1:
		return []string{"text()[normalize-space()=" + literal(text) + "]"}
	}
	return tests
}

func (b *Box) byRowAndColumn() []string {
	row, label := b.parent, b.parent.rowLabel()
	if label == b || label.test() == "" || row.parent == nil {
		return nil
	}
	rows := slices.DeleteFunc(row.parent.parts(), func(r *Box) bool { return r.Look != "row" })
	heads, column := rows[0].parts(), slices.Index(row.parts(), b)
	if rows[0] == row || column >= len(heads) || heads[column].tag() != "th" || heads[column].test() == "" {
		return []string{label.path() + "/following-sibling::" + b.tag() + "[1]"}
	}
	return []string{fmt.Sprintf("%s/following-sibling::*[count(preceding-sibling::*)=count(ancestor::table[1]%s/preceding-sibling::*)]", label.path(), heads[column].path())}
}

// rowLabel is a row's first cell, unless that only counts the rows.
func (b *Box) rowLabel() *Box {
	cells := b.parts()
	if number, err := strconv.Atoi(strings.Trim(cells[0].words(), "#.")); err == nil && len(cells) > 1 && b.parent != nil {
		if i := slices.Index(b.parent.parts(), b); number == i || number == i+1 {
			return cells[1]
		}
	}
	return cells[0]
}

func (b *Box) isLabel() bool {
	return b.Number > 0 && b.nodes != nil &&
		(b.rank > 0 || slices.Contains([]string{"dt", "th", "caption", "legend", "label", "summary"}, b.tag()) || strings.HasSuffix(b.words(), ":"))
}

// labelBefore is the nearest label before b, beside it or beside a box around it.
func (b *Box) labelBefore() *Box {
	for ; b.parent != nil; b = b.parent {
		for _, before := range slices.Backward(b.parent.Children[:slices.Index(b.parent.Children, b)]) {
			if before.isLabel() && before.test() != "" {
				return before
			}
		}
	}
	return nil
}

// asSection marks a heading and all that follows it, up to the next of its rank or a footer.
func (b *Box) asSection() []string {
	head := b.Children[0]
	if head.test() == "" {
		return nil
	}
	stops := []string{"self::footer"}
	for rank := range head.rank {
		stops = append(stops, fmt.Sprintf("self::h%d", rank+1))
	}
	if head.tag() != fmt.Sprint("h", head.rank) {
		stops = append(stops, fmt.Sprint(".//h", head.rank))
	}
	return []string{fmt.Sprintf("%[1]s | %[1]s/following-sibling::node()[not(%[2]s or self::script or self::style or self::noscript)][preceding-sibling::*[%[2]s][1][%[3]s]]",
		head.path(), strings.Join(stops, " or "), head.test())}
}

func (b *Box) tag() string {
	for _, n := range b.nodes {
		if n.Type == html.ElementNode {
			return n.Data
		}
	}
	return "*"
}

// words are the start of b's text as XPath sees it.
func (b *Box) words() string { return prose.SingleSpaced(markup.Content(b.extent()[0], 40*maxLabel)) }

func (b *Box) path() string { return "//" + b.tag() + "[" + b.test() + "]" }

// test knows a label by its id or its words, less any count in brackets. It is empty if those will not do.
func (b *Box) test() string {
	if b.Number == 0 || b.nodes == nil {
		return ""
	}
	if names := namesOf(b.nodes[0], which|what); len(names) > 0 && names[0].isID() {
		return names[0].test
	}
	if b.Look == "header" && b.Children[0].test() != "" {
		return strings.TrimPrefix(b.Children[0].path(), "//")
	}
	switch words, _, hasMore := strings.Cut(b.words(), " ("); {
	case words == "" || len(words) > maxLabel:
		return ""
	case hasMore:
		return startsWith(words + " (")
	default:
		return "normalize-space()=" + literal(words)
	}
}

// opening returns b's first four words, or those before any number, if its text goes on after them.
func (b *Box) opening() string {
	return strings.TrimSpace(openingWords().ReplaceAllString(openingWords().FindString(b.words()), "$1$2"))
}

func startsWith(words string) string { return "starts-with(normalize-space()," + literal(words) + ")" }

// literal quotes text for XPath, which has no escapes.
func literal(text string) string {
	if !strings.Contains(text, "'") {
		return "'" + text + "'"
	}
	return "concat('" + strings.ReplaceAll(text, "'", `',"'",'`) + "')"
}
