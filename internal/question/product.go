package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/number"
	"apollobar/internal/document/offer"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

const (
	causeNoData   = "no structured data"
	causeConflict = "conflicting structured data"
	maxOffers     = 10_000
)

// account is the offers that one format gives for one product.
type account struct {
	name, format string
	offers       []offer.Offer
}

func (a account) String() string {
	if a.name == "" {
		return a.format
	}
	return quote(a.name) + " in " + a.format
}

// accounts returns, for each product that the part may be about, the offers that
// tell the wanted thing. There is at least one, and each has an offer.
func (p *input) accounts(wanted, cure string, tells func(offer.Offer) bool) ([]account, error) {
	products, err := p.products()
	if err != nil {
		return nil, problem.Errorf(causeNoData, "%s %v; %s", p.Document.Name(), err, cure)
	}
	var accounts []account
	var silent []string
	index, count := map[[2]string]int{}, 0
	for _, product := range products {
		offers := slices.DeleteFunc(product.Offers, func(o offer.Offer) bool { return !tells(o) })
		if count += max(1, len(offers)); count > maxOffers {
			return nil, problem.Errorf(causeNoData, "%s has more than 10,000 offers; %s", p.Document.Name(), cure)
		}
		// Some shops give each size as a product of its own, under one name.
		key := [2]string{strings.ToLower(product.Name), product.Format}
		switch i, known := index[key]; {
		case len(offers) == 0:
			silent = append(silent, product.Name)
		case known && product.Name != "":
			accounts[i].offers = append(accounts[i].offers, offers...)
		default:
			index[key] = len(accounts)
			accounts = append(accounts, account{product.Name, product.Format, offers})
		}
	}
	if len(accounts) == 0 {
		if p.MayNeedBrowser() {
			cure += ", or add {render: true} if a script adds the data"
		}
		return nil, problem.Errorf(causeNoData, "%s has no %s in its structured data (JSON-LD, microdata or Open Graph); %s", p.Document.Name(), wanted, cure)
	}
	for _, name := range silent {
		// The page may be about the product that says nothing, and the others only suggestions.
		if name != "" && !slices.ContainsFunc(accounts, func(a account) bool {
			return a.name == "" || a.format == offer.OpenGraph || strings.EqualFold(a.name, name)
		}) {
			return nil, problem.Errorf(causeConflict, "the structured data has no %s for %s, only for %v; %s", wanted, quote(name), accounts[0], cure)
		}
	}
	return accounts, nil
}

func (p *input) products() ([]offer.Product, error) {
	switch {
	case p.Values != nil:
		return offer.InJSON(p.Values, p.URL)
	case p.Nodes != nil:
		return offer.InPage(p.Root, p.Nodes, p.URL)
	}
	// What is not JSON simply has no structured data.
	values, _ := jq.Decode(p.Body)
	return offer.InJSON(values, p.URL)
}

// withoutEchoes drops an account of one offer that another format lists among
// several: Open Graph, above all, gives only the first variant.
func withoutEchoes(accounts []account, gist func(offer.Offer) string) []account {
	type claim struct{ format, gist string }
	listed := map[claim]bool{}
	for _, a := range accounts {
		for _, o := range a.offers {
			if len(a.offers) > 1 {
				listed[claim{a.format, gist(o)}] = true
			}
		}
	}
	return slices.DeleteFunc(accounts, func(a account) bool {
		return len(a.offers) == 1 && slices.ContainsFunc([]string{offer.JSONLD, offer.Microdata}, func(format string) bool {
			return format != a.format && listed[claim{format, gist(a.offers[0])}]
		})
	})
}

func priceOf(o offer.Offer) string {
	if o.Price == "" {
		return ""
	}
	return prose.Start(o.Price+" "+o.Currency, 40)
}

func titled(name, text string) string {
	if name == "" {
		return text
	}
	return prose.Start(name, 120) + ": " + text
}

// compareOffers holds the lowest offer that can be ordered to the threshold.
func (p *input) compareOffers(t threshold) (Verdict, error) {
	const cure = "add {select} to pick the price that the page shows"
	accounts, err := p.accounts("price", cure, func(o offer.Offer) bool { return o.Price != "" })
	if err != nil {
		return Verdict{}, err
	}
	accounts = withoutEchoes(accounts, func(o offer.Offer) string { return fmt.Sprint(priceFigure(o, t.Decimal).Readings) })

	var figures []number.Figure
	var shown offer.Offer
	orderable := true
	for _, a := range accounts {
		offers := slices.DeleteFunc(slices.Clone(a.offers), func(o offer.Offer) bool { return o.Stock() == offer.Gone })
		if len(offers) == 0 {
			offers, orderable = a.offers, false
		}
		lowest := lowestOffers(offers, t)
		if len(lowest) == 0 {
			return Verdict{}, p.placeholderPrice(offers[0].Price)
		}
		for _, o := range lowest {
			figures = append(figures, priceFigure(o, t.Decimal))
		}
		if shown.Price == "" {
			shown = lowest[0]
		}
	}
	v, err := t.verdict(figures, cure)
	if err != nil {
		return Verdict{}, err
	}
	v.Seen = titled(cmp.Or(shown.Name, accounts[0].name), priceOf(shown))
	v.Evidence = v.Why + "\n" + v.Seen
	if !orderable {
		v.Seen += ", out of stock"
		if v.Met {
			v.Met, v.Why = false, v.Why+", but it is out of stock"
		}
	}
	return v, nil
}

// lowestOffers returns the lowest offer in each currency, with any whose price is in doubt and so may be lower.
func lowestOffers(offers []offer.Offer, t threshold) []offer.Offer {
	var lowest, doubtful []offer.Offer
	var prices []float64
	for _, o := range offers {
		readings := priceFigure(o, t.Decimal).Readings
		i := slices.IndexFunc(lowest, func(l offer.Offer) bool { return strings.EqualFold(l.Currency, o.Currency) })
		switch {
		case len(readings) != 1:
			doubtful = append(doubtful, o)
		case readings[0] < 0 || t.isPlaceholder(readings[0]):
		case i < 0:
			lowest, prices = append(lowest, o), append(prices, readings[0])
		case readings[0] < prices[i]:
			lowest[i], prices[i] = o, readings[0]
		}
	}
	return append(lowest, doubtful...)
}

// priceFigure reads an offer's price. The schema wants a plain decimal, but shops also write it as they show it.
func priceFigure(o offer.Offer, decimal string) number.Figure {
	f := number.Figure{Text: priceOf(o)}
	if exact, ok := exactFigure(o.Price); ok && o.Exact {
		f.Readings = exact.Readings
		return f
	}
	text := o.Price
	if !strings.ContainsAny(text, ".\n") {
		// The currency can tell what a comma is. A point may always be the schema's own.
		text = f.Text
	}
	// A price is too short for an error.
	figures, _ := number.Read(text, decimal)
	for _, read := range figures {
		f.Readings, f.Unsettled = append(f.Readings, read.Readings...), read.Unsettled && len(figures) == 1
	}
	return f
}
