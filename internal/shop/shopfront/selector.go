package shopfront

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/shop/offer"
)

// maxTries bounds the selectors that are tried, since each is a walk of the page.
const maxTries = 300

// maxPath is the most steps from a box with a name. A longer path would not last.
const maxPath = 5

// selector returns a selector for the first of the boxes that has one: it
// matches that box, and all that it matches is the product's own and reads
// rightly. It names no position and no state. It is "" if there is none.
func (p *Page) selector(boxes []*html.Node, reads func([]*html.Node) bool) string {
	boxes = slices.DeleteFunc(slices.Clone(boxes), func(box *html.Node) bool { return !reads([]*html.Node{box}) })
	tries := 0
	for _, ways := range []func(*html.Node) []string{p.byName, p.byPath, p.byLooks} {
		for _, box := range boxes {
			for _, selector := range ways(box) {
				matcher, err := cascadia.Parse(selector)
				if tries++; err != nil || tries > maxTries {
					continue
				}
				matches, _ := markup.Select(context.Background(), p.root, matcher)
				if slices.Contains(matches, box) && !slices.ContainsFunc(matches, func(n *html.Node) bool { return n != box && !p.mayAlsoMatch(n, box) }) && reads(matches) {
					return selector
				}
			}
		}
	}
	return ""
}

// mayAlsoMatch reports whether n is hidden, is next to box, or is box once more, as for another size of screen.
func (p *Page) mayAlsoMatch(n, box *html.Node) bool {
	return markup.Within(n, markup.Hidden) || (n.Parent == box.Parent || markup.Text(n) == markup.Text(box)) && !p.isOnCard(n, nil)
}

// byName returns selectors for n by what it and the boxes around it are called.
func (p *Page) byName(n *html.Node) []string {
	var selectors []string
	own := stepsOf(n)
	for _, step := range own {
		if _, holdsTitle := p.aboveTitle[n]; step[0] == '#' || holdsTitle {
			selectors = append(selectors, step)
		}
	}
	// A class is held to a box around it, since other products may come to have it too.
	for outer, boxes := n.Parent, 0; outer != nil && boxes < 5; outer = outer.Parent {
		if steps := stepsOf(outer); len(steps) > 0 {
			boxes++
			for _, step := range own {
				selectors = append(selectors, steps[0]+" "+step, steps[0]+" > "+step)
			}
		}
	}
	return append(selectors, own...)
}

// byPath returns selectors for n by the tags that lead to it from a box with a name, or with the title, and by its label.
func (p *Page) byPath(n *html.Node) []string {
	var paths []string
	path := n.Data
	// An ins is there only during a sale.
	for outer := n.Parent; !strings.HasPrefix(path+" ", "ins ") && outer.Type == html.ElementNode && len(paths) < 2 && strings.Count(path, ">") < maxPath; outer = outer.Parent {
		if level, holdsTitle := p.aboveTitle[outer]; holdsTitle && level == 1 && p.title.DataAtom == atom.H1 {
			paths = append(paths, outer.Data+":haschild(h1) > "+path, "h1 ~ "+path)
		} else if steps := stepsOf(outer); len(steps) > 0 {
			paths = append(paths, steps[0]+" > "+path)
		} else if holdsTitle && p.title.DataAtom == atom.H1 {
			paths = append(paths, outer.Data+":has(h1) > "+path)
		}
		path = outer.Data + " > " + path
	}
	if n == p.title.Parent && p.title.DataAtom == atom.H1 {
		paths = slices.Insert(paths, 0, n.Data+":haschild(h1)")
	}
	selectors := slices.Clone(paths)
	// The last is for an element with no word in it.
	filters := []string{`:not([class])`, `:not(:matches(\pL\pL\pL\pL))`}
	if label := patterns().label.FindString(strings.TrimSpace(markup.Content(n, maxPriceBox))); label != "" && !isStockWord(label) {
		filters = slices.Insert(filters, 0, `:contains("`+label+`")`)
	}
	for _, filter := range filters {
		for _, path := range paths {
			selectors = append(selectors, path+filter)
		}
	}
	return selectors
}

