package question

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/shop"
)

var inStockCondition = &Condition{
	Kind: Kind{Options: []*setting.Key{variantKey}, Key: setting.Key{
		Name: "in_stock", Help: "resolve when the product is in stock", Takes: setting.Switch,
		Hint: "Try finds the shop's own data, or else its buy button and stock line.",
	}},
	Traits: Product,
	Offer:  "The product is in stock", Title: "In stock on SITE",
	describe: func(_ clause, of subject) string {
		if strings.HasPrefix(of.text, aVariant) {
			return of.text + " is in stock"
		}
		return "the product is in stock"
	},
	find:  (*shop.Page).FindStock,
	judge: judgeStock,
}

func judgeStock(ctx context.Context, p *input) (Result, error) {
	if p.IsOutput() && strings.HasPrefix(strings.TrimSpace(p.Body), "<") {
		if err := p.AsMarkup(ctx); err != nil {
			return Result{}, err
		}
	}
	page := p.product(ctx)
	stock, err := page.Stock()
	if err != nil && len(p.question.clauses) > 1 && p.IsSelected() { // the part was picked for another condition
		p.Part = &document.Part{Document: p.Document, Nodes: []*html.Node{p.Root}}
		return p.judge(ctx)
	} else if err != nil {
		return Result{}, p.withBestCure(err, page)
	}
	v := Result{Met: stock.Available, Name: stock.Name, Seen: titled(stock.Name, stock.Says), Why: stock.Why, Evidence: "In stock"}
	p.sheets.wanted = append(p.sheets.wanted, stock.Sheets...)
	if offers := prose.List(stock.Offers, 10); offers != "" {
		v.Evidence += ": " + offers
	}
	if stock.Doubt != "" {
		v.Evidence += "\n" + stock.Why
	}
	return v.unsure(stock.Doubt), nil
}
