package question

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// reading is the price, or other number, that a part gives.
type reading struct {
	shop.Price
	// seen is a line of what the source says, and shown is the same for a message. It is empty where the number says it all.
	seen, shown string
	// page is set for a price on a page, which is read further only on the way to a yes.
	page func() *shop.Page
	// picked says that a selector chose the price, and forSale that a yes means nothing unless it can be paid.
	picked, forSale bool
	sheets          *sheets
	// doubt adds the cure to an error that comes of several figures.
	doubt func(error) error
}

// read returns the number that t is to be held to: a product's price on a whole page, and otherwise the one in the text.
func (p *input) read(ctx context.Context, t threshold) (reading, error) {
	if err := p.asPage(ctx); err != nil {
		return reading{}, err
	}
	if p.isWholePage() || p.question.Get("variant") != "" {
		return p.readOffers(ctx, t)
	}
	text, err := p.Text()
	if err != nil {
		return reading{}, err
	}
	r := reading{seen: p.Summary(text), sheets: p.sheets, doubt: func(err error) error { return err }}
	if r.Figures, err = p.figures(text, t); err != nil {
		return reading{}, err
	}
	first := r.Figures[0]
	if len(first.Readings) == 0 || text != number.Format(first.Value()) {
		r.shown = p.excerpt(text)
	}
	if !p.IsSelected() || p.Format != document.HTML {
		return r, nil
	}
	if t.isBelow() && p.standsInForPrice(text, first, t) {
		return reading{}, problem.Errorf(causeNoNumber, "%s reads %s, where %s is not the price; %s", p.Name(), quote(text), quote(first.Text), p.narrowerCure())
	}
	// A sum that is to rise is more often a total or a bid than a price.
	r.page, r.forSale = sync.OnceValue(func() *shop.Page { return p.product(ctx) }), t.isBelow() && (first.Currency != "" || aboutPrice().MatchString(p.Expression))
	if r.picked = number.Agree(r.Figures) && first.Currency != ""; r.picked {
		if all, _ := number.All(text, ""); len(all) > 1 {
			// A crossed-out price would not show as such.
			r.seen = first.Text
		}
	}
	return r, nil
}

// standsInForPrice reports whether f is only a number in the words that a shop shows when it names no price, such as the least that it sells.
func (p *input) standsInForPrice(text string, f number.Figure, t threshold) bool {
	if f.Currency != "" || f.Percent || len(f.Readings) == 0 {
		return false
	}
	const minWords = 4
	isStray := f.Value() == math.Trunc(f.Value()) && f.Value() < t.number/2 && len(strings.Fields(text)) >= minWords
	return shop.IsUnpriced(text) || isStray && aboutPrice().MatchString(p.Expression+" "+markup.Attr(p.Nodes[0], "class")+" "+markup.Attr(p.Nodes[0], "id"))
}

func (p *input) readOffers(ctx context.Context, t threshold) (reading, error) {
	page := p.product(ctx)
	r := reading{page: func() *shop.Page { return page }, forSale: true, sheets: p.sheets, doubt: func(err error) error { return p.withBestCure(err, page) }}
	var err error
	if r.Price, err = page.Price(!t.isPlaceholder(0)); err != nil {
		return reading{}, r.doubt(err)
	}
	r.seen, r.shown = titled(r.Name, r.Figures[0].Text), r.line()
	if r.Gone {
		r.seen += ", out of stock"
	}
	return r, nil
}

// line gives the product, its price, and any that the shop has crossed out.
func (r reading) line() string {
	line := titled(r.Name, r.Figures[0].Text)
	if r.Was != "" {
		line += ", reduced from " + r.Was
	}
	return line
}

// finish adds to v what was read. A price that nobody can pay meets no condition.
func (r reading) finish(v Result) Result {
	if v.Met && r.picked {
		switch r.Name, r.Was = r.page().Name(), r.page().Was(*v.Value); {
		case r.Figures[0].Role == number.Instalment, r.Figures[0].Role == number.Rate: // whose "/mo" is part of the price
			r.shown = titled(r.Name, r.shown)
		case r.Name != "":
			r.shown = r.line()
		}
	}
	if v.Met && r.Gone {
		v.Met, v.Why = false, v.Why+", but it is out of stock"
	} else if v.Met && r.forSale {
		stock := r.page().StockAt(*v.Value)
		r.sheets.wanted = append(r.sheets.wanted, stock.Sheets...)
		switch v = v.unsure(stock.Doubt); {
		case !stock.Available:
			v.Met, v.Why, r.seen = false, v.Why+", but it is "+stock.Says, r.seen+", "+stock.Says
			if stock.Why != "" {
				v.Why += ": " + stock.Why
			}
		case stock.Why != "":
			v.Why += ", but " + stock.Why
		}
	}
	v.Name, v.Seen, v.Evidence = r.Name, r.seen, v.Why
	// A message gives a price once, as the shop writes it.
	price := r.Figures[0]
	verdict, isOfNumber := strings.CutPrefix(v.Why, number.Format(*v.Value)+" is ")
	switch {
	case r.Name != "" && isOfNumber:
		v.Evidence = r.shown + "\nThat is " + verdict
	case r.Name != "", r.shown != "" && !isOfNumber:
		v.Evidence = r.shown + "\n" + v.Why
	case isOfNumber && price.Currency != "" && slices.Contains(price.Readings, *v.Value):
		v.Evidence = joined([]string{price.Text + " is " + verdict, r.shown}, "\n")
	case r.shown != "":
		v.Evidence += "\n" + r.shown
	}
	return v
}
