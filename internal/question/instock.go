package question

import (
	"context"
	"strings"

	"apollobar/internal/shop"
)

var inStockCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "in_stock", Help: "resolve when the product is in stock", Takes: Switch,
		Hint: "Try finds the shop's own data, or else its buy button and stock line.",
	}},
	Traits: Traits{Product: true},
	Offer:  "The product is in stock", Title: "In stock on SITE",
	describe: func(_ Goal, of subject) string {
		if strings.HasPrefix(of.text, aVariant) {
			return of.text + " is in stock"
		}
		return "the product is in stock"
	},
	find:  (*shop.Page).FindStock,
	judge: judgeStock,
}

func judgeStock(ctx context.Context, p *input) (Verdict, error) {
	if p.IsOutput() && strings.HasPrefix(strings.TrimSpace(p.Body), "<") {
		if err := p.AsMarkup(ctx); err != nil {
			return Verdict{}, err
		}
	}
	page := p.product()
	stock, err := page.Stock()
	if err != nil {
		return Verdict{}, p.withBestCure(err, page)
	}
	v := Verdict{Met: stock.Available, Name: stock.Name, Seen: titled(stock.Name, stock.Says), Why: stock.Why, Evidence: "In stock"}
	if offers := list(stock.Offers, 10); offers != "" {
		v.Evidence += ": " + offers
	}
	return v, nil
}