// byLooks returns selectors for n by classes that say nothing of what it is. When the shop changes them, they match nothing.
func (p *Page) byLooks(n *html.Node) []string {
	classesOf := func(n *html.Node) string {
		step := []string{n.Data}
		for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
			if patterns().identifier.MatchString(class) && !stateNames.in(identifierWords(class)) {
				step = append(step, class)
			}
		}
		return strings.Join(step, ".")
	}
	if own := classesOf(n); own != n.Data {
		return []string{own, classesOf(n.Parent) + " > " + own}
	}
	return nil
}

func isStockWord(text string) bool {
	claim, _ := stockOf(text)
	return claim != offer.Unknown || addToCart.in(words(text)) || buy.in(words(text)) || stateNames.in(words(text))
}

var patterns = sync.OnceValue(func() (p struct{ identifier, plain, module, layout, label *regexp.Regexp }) {
	p.identifier = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	p.plain = regexp.MustCompile(`^[A-Za-z][a-z]+(?:(?:[-_]+[A-Za-z]|[A-Z])[a-z]*)*$|^[a-z](?:[-_]+[A-Za-z][a-zA-Z]+)+$`)
	// A build tool ends a class with a hash, which changes from one release of the shop to the next.
	p.module = regexp.MustCompile(`^([A-Za-z_-]{6,}?)(?:__|--|-sc-|_)[\w-]*[A-Z\d][\w-]*$`)
	p.layout = regexp.MustCompile(`^(?:\w{1,2}-)?(?:flex|grid|row|col|column|block|inline|relative|absolute|fixed|sticky|container|wrapper|inner|clearfix|left|right|center|bold|light|border|css|sc|` +
		`(?:text|font|bg|items|justify|align|self|gap|space|spacing|color|size|border|rounded|overflow|leading|tracking|whitespace|min|max|[mp][trblxy]?|[wh]|flex|grid|row|col|inline|float|pull|type|pointer)-.*)$`)
	p.label = regexp.MustCompile(`^\pL[\pL ]{1,30}\pL|\p{Sc}`)
	return p
})

// stepsOf returns the ways to name n that say what it is, and not how it looks or what state it is in. The best is first.
func stepsOf(n *html.Node) []string {
	if n.Type != html.ElementNode || n.DataAtom == atom.Html {
		return nil
	}
	if n.DataAtom == atom.Body {
		return []string{"body"}
	}
	lasts := func(name string) bool {
		return patterns().plain.MatchString(name) && !patterns().layout.MatchString(name) && !stateNames.in(identifierWords(name)) && !looksRandom(name)
	}
	var steps, classes []string
	if id := markup.Attr(n, "id"); lasts(id) {
		steps = append(steps, "#"+id)
	}
	for _, key := range []string{"itemprop", "data-testid", "data-test", "name"} {
		if value := markup.Attr(n, key); lasts(value) {
			steps = append(steps, fmt.Sprintf(`%s[%s="%s"]`, n.Data, key, value))
		}
	}
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		// A build tool's hash may look like a short name in camelCase.
		if isHash := len(class) < 8 && class[1:] != strings.ToLower(class[1:]); lasts(class) && !isHash {
			classes = append(classes, "."+class)
		} else if m := patterns().module.FindStringSubmatch(class); m != nil && lasts(m[1]) && !stateNames.in(identifierWords(class)) {
			classes = append(classes, fmt.Sprintf(`[class*="%s"]`, m[1]))
		}
	}
	steps = append(steps, classes[:min(len(classes), 3)]...)
	if n.DataAtom == atom.Main || strings.Contains(n.Data, "-") {
		steps = append(steps, n.Data)
	}
	return steps
}

// looksRandom reports whether a name in mixed case, such as "kPWPmc" or "ejuofT", is not made of words.
func looksRandom(name string) bool {
	short := 0
	for word := range strings.FieldsSeq(identifierWords(name)) {
		if len(word) == 1 && strings.HasSuffix(name, strings.ToUpper(word)) {
			return true
		} else if len(word) <= 2 || !strings.ContainsAny(word, "aeiouy") {
			short++
		}
	}
	return strings.ToLower(name) != name && short >= 2
}
