package markup

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/quickhtml"
)

// layout is how an element sits among its neighbours.
type layout int

const (
	inline     layout = iota // touches them, unless a style sheet says otherwise
	formatting               // changes only the look of the letters
	cell                     // stands apart, on the same line
	block                    // has lines of its own
	unseen                   // is not shown
)

func layoutOf(n *html.Node) layout {
	if n.Namespace == xmlSpace {
		return block
	}
	switch n.DataAtom {
	case atom.B, atom.I, atom.Em, atom.Strong, atom.U, atom.Mark, atom.Font, atom.Wbr:
		return formatting
	case atom.Td, atom.Th, atom.Button, atom.Input, atom.Svg:
		return cell
	case atom.Br, atom.Tr, atom.Caption, atom.Legend, atom.Option, atom.Optgroup, atom.Select, atom.Textarea,
		atom.Li, atom.Dd, atom.Dt, atom.Hr, atom.Table, atom.Form, atom.Body:
		return block
	case atom.Template:
		if Attr(n, "shadowrootmode") != "" {
			return inline
		}
		return unseen
	case atom.Head, atom.Title, atom.Meta, atom.Link, atom.Script, atom.Style, atom.Noscript, atom.Noembed, atom.Noframes,
		atom.Iframe, atom.Audio, atom.Video, atom.Canvas, atom.Datalist, atom.Rp, atom.Rt, atom.Desc:
		return unseen
	}
	if quickhtml.IsBlock(n.DataAtom) {
		return block
	}
	return inline
}

// Hidden reports whether n's own markup hides it.
func Hidden(n *html.Node) bool {
	switch {
	case n.Namespace == xmlSpace:
		return false
	case n.DataAtom == atom.Html, n.DataAtom == atom.Body:
		// A page hides itself only until its script has run.
		return false
	case n.DataAtom == atom.Dialog:
		if _, open := LookupAttr(n, "open"); !open {
			return true
		}
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			// React streams the late parts of a page as hidden elements named S:0, S:1 and so on.
			if !strings.EqualFold(a.Val, "until-found") && !strings.HasPrefix(Attr(n, "id"), "S:") {
				return true
			}
		case "popover":
			return true
		case "style":
			if Property(a.Val, "display") == "none" || Property(a.Val, "visibility") == "hidden" {
				return true
			}
		case "class":
			if hiddenByClass(a.Val) {
				return true
			}
		}
	}
	return false
}

// hiddenByClass knows the classes of the common CSS frameworks, where a second
// class such as md:block, d-md-block or show-for-large shows the element on a wide screen.
func hiddenByClass(classes string) bool {
	if !strings.Contains(classes, "hid") && !strings.Contains(classes, "none") && !strings.Contains(classes, "invisible") {
		return false // far quicker than cutting them up
	}
	hidden := false
	for class := range strings.FieldsSeq(classes) {
		switch {
		case slices.Contains([]string{"hidden", "hide", "d-none", "is-hidden", "u-hidden", "ng-hide", "w-condition-invisible"}, class):
			hidden = true
		case strings.HasPrefix(class, "show-"), strings.HasSuffix(class, "-show"):
			return false
		case strings.HasPrefix(class, "d-"), strings.Contains(class, ":"):
			display := strings.Trim(class[strings.LastIndexAny(class, ":-")+1:], "!")
			if slices.Contains([]string{"block", "flex", "grid", "inline", "table", "cell", "row", "contents"}, display) {
				return false
			}
		}
	}
	return hidden
}

// Property returns the value that an inline style gives a property, in lower case.
func Property(style, name string) string {
	value := ""
	for declaration := range strings.SplitSeq(style, ";") {
		if key, rest, _ := strings.Cut(declaration, ":"); strings.EqualFold(strings.TrimSpace(key), name) {
			rest, _, _ = strings.Cut(rest, "!")
			value = strings.ToLower(strings.TrimSpace(rest))
		}
	}
	return value
}

// struck reports whether n is shown crossed out, as an old price is.
func struck(n *html.Node) bool {
	if n.DataAtom == atom.S || n.DataAtom == atom.Del || n.DataAtom == atom.Strike {
		return true
	}
	return strings.Contains(strings.ToLower(Attr(n, "style")), "line-through") || Attr(n, "data-a-strike") == "true" ||
		slices.ContainsFunc(strings.Fields(Attr(n, "class")), isStruckClass)
}

var struckClass = sync.OnceValue(func() (p struct{ name, state *regexp.Regexp }) {
	const old = `(?:old|was|compare|compare[-_]?at|strike|crossed)`
	p.name = regexp.MustCompile(`(?i)(?:^|[-_])(?:strike$|(?:line|strike)[-_]?through|` + old + `[-_]*price(?:$|__)|price(?:[-_]*|[-_].*[-_])` + old + `$)`)
	// These are set on the box around both prices.
	p.state = regexp.MustCompile(`(?i)(?:^|[-_])(?:has|with|without|no|show|hide)[-_]|:`)
	return p
})

func isStruckClass(class string) bool {
	// Every class of every element around a price comes here, and the expression is slow.
	if lower := strings.ToLower(class); !strings.Contains(lower, "price") && !strings.Contains(lower, "strike") && !strings.Contains(lower, "through") {
		return false
	}
	return struckClass().name.MatchString(class) && !struckClass().state.MatchString(class)
}

// raised reports whether n is set the way that cents are.
func raised(n *html.Node) bool {
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub || n.DataAtom == atom.Small || Property(Attr(n, "style"), "vertical-align") == "super" {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(Attr(n, "class")), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"cent", "cents", "fraction", "decimal", "decimals", "mantissa", "sup"}, word)
	})
}
