package dashboard

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/internal/shop"
)

// offerProduct reports whether that is all that the page is good for, as it has both a price and a stock.
func (p *proposal) offerProduct(ctx context.Context, page *document.Part) bool {
	s, isProduct := shop.Summarize(ctx, page.Root, page.URL)
	product := shop.InPage(ctx, page.Root, page.URL)
	inData, _ := product.Identity()
	p.isProduct = inData != "" || markup.First(page.Root, saysProduct) != nil
	if isProduct = isProduct || p.isProduct; isProduct {
		p.Name, p.Variants = cmp.Or(plain.Line(shown(s.Name), maxName), p.Name), variantOffers(s.Variants)
		p.About = cmp.Or(shown(s.Price), "A product whose price was not found")
		p.found = partsOfProduct(product)
	}
	switch {
	case s.InStock != nil && *s.InStock:
		p.About += ", in stock"
	case s.InStock != nil:
		p.About, p.Offers = p.About+", out of stock", []offer{offerOf("Back in stock", "in_stock", "try").keeping("drops", "below")}
	case p.isProduct:
		p.About += ". It does not say plainly whether it is in stock"
	}
	if s.Price != "" {
		p.Offers = append(p.Offers, offerOf("Any drop in price", "drops", "try").keeping("in_stock"), offerOf("A price below…", "below", "value").keeping("in_stock"))
	} else if text, _ := page.Text(); isProduct || number.HasCurrency(text) {
		p.Offers, p.mayNeedBrowser = append(p.Offers, offerOf("Choose its price…", "drops", "choose").keeping("in_stock")), true
		if !isProduct {
			p.About = "A page whose own price, if it has one, was not found"
		}
	}
	return s.Price != "" && s.InStock != nil
}

func saysProduct(n *html.Node) bool {
	return markup.Attr(n, "property") == "og:type" && strings.Contains(markup.Attr(n, "content"), "product")
}

func partsOfProduct(page *shop.Page) map[string]question.Found {
	price, _ := page.FindPrice()
	stock, _ := page.FindStock()
	return map[string]question.Found{"below": {Find: price}, "above": {Find: price}, "drops": {Find: price}, "in_stock": {Find: stock}}
}
