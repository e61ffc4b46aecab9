package shopfront

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/shop/offer"
)

const (
	// maxChoices is the most that are read of a page.
	maxChoices = 500
	// maxChoiceLabel is the most bytes, besides those on its stock and price, on a button or row that is a size.
	maxChoiceLabel = 50
)

const unit = `(?:ml|cl|oz|k?g|[cm]m|in|[gt]b|")`

const oneSize = `(?:(?:eur?|us|uk|fr|it|de|size|gr\.) ?)?(?:x{0,4}[sl]|m|[2-6]x[sl]?|(?:xx?-)?(?:small|large)|medium|` +
	`[wl]?\d{1,3}(?:[.,]\d\d?| ?[½⅓⅔]| \d/\d)?(?: ?(?:[a-l]{1,2}|[wrs]|eur?|us|uk|` + unit + `))?)`

var (
	// leadingSize finds the size of a garment, a shoe or a pack that starts a text.
	leadingSize = plain.Pattern(`(?i)^(` + oneSize + `(?: ?[/x×-] ?` + oneSize + `)?)(?: |$)`)
	measure     = plain.Pattern(`(?i)\d ?` + unit + `(?:\PL|$)`)
	remarkStart = plain.Pattern(` [-–—] |[()|·\[\]]|[,:] `)
)

// Choice is a size or colour that the page offers, in a drop-down or a row.
type Choice struct {
	Name string
	// Stock is Unknown if the page does not mark it in any way.
	Stock offer.Stock
	// Price is the amount that stands with it, if any.
	Price string
	// Adds says that the amount is added to the product's price, or taken from it.
	Adds bool
	// Selected says that it is the one that the page has open.
	Selected bool

	node *html.Node
	// remark is what follows a size, in words that are not known.
	remark string
	isSize bool
	// isNamed says that the markup calls it a variant, and isOffered that it is a control or an item of a list.
	isNamed, isOffered bool
}

// Holds reports whether n is the choice's element, or a part of it.
func (c Choice) Holds(n *html.Node) bool { return markup.Holds(c.node, n) }

// IsMeasure reports whether the choice is an amount, such as 50 ml, of which more will cost more.
func (c Choice) IsMeasure() bool {
	return measure().MatchString(c.Name) || !c.isSize && strings.ContainsAny(c.Name, "0123456789")
}

// Mentions reports whether the choice's markup has a code, such as a sku.
func (c Choice) Mentions(code string) bool {
	has := func(n *html.Node) bool {
		return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return strings.Contains(words(a.Val), words(code)) })
	}
	return has(cmp.Or(radioOf(c.node), c.node)) || has(c.node) || markup.First(c.node, has) != nil
}

// Choices returns the groups of sizes and colours between the title and the buy button.
func (p *Page) Choices() [][]Choice { return p.choices() }

// AwaitsChoice reports whether there is a size or colour to choose that is not gone.
func (p *Page) AwaitsChoice() bool {
	return slices.ContainsFunc(slices.Concat(p.Choices()...), func(c Choice) bool { return c.Stock < offer.Disabled })
}

func (p *Page) findChoices() [][]Choice {
	if len(p.lines) == 0 {
		return nil
	}
	first, last := p.titleLine, p.titleLine+nearTitle
	if button, ok := nearestButton(p.signs); ok {
		first, last = min(first, max(0, p.titleLine+button.at.offset-nearButton)), max(last, p.titleLine+button.at.offset)
	}
	var groups [][]Choice
	index, total := map[any]int{}, 0
	started, ended := false, false
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		started, ended = started || n == p.lines[first].pieces[0], ended || total == maxChoices || last < len(p.lines) && n == p.lines[last].pieces[0]
		if ended || n.Type == html.ElementNode && !p.holdsTitle(n) && n.DataAtom != atom.Select && (isUnseen(n) || isElsewhere(n) || p.suggested[n]) {
			return
		}
		if started && n.Type == html.ElementNode && !p.holdsTitle(n) {
			if c, group := p.choiceOf(n); group != nil {
				if _, known := index[group]; !known {
					index[group], groups = len(groups), append(groups, nil)
				}
				groups[index[group]], total = append(groups[index[group]], c), total+1
				return
			}
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
	}
	walk(p.root)
	for i := range groups {
		groups[i] = settled(groups[i])
	}
	return slices.DeleteFunc(groups, func(group []Choice) bool { return len(group) < 2 || !p.areVariants(group) })
}

