package question

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document/offer"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

var inStockCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "in_stock", Help: "resolve when the page's product data says it is in stock", Takes: Switch,
		Hint: "If the shop does not mark its stock, wait until the page no longer says “Sold out”.",
	}},
	Traits: Traits{Product: true},
	Offer:  "The product is in stock", Title: "In stock on SITE",
	describe: func(Goal, subject) string { return "the product is in stock" },
	judge:    judgeStock,
}

func judgeStock(ctx context.Context, p *input) (Verdict, error) {
	if p.IsOutput() && strings.HasPrefix(strings.TrimSpace(p.Body), "<") {
		if err := p.AsMarkup(ctx); err != nil {
			return Verdict{}, err
		}
	}
	const cure = "watch the words instead, with {select} and {contains} or {lacks}"
	accounts, err := p.accounts("availability", cure, func(o offer.Offer) bool { return o.Availability != "" })
	if err != nil {
		return Verdict{}, err
	}
	available := func(o offer.Offer) bool { return o.Stock() == offer.InStock }
	accounts = withoutEchoes(accounts, func(o offer.Offer) string { return fmt.Sprint(available(o)) })

	first := accounts[0]
	met := slices.ContainsFunc(first.offers, available)
	for _, a := range accounts {
		if i := slices.IndexFunc(a.offers, func(o offer.Offer) bool { return o.Stock() == offer.Unknown }); i >= 0 && !slices.ContainsFunc(a.offers, available) {
			return Verdict{}, problem.Errorf(causeNoData, "the availability %s in %s is not one that schema.org defines; %s", quote(a.offers[i].Availability), a.format, cure)
		}
		if slices.ContainsFunc(a.offers, available) != met {
			return Verdict{}, problem.Errorf(causeConflict, "the structured data disagrees: %v says %s, and %v says %s; %s",
				first, stockOf(first.offers), a, stockOf(a.offers), cure)
		}
	}
	v := Verdict{Met: met, Seen: titled(first.name, stockOf(first.offers)), Why: "the page's " + first.format + " has no offer in stock"}
	if met {
		inStock := slices.DeleteFunc(first.offers, func(o offer.Offer) bool { return !available(o) })
		v.Why = "the page's " + first.format + " has an offer in stock"
		lines := make([]string, len(inStock))
		for i, o := range inStock {
			lines[i] = strings.TrimSpace(prose.Start(cmp.Or(o.Name, first.name), maxSeen) + " " + priceOf(o))
		}
		if v.Evidence = "In stock"; lines[0] != "" {
			v.Evidence += ": " + list(lines, 10)
		}
	}
	return v, nil
}

// stockOf lists the availabilities of offers, with a count where they differ.
func stockOf(offers []offer.Offer) string {
	var kinds []string
	counts := map[string]int{}
	for _, o := range offers {
		if counts[o.Availability]++; counts[o.Availability] == 1 {
			kinds = append(kinds, o.Availability)
		}
	}
	if len(kinds) > 1 {
		for i, kind := range kinds {
			kinds[i] = fmt.Sprintf("%d %s", counts[kind], kind)
		}
	}
	return list(kinds, 4)
}
