package question

import (
	"context"

	"apollobar/internal/document/number"
	"apollobar/internal/shop"
)

// reading is the price, or other number, that a part gives.
type reading struct {
	shop.Price
	// seen is a line of what the source says, and shown is the same for a message. It is empty where the number says it all.
	seen, shown string
	// page is set for a price that was picked out of a page, which is read further only for a message.
	page func() *shop.Page
	// doubt adds the cure to an error that comes of several figures.
	doubt func(error) error
}

// read returns the number that t is to be held to: a product's price on a whole page, and otherwise the one in the text.
func (p *input) read(ctx context.Context, t threshold) (reading, error) {
	if err := p.asPage(ctx); err != nil {
		return reading{}, err
	}
	if p.isWholePage() || p.question.Get("variant") != "" {
		return p.readOffers(t)
	}
	text, err := p.Text()
	if err != nil {
		return reading{}, err
	}
	r := reading{seen: p.Summary(text), doubt: func(err error) error { return err }}
	if r.Figures, err = p.figures(text, t); err != nil {
		return reading{}, err
	}
	if first := r.Figures[0]; len(first.Readings) == 0 || text != number.Format(first.Value()) {
		r.shown = p.excerpt(text)
	}
	if first := r.Figures[0]; number.Agree(r.Figures) && first.Currency != "" && p.IsSelected() {
		r.page = p.product
		if all, _ := number.All(text, ""); len(all) > 1 {
			// A crossed-out price would not show as such.
			r.seen = first.Text
		}
	}
	return r, nil
}

func (p *input) readOffers(t threshold) (reading, error) {
	page := p.product()
	r := reading{doubt: func(err error) error { return p.withBestCure(err, page) }}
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
	if v.Met && r.page != nil {
		page := r.page()
		if r.Name, r.Was = page.Name(), page.Was(*v.Value); r.Name != "" {
			r.shown = r.line()
		}
	}
	v.Name, v.Seen, v.Evidence = r.Name, r.seen, v.Why
	switch {
	case r.Name != "":
		v.Evidence = r.shown + "\n" + v.Why
	case r.shown != "":
		v.Evidence += "\n" + r.shown
	}
	if r.Gone && v.Met {
		v.Met, v.Why = false, v.Why+", but it is out of stock"
	}
	return v
}
