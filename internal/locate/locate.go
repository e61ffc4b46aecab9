package locate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

const (
	// maxScopes is how many of the pieces around one may serve to mark it.
	maxScopes = 5
	maxLabel  = 80
	// maxSiblings bounds a path whose cost is the square of their number.
	maxSiblings = 400
)

// locate tries each way to mark p, and returns the first that picks it and nothing else.
func (p *Piece) locate(ctx context.Context, root *html.Node, items bool) (Part, error) {
	letters := func(nodes []*html.Node) string {
		return strings.Join(strings.Fields(prose.Seamless(markup.Text(nodes...))), "")
	}
	for _, part := range slices.Concat(p.selectors(), p.paths(p.underHeading(ctx, root)), p.lastResorts()) {
		switch nodes := part.find(ctx, root); {
		case ctx.Err() != nil:
			return Part{}, ctx.Err()
		case len(nodes) == 0:
		case p.nodes == nil && nodes[0] == p.extent()[0] && letters(nodes) == letters(p.extent()):
			return part, nil
		case len(nodes) > 1 || !slices.Contains(p.nodes, nodes[0]):
		case items:
			return part.down(nodes[0], p.row()), nil
		default:
			return part, nil
		}
	}
	return Part{}, errNoHold
}

// find returns nothing for what cannot be compiled.
func (part Part) find(ctx context.Context, root *html.Node) (nodes []*html.Node) {
	if part.Key == "xpath" {
		nodes, _ = markup.XPath(ctx, root, part.Value)
	} else if selector, err := cascadia.ParseGroup(part.Value); err == nil {
		nodes, _ = markup.Select(ctx, root, selector)
	}
	return nodes
}

// down extends the part that picks list to all such as row within it.
func (part Part) down(list, row *html.Node) Part {
	step, steps := " > ", ""
	if part.Key == "xpath" {
		step = "/"
	}
	for n := row; n != list; n = n.Parent {
		steps = step + n.Data + steps
	}
	return Part{Key: part.Key, Value: part.Value + steps}
}

func (p *Piece) names() (names []name) {
	for _, n := range p.nodes {
		names = append(names, namesOf(n)...)
	}
	return names
}

// scopes returns the pieces around p, the nearest first.
func (p *Piece) scopes() (scopes []*Piece) {
	for around := p.parent; around != nil && len(scopes) < maxScopes; around = around.parent {
		if around.nodes != nil {
			scopes = append(scopes, around)
		}
	}
	return scopes
}

// selectors mark p by its names. Any but an id is first tried within a named piece, where fewer newcomers can share it.
func (p *Piece) selectors() []Part {
	var ids, scoped, alone []Part
	for _, own := range p.names() {
		if own.isID() {
			ids = append(ids, Part{Key: "select", Value: own.css})
			continue
		}
		for _, scope := range p.scopes() {
			for _, around := range scope.names() {
				scoped = append(scoped, Part{Key: "select", Value: around.css + " " + own.css})
			}
		}
		alone = append(alone, Part{Key: "select", Value: own.css})
	}
	return slices.Concat(ids, scoped, alone)
}

// lastResorts mark p by any name that is no state, alone or within a named piece.
func (p *Piece) lastResorts() (parts []Part) {
	const most = 4
	scopes := []string{""}
	for _, scope := range p.scopes() {
		for _, around := range scope.names() {
			scopes = append(scopes, around.css+" ")
		}
	}
	for _, n := range p.nodes {
		names := otherNamesOf(n)
		for _, own := range names[:min(len(names), most)] {
			for _, scope := range scopes[:min(len(scopes), most)] {
				parts = append(parts, Part{Key: "select", Value: scope + n.Data + own})
			}
		}
	}
	return parts
}

