package offer

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// pickVariant leaves the offers of the variant that the page's address picks, as "?variant=42" does.
// Only parameters count: shops serve one product under several paths.
func pickVariant(products []Product, query url.Values) ([]Product, error) {
	for _, key := range slices.Sorted(maps.Keys(query)) {
		isVariant := slices.Contains([]string{"variant", "variantid", "variant_id", "variation_id", "sku"}, strings.ToLower(key))
		want := query.Get(key)
		if want == "" || strings.HasPrefix(key, "utm_") {
			continue
		}
		keyed := func(o Offer) bool { return o.parameter(key) != "" }
		picked := func(o Offer) bool { return strings.EqualFold(o.parameter(key), want) || isVariant && o.sku == want }
		switch {
		case slices.ContainsFunc(products, func(p Product) bool { return slices.ContainsFunc(p.Offers, picked) }):
		case isVariant && slices.ContainsFunc(products, func(p Product) bool { return slices.ContainsFunc(p.Offers, keyed) }):
			return nil, fmt.Errorf("has structured data only for other variants than the %s in its address", key)
		default:
			continue
		}
		var kept []Product
		for _, p := range products {
			// A product that knows nothing of variants, as in Open Graph, still has its say.
			if slices.ContainsFunc(p.Offers, func(o Offer) bool { return keyed(o) || picked(o) }) {
				if p.Offers = slices.DeleteFunc(p.Offers, func(o Offer) bool { return !picked(o) }); len(p.Offers) == 0 {
					continue
				}
			}
			kept = append(kept, p)
		}
		products = kept
	}
	return products, nil
}

// parameter returns what the offer's address, or else its variant's, gives for key.
func (o Offer) parameter(key string) string {
	for _, link := range slices.Backward(o.urls) {
		if u, err := url.Parse(strings.ReplaceAll(link, "&amp;", "&")); err == nil && u.Query().Get(key) != "" {
			return u.Query().Get(key)
		}
	}
	return ""
}