// choiceOf reads n as a choice, and returns what it has in common with the others of its group, or nil if it is none.
func (p *Page) choiceOf(n *html.Node) (c Choice, group any) {
	input := radioOf(n)
	pieces := piecesOf(n, input != nil)
	c = readChoice(pieces)
	c.node, c.isNamed, c.isOffered = n, p.isNamedNear(n, 3, variantNames), true
	isPressed := func(n *html.Node) bool {
		return isControl(n) || markup.Attr(n, "role") == "radio"
	}
	switch value, hasValue := markup.LookupAttr(n, "value"); {
	case c.Name == "" || p.isNamedNear(n, 3, otherChoiceNames):
		return c, nil
	case n.DataAtom == atom.Option:
		menu := n.Parent
		if menu.DataAtom == atom.Optgroup {
			menu = menu.Parent
		}
		if !c.isSize && c.Stock == offer.Unknown && (hasValue && strings.Trim(value, "-0") == "" || prompts.in(words(c.Name))) || otherChoiceNames.in(purposeOf(menu)) {
			return c, nil
		}
		group, c.isNamed = menu, c.isNamed || variantNames.in(purposeOf(menu))
	case input != nil:
		group, c.isNamed = markup.Attr(input, "name"), variantNames.in(purposeOf(input))
	case c.isSize && len(c.Name+c.remark) <= maxChoiceLabel && n.DataAtom != atom.Select && markup.First(n, isChoiceInput) == nil && !hasSeveralSizes(pieces):
		button := markup.First(n, isPressed)
		group, c.isOffered = p.tagsOf(cmp.Or(button, n)), isPressed(n) || button != nil || n.DataAtom == atom.Li || n.DataAtom == atom.Tr
	default:
		return c, nil
	}
	for _, part := range slices.Concat([]*html.Node{n, cmp.Or(input, n)}, slices.Collect(n.Descendants())) {
		if isOff(part) || hasState(part, goneChoiceNames) && (input == nil || !isNamed(part, spokenNames)) || markup.Struck(part) && c.Price == "" {
			c.Stock = offer.SoldOut
		} else if stock, _ := stockOf(markup.Attr(part, "aria-label") + ", " + markup.Attr(part, "title")); stock > c.Stock {
			c.Stock = stock
		}
		c.Selected = c.Selected || hasState(part, selectedNames) || slices.ContainsFunc(part.Attr, func(a html.Attribute) bool {
			return a.Key == "selected" || a.Key == "checked" || a.Val == "true" && slices.Contains([]string{"aria-checked", "aria-selected", "aria-pressed"}, a.Key)
		})
	}
	return c, group
}

func isChoiceInput(n *html.Node) bool {
	return n.DataAtom == atom.Select || n.DataAtom == atom.Input && markup.Attr(n, "type") == "radio"
}

func isSize(text string) bool { return leadingSize().FindString(text) == text }

func hasSeveralSizes(pieces []string) bool {
	return slices.ContainsFunc(pieces[1:], func(piece string) bool { return piece != pieces[0] && isSize(piece) })
}

// tagsOf is the same for the elements of one row, whatever state each is in.
func (p *Page) tagsOf(n *html.Node) string {
	var tags []string
	for n = n.Parent; n != nil && !p.holdsTitle(n); n = n.Parent {
		tags = append(tags, n.Data)
	}
	return strings.Join(tags, " ")
}

// radioOf returns the radio button that n is the label of, or nil.
func radioOf(n *html.Node) *html.Node {
	if n.DataAtom != atom.Label {
		return nil
	}
	isRadio := func(c *html.Node) bool { return c.DataAtom == atom.Input && isChoiceInput(c) }
	if id := markup.Attr(n, "for"); id != "" {
		return markup.First(n.Parent, func(c *html.Node) bool { return isRadio(c) && markup.Attr(c, "id") == id })
	}
	return markup.First(n, isRadio)
}

// piecesOf returns the texts in n, if they are few and short. In the label of a radio button,
// themes put "sold out" for screen readers whatever the stock, and leave it to a style sheet.
func piecesOf(n *html.Node, seenOnly bool) []string {
	if shortText(n, maxStockLine) == "" && n.DataAtom != atom.Option {
		return nil
	}
	var pieces []string
	for d := range n.Descendants() {
		isLeftOut := func(a *html.Node) bool {
			return a != n && markup.Holds(n, a) && a.Type == html.ElementNode && (isUnseen(a) || seenOnly && isNamed(a, spokenNames))
		}
		if text := prose.Start(d.Data, maxStockLine); d.Type == html.TextNode && text != "" && !markup.Within(d, isLeftOut) {
			pieces = append(pieces, text)
		}
	}
	return pieces
}