// paths mark p by words nearby. Those that rest on more than its tag come first.
func (p *Piece) paths(underHeading []string) []Part {
	if p.nodes == nil {
		return inXPath(p.asSection())
	}
	labelled, tag := p.byLabel(), p.tag()
	var named []string
	bare := underHeading
	for _, own := range p.names() {
		named = append(named, "//*["+own.test+"]")
	}
	if label := p.labelBefore(); label != nil {
		for _, own := range p.names() {
			labelled = append(labelled, label.path()+"/following::*["+own.test+"][1]")
		}
		bare = append(bare, label.path()+"/following-sibling::"+tag+"[1]")
	}
	paths := slices.Clone(labelled)
	for _, scope := range p.scopes() {
		around := scope.byLabel()
		for _, own := range scope.names() {
			around = append(around, "//*["+own.test+"]")
		}
		for _, start := range around {
			for _, step := range slices.Concat(named, labelled) {
				paths = append(paths, start+step)
			}
			bare = append(bare, start+"//"+tag)
		}
	}
	if opening := openingOf(p.words()); opening != "" {
		bare = append(bare, "//"+tag+"["+startsWith(opening)+"]")
	}
	return inXPath(append(paths, bare...))
}

// underHeading marks p by its words, so that nothing put before it is taken for it. Once those have gone, which
// is often the news, it is what stands in their place or, if others have come or gone too, all of its kind there.
func (p *Piece) underHeading(ctx context.Context, root *html.Node) []string {
	head := p.labelBefore()
	if p.nodes == nil || head == nil || head.rank == 0 || head.parent != p.parent || len(p.parent.Children) > maxSiblings || p.isList() {
		return nil
	}
	after, under := "following-sibling::"+p.tag(), fmt.Sprintf("[preceding-sibling::%s[1][%s]]", head.tag(), head.test())
	others := Part{Key: "xpath", Value: head.path() + "/" + after + under}.find(ctx, root)
	place, test := slices.Index(others, p.nodes[0]), p.test()
	if opening := openingOf(p.words()); opening != "" {
		test = startsWith(opening)
	} else if place != 0 || test == "" {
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

func inXPath(paths []string) (parts []Part) {
	for _, path := range paths {
		parts = append(parts, Part{Key: "xpath", Value: path})
	}
	return parts
}

// byLabel marks p by a label of its own: its heading, its row and column, or the words before its value.
func (p *Piece) byLabel() []string {
	parts, tag := p.parts(), p.tag()
	if len(parts) == 0 && p.Look != "cell" {
		return nil
	}
	var label *Piece
	switch {
	case p.Look == "cell" && p.parent.Look == "row":
		return p.byRowAndColumn()
	case p.Look == "row":
		label = p.rowLabel()
	case p.Look == "table" && parts[0].Look == "row":
		label = parts[0].rowLabel()
	case p.Look == "list", parts[0].nodes == nil: // its first words are an item's, which may leave
	case len(parts) > 1 && (parts[0].isLabel() || parts[0].Number > 0 && p.isItem()):
		label = parts[0]
	case parts[0].Number == 0:
		if words := p.leadingWords(); words != "" && len(words) <= maxLabel {
			return []string{"//" + tag + "[" + startsWith(words) + "]"}
		}
	}
	if label == nil || label.test() == "" {
		return nil
	}
	return []string{label.path() + "/ancestor::" + tag + "[1]"}
}

// leadingWords are the label in p's own text. They keep the mark or space that ends it, so that size 42 is not also 42.5.
func (p *Piece) leadingWords() string {
	parts, marks := p.parts(), []string{": "}
	if p.Look == "item" {
		marks = append(marks, " – ", " — ", " - ")
	}
	text := parts[0].Text
	for _, mark := range marks {
		if words, _, found := strings.Cut(text, mark); found {
			return prose.SingleSpaced(words + mark)
		}
	}
	switch {
	case p.Look != "item" || len(parts) == 1:
		return ""
	case strings.HasSuffix(text, " "):
		return prose.SingleSpaced(text) + " "
	}
	return prose.SingleSpaced(text)
}

func (p *Piece) byRowAndColumn() []string {
	row, label := p.parent, p.parent.rowLabel()
	if label == p || label.test() == "" || row.parent == nil {
		return nil
	}
	rows := slices.DeleteFunc(row.parent.parts(), func(r *Piece) bool { return r.Look != "row" })
	heads, column := rows[0].parts(), slices.Index(row.parts(), p)
	if rows[0] == row || column >= len(heads) || heads[column].tag() != "th" || heads[column].test() == "" {
		return []string{label.path() + "/following-sibling::" + p.tag() + "[1]"}
	}
	return []string{fmt.Sprintf("%s/following-sibling::*[count(preceding-sibling::*)=count(ancestor::table[1]%s/preceding-sibling::*)]", label.path(), heads[column].path())}
}

// rowLabel is a row's first cell, unless that only counts the rows.
func (p *Piece) rowLabel() *Piece {
	cells := p.parts()
	if number, err := strconv.Atoi(strings.Trim(cells[0].words(), "#.")); err == nil && len(cells) > 1 && p.parent != nil {
		if i := slices.Index(p.parent.parts(), p); number == i || number == i+1 {
			return cells[1]
		}
	}
	return cells[0]
}

func (p *Piece) isLabel() bool {
	return p.Number > 0 && p.nodes != nil &&
		(p.rank > 0 || slices.Contains([]string{"dt", "th", "caption", "legend", "label", "summary"}, p.tag()) || strings.HasSuffix(p.words(), ":"))
}

// labelBefore is the nearest label before p, beside it or beside a piece around it.
func (p *Piece) labelBefore() *Piece {
	for ; p.parent != nil; p = p.parent {
		for _, before := range slices.Backward(p.parent.Children[:slices.Index(p.parent.Children, p)]) {
			if before.isLabel() && before.test() != "" {
				return before
			}
		}
	}
	return nil
}

// asSection marks a heading and all that follows it, up to the next of its rank or a footer.
func (p *Piece) asSection() []string {
	head := p.Children[0]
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

func (p *Piece) tag() string {
	for _, n := range p.nodes {
		if n.Type == html.ElementNode {
			return n.Data
		}
	}
	return "*"
}

// words are the start of p's text as XPath sees it.
func (p *Piece) words() string { return prose.SingleSpaced(markup.Content(p.extent()[0], 40*maxLabel)) }

func (p *Piece) path() string { return "//" + p.tag() + "[" + p.test() + "]" }

// test knows a label by its id or its words, less any count in brackets. It is empty if those will not do.
func (p *Piece) test() string {
	if p.Number == 0 || p.nodes == nil {
		return ""
	}
	if names := namesOf(p.nodes[0]); len(names) > 0 && names[0].isID() {
		return names[0].test
	}
	if p.Look == "header" {
		if heading := p.parts()[0]; heading.test() != "" {
			return heading.tag() + "[" + heading.test() + "]"
		}
	}
	switch words, _, hasMore := strings.Cut(p.words(), " ("); {
	case words == "" || len(words) > maxLabel:
		return ""
	case hasMore:
		return startsWith(words + " (")
	default:
		return "normalize-space()=" + literal(words)
	}
}

// openingOf returns the first few words before any number, if the text goes on after them.
func openingOf(text string) string {
	const most = 4
	words := strings.Fields(text)
	end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	if end < 0 || end > most {
		end = most
	}
	if end >= len(words) {
		return ""
	}
	return strings.Join(words[:end], " ")
}

func startsWith(words string) string { return "starts-with(normalize-space()," + literal(words) + ")" }

// literal quotes text for XPath, which has no escapes.
func literal(text string) string {
	switch {
	case !strings.Contains(text, "'"):
		return "'" + text + "'"
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return "concat('" + strings.ReplaceAll(text, "'", `',"'",'`) + "')"
}
