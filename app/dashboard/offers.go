package dashboard

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"apollobar/internal/plain"
	"apollobar/internal/shop"
)

// offer is a button that fills the form in.
type offer struct {
	Label, Note string
	// Conditions join those of Keeps that the form has, and replace the rest. Otherwise is asked if that leaves none.
	Conditions, Keeps []string
	Otherwise         string
	// Fields are set, by their names.
	Fields url.Values
	// Then is the id of the button to go on with, or "value" for the field of the last condition.
	Then string
}

func offerOf(label, condition, then string) offer {
	return offer{Label: label, Conditions: []string{condition}, Fields: url.Values{}, Then: then}
}

func (o offer) with(name, value string) offer {
	o.Fields.Set(name, value)
	return o
}

func (o offer) keeping(conditions ...string) offer {
	o.Keeps = conditions
	return o
}

// variantOffers wait for a size to come back or, if it is in stock, for its price to drop.
func variantOffers(variants []shop.Variant) (offers []offer) {
	for _, v := range variants {
		o := offerOf(plain.Line(v.Name, 40), "in_stock", "try").keeping("in_stock", "drops", "below").with("variant", v.Name).with("select", "")
		if v.Stock == "in stock" || v.Stock == "" {
			o.Conditions, o.Otherwise = nil, "drops"
		}
		o.Note = cmp.Or(v.Stock, v.Price)
		offers = append(offers, o)
	}
	return offers
}

// filterOffers each ask one thing of the new items of a list.
func filterOffers() (offers []offer) {
	for _, name := range []string{"contains", "below", "earlier_than"} {
		if c, ok := findCondition(name); ok {
			o := offerOf(c.OfItems(), "new_item", "value").keeping(slices.Sorted(maps.Keys(ofItems))...)
			o.Conditions = append(o.Conditions, name)
			offers = append(offers, o)
		}
	}
	return offers
}
