package offer

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// NamesVariant reports whether a page's address asks for one variant, whether or not the data knows it.
func NamesVariant(query url.Values) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(query)), isVariantKey)
}

func isVariantKey(key string) bool {
	return slices.Contains([]string{"variant", "variantid", "variant_id", "variation_id", "sku", "skuid"}, strings.ToLower(key))
}

// minSKU is the least length at which a sku in any parameter is no coincidence.
const minSKU = 3

// AtAddress leaves the offers of the variant that the page's address picks, as "?variant=42" does.
func AtAddress(products []Product, address *url.URL) ([]Product, error) {
	products, query := slices.Clone(products), address.Query()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		isVariant := isVariantKey(key)
		want := query.Get(key)
		if want == "" || strings.HasPrefix(key, "utm_") {
			continue
		}
		keyed := func(o Offer) bool { return o.parameter(key) != "" }
		// trait is what the parameter stands for in an offer that has no address with it.
		trait := func(o Offer) string {
			switch name := strings.ToLower(key); {
			case strings.HasSuffix(name, "size"):
				return o.Size
			case strings.HasSuffix(name, "color"), strings.HasSuffix(name, "colour"):
				return o.Colour
			case isVariant || len(want) >= minSKU:
				return o.SKU
			}
			return ""
		}
		picked := func(o Offer) bool {
			return strings.EqualFold(o.parameter(key), want) || strings.EqualFold(trait(o), want)
		}
		offers := All(products)
		byTrait := slices.ContainsFunc(offers, func(o Offer) bool { return strings.EqualFold(trait(o), want) })
		switch {
		case slices.ContainsFunc(offers, picked):
		case isVariant && slices.ContainsFunc(offers, keyed):
			return nil, fmt.Errorf("has structured data only for other variants than the %s in its address", key)
		default:
			continue
		}
		var kept []Product
		for _, p := range products {
			// A product that knows nothing of variants, as in Open Graph, still has its say.
			if slices.ContainsFunc(p.Offers, func(o Offer) bool { return keyed(o) || byTrait && trait(o) != "" }) {
				if p = p.Where(picked); len(p.Offers) == 0 {
					continue
				}
			}
			kept = append(kept, p)
		}
		products = kept
	}
	// Some shops give each colour a path. Others serve one product under several, so a path that no offer has says nothing.
	for i := range products {
		products[i].Offers = prefer(products[i].Offers, func(o Offer) bool { return o.isAt(address) })
	}
	return products, nil
}

// isAt reports whether the offer's address, or else its variant's, has this path. One with no address may be anywhere.
func (o Offer) isAt(address *url.URL) bool {
	for _, link := range slices.Backward(o.urls) {
		if u, err := address.Parse(link); err == nil && link != "" {
			return strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(address.Path, "/")
		}
	}
	return true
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