// readChoice parts a label, such as "M – $24 (sold out)", into its name and the remarks on that.
func readChoice(pieces []string) (c Choice) {
	var names []string
	label := strings.Join(slices.Compact(slices.Clone(pieces)), " | ")
	if m := leadingSize().FindStringSubmatch(label); m != nil {
		if stock, _ := stockOf(label[len(m[0]):]); stock != offer.Unknown {
			label = m[1] + " | " + label[len(m[0]):]
		}
	}
	for _, clause := range remarkStart().Split(label, -1) {
		clause = strings.TrimSpace(clause)
		if stock, _ := stockOf(clause); stock != offer.Unknown || notifyMe.in(words(clause)) {
			c.Stock = max(c.Stock, cmp.Or(stock, offer.SoldOut))
		} else if figures, _ := number.All(clause, ""); len(names) > 0 && slices.ContainsFunc(figures, func(f number.Figure) bool { return f.Currency != "" }) {
			if first := figures[0]; c.Price == "" && slices.ContainsFunc(first.Readings, func(value float64) bool { return value != 0 }) {
				// A second amount that touches it leaves its sign behind.
				if c.Price = first.Text; strings.HasPrefix(c.Price, first.Currency) {
					c.Price = strings.TrimSuffix(c.Price, first.Currency)
				}
				c.Adds = strings.ContainsAny(clause, "+-−") || first.Role != number.Plain
			}
		} else if clause != "" && !slices.Contains(names, clause) {
			names = append(names, clause)
		}
	}
	c.Name = strings.Join(names, " / ")
	if c.isSize = len(names) > 0 && isSize(names[0]); c.isSize && (len(names) != 2 || !isSize(names[1])) {
		c.Name, c.remark = names[0], strings.Join(names[1:], " / ")
	}
	return c
}

// areVariants reports whether a group is of sizes or colours, and not of quantities, footnotes or measurements.
func (p *Page) areVariants(group []Choice) bool {
	most := func(test func(Choice) bool) bool { return 2*count(group, test) > len(group) }
	isNumber := func(c Choice) bool { return strings.Trim(c.Name, "0123456789.,") == "" }
	first, last := group[0], group[len(group)-1]
	switch {
	case p.isOnCard(first.node, nil):
		return false
	case most(func(c Choice) bool { return c.isSize && !strings.ContainsAny(c.Name, "0123456789") }):
		return true
	case !first.isOffered:
		return count(group, func(c Choice) bool { return c.isNamed && c.Stock != offer.Unknown && c.remark == "" }) > 0
	case most(isNumber):
		// Sizes go up by one or two. Quantities, stars and slides start at one.
		low, _ := strconv.ParseFloat(first.Name, 64)
		high, _ := strconv.ParseFloat(last.Name, 64)
		return p.isNamedNear(first.node, 3, sizeNames) || low > 1 && (first.isNamed || low < high && high-low <= float64(2*len(group)))
	}
	return most(func(c Choice) bool { return c.isSize || c.isNamed }) || count(group, func(c Choice) bool { return c.Stock != offer.Unknown }) > 0
}

func count(group []Choice, test func(Choice) bool) int {
	return len(slices.DeleteFunc(slices.Clone(group), func(c Choice) bool { return !test(c) }))
}

// settled returns a group with each choice once, and with the remarks weighed against each other.
func settled(group []Choice) []Choice {
	var choices []Choice
	for _, c := range group {
		switch {
		case c.remark == "":
		case count(group, func(other Choice) bool { return other.Name == c.Name && other.remark != c.remark }) > 0:
			c.Name += " / " + c.remark
		case c.Stock == offer.Unknown && !strings.ContainsAny(c.remark, "0123456789") && count(group, func(other Choice) bool { return other.remark != c.remark }) > 0:
			// It may well say "sold out".
			c.Stock = offer.Unclear
		}
		if i := slices.IndexFunc(choices, func(other Choice) bool { return other.Name == c.Name }); i >= 0 {
			choices[i].Stock = max(choices[i].Stock, c.Stock)
		} else {
			choices = append(choices, c)
		}
	}
	return choices
}
