package offer

import (
	"cmp"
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

// parameters returns those of an address, with its fragment as one more.
func parameters(address *url.URL) url.Values {
	query := address.Query()
	if inner, err := url.ParseQuery(address.Fragment); err == nil && strings.Contains(address.Fragment, "=") {
		maps.Copy(query, inner)
	} else if address.Fragment != "" {
		query.Set("#", address.Fragment)
	}
	return query
}

// AtAddress leaves the offers of the variant that the page's address picks, as "?variant=42" and "#size-42" do.
func AtAddress(products []Product, address *url.URL) ([]Product, error) {
	products, query := slices.Clone(products), parameters(address)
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
			return nil, fmt.Errorf("has product data only for other variants than the %s in its address", key)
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
		products[i].Offers = withoutOtherModels(prefer(products[i].Offers, func(o Offer) bool { return o.isAt(address) }), address)
	}
	return products, nil
}

// withoutOtherModels drops the offers that have another name and another address than the one that the page is headed
// with. One whose address has parameters is only the variant that is open.
func withoutOtherModels(offers []Offer, address *url.URL) []Offer {
	i := slices.IndexFunc(offers, func(o Offer) bool { return o.headed && !strings.Contains(o.link(), "?") })
	if i < 0 {
		return offers
	}
	return prefer(offers, func(o Offer) bool {
		u, err := address.Parse(o.link())
		return o.headed || o.Size != offers[i].Size && o.isAt(address) || o.link() == "" || o.link() == offers[i].link() || err == nil && o.isAt(address) && NamesVariant(u.Query())
	})
}

// link returns the offer's address, or else its variant's, or "".
func (o Offer) link() (link string) {
	for _, u := range o.urls {
		link = cmp.Or(u, link)
	}
	return link
}

// isAt reports whether the offer's link has this path. One with none may be anywhere.
func (o Offer) isAt(address *url.URL) bool {
	u, err := address.Parse(o.link())
	return err != nil || strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(address.Path, "/")
}

// parameter returns what the offer's address, or else its variant's, gives for key.
func (o Offer) parameter(key string) string {
	for _, link := range slices.Backward(o.urls) {
		if u, err := url.Parse(strings.ReplaceAll(link, "&amp;", "&")); err == nil && parameters(u).Get(key) != "" {
			return parameters(u).Get(key)
		}
	}
	return ""
}
