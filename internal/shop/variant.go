package shop

import (
	"cmp"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
)

// maxVariants is the most that are told apart.
const maxVariants = 500

// Variant is one size, colour or model of a product.
type Variant struct {
	// Name picks it, as the value of the key variant.
	Name string `json:"name"`
	// Price has its currency.
	Price string `json:"price,omitempty"`
	// Stock is "in stock", "to order" or "out of stock", or "" if the shop does not say.
	Stock string `json:"stock,omitempty"`

	offer offer.Offer
	// shown is what the page says of it, where the data does not.
	shown *offer.Offer
	// wholes are all that it goes by, folded, and parts are those and the pieces of them.
	wholes, parts []string
}

func (v Variant) String() string { return strings.TrimSuffix(v.Name+" ("+v.Stock+")", " ()") }

// Variants returns the product's, if there are at least two: those in its data, and those that the page only shows.
func (p *Page) Variants() []Variant {
	inData, shown := p.variants()
	// Codes mean nothing to a person, unless only they have a stock.
	areCodes := !slices.ContainsFunc(inData, func(v Variant) bool { return v.Name != v.offer.SKU })
	if len(inData) < 2 || areCodes && slices.ContainsFunc(shown, func(v Variant) bool { return v.Stock != "" }) {
		inData = nil
	}
	variants := slices.Concat(inData, shown)
	if len(variants) > 0 && p.hasOnePrice() {
		price, ok := p.FindPrice()
		for i, v := range variants {
			if ok && v.offer.Currency != "" { // the data's price, which the page contradicts
				variants[i].Price = price.figure.Text
			}
		}
	}
	return variants
}

// variants returns those in the data, with what the page adds to them, and those of which the data knows nothing.
func (p *Page) variants() (inData, shown []Variant) {
	inData = p.dataVariants()
	for _, group := range p.front().Choices() {
		if len(inData) > 1 && p.link(inData, group) {
			continue
		}
		for _, c := range group {
			v := p.variantOf(p.offerOf(c, group))
			v.Name, v.shown = c.Name, &v.offer
			shown = append(shown, v)
		}
	}
	return inData, shown
}

// dataVariants returns those of the format that lists the most.
func (p *Page) dataVariants() []Variant {
	var most []Variant
	for _, format := range []string{offer.JSONLD, offer.Microdata} {
		var variants []Variant
		for _, o := range offer.All(slices.DeleteFunc(slices.Clone(p.products), func(product offer.Product) bool { return product.Format != format })) {
			if identityOf(o) == (identity{}) || len(variants) == maxVariants {
				continue
			}
			if i := slices.IndexFunc(variants, func(v Variant) bool { return identityOf(v.offer) == identityOf(o) }); i < 0 {
				variants = append(variants, p.variantOf(o))
			} else if o.IsInStock() && !variants[i].offer.IsInStock() {
				variants[i] = p.variantOf(o)
			}
		}
		if len(variants) > len(most) {
			most = variants
		}
	}
	p.name(most)
	return most
}

func (p *Page) variantOf(o offer.Offer) Variant {
	wholes := []string{fold(o.SKU), fold(o.Name), fold(p.ownName(o))}
	parts := slices.Concat(wholes, []string{fold(o.Size), fold(o.Colour)}, partsOf(o.Name), partsOf(p.ownName(o)))
	return Variant{Price: priceText(o), Stock: o.Stock().String(), offer: o, wholes: wholes, parts: parts}
}

// identity is the same for the offers of one variant, as in several currencies.
type identity struct{ name, colour, size, sku string }

func identityOf(o offer.Offer) identity { return identity{o.Name, o.Colour, o.Size, o.SKU} }

// name gives each variant the plainest name that picks it alone.
func (p *Page) name(variants []Variant) {
	for i, v := range variants {
		o := v.offer
		names := []string{o.Size, o.Colour, joined(o.Colour, o.Size), p.ownName(o), o.Name, o.SKU}
		if o.Size != "" && o.Colour != "" && slices.ContainsFunc(variants, func(v Variant) bool { return v.offer.Colour != o.Colour }) {
			names = names[2:]
		}
		alone := slices.IndexFunc(names, func(name string) bool {
			found := matching(variants, name)
			return name != "" && len(found) == 1 && identityOf(found[0].offer) == identityOf(o)
		})
		variants[i].Name = prose.Start(cmp.Or(names[max(alone, 0):]...), maxName)
	}
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " / ")
}

// ownName is the variant's name without the product's before it.
func (p *Page) ownName(o offer.Offer) string {
	if rest, ok := strings.CutPrefix(o.Name, p.dataName()); ok && p.dataName() != "" && strings.IndexAny(rest, " ,") == 0 {
		return strings.TrimLeft(rest, " -–—,/|:")
	}
	return o.Name
}

func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(prose.Clean(text))), " ")
}

// partsOf splits a name such as "Boots - Red / 42".
func partsOf(name string) []string {
	return strings.Split(strings.NewReplacer(" / ", "\n", " - ", "\n", " – ", "\n", " | ", "\n", ", ", "\n").Replace(fold(name)), "\n")
}

// matching returns the variants that go by name, or else by each part of it.
func matching(variants []Variant, name string) []Variant {
	whole, parts := fold(name), partsOf(name)
	var wholly, partly []Variant
	for _, v := range variants {
		if slices.Contains(v.wholes, whole) {
			wholly = append(wholly, v)
		} else if slices.Contains(v.parts, whole) || !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(v.parts, part) }) {
			partly = append(partly, v)
		}
	}
	if wholly != nil {
		return wholly
	}
	return partly
}

// onlyVariant returns the products with only the offers of the variant that p.Variant names.
func (p *Page) onlyVariant() (products []offer.Product, err error) {
	inData, shown := p.variants()
	variants, found := slices.Concat(inData, shown), matching(inData, p.Variant)
	if len(found) == 0 {
		found = matching(shown, p.Variant)
	}
	switch {
	case len(variants) == 0:
		return nil, problem.Errorf(ClassVariant, "the page lists no variants; "+
			"leave {variant} out, and watch the address that the shop has for that variant, or pick it out with {select}").WithKey("variant")
	case len(found) == 0:
		return nil, problem.Errorf(ClassVariant, "the product has no variant %s, only %s; give {variant} one of those", document.Quote(p.Variant), listOf(variants)).WithKey("variant")
	case len(found) > 1:
		return nil, problem.Errorf(ClassVariant, "%s is %d variants: %s; give {variant} one of those", document.Quote(p.Variant), len(found), listOf(found)).WithKey("variant")
	}
	for _, product := range p.products {
		if product = product.Where(func(o offer.Offer) bool { return identityOf(o) == identityOf(found[0].offer) }); len(product.Offers) > 0 {
			products = append(products, product)
		}
	}
	if found[0].shown != nil {
		products = append(products, offer.Product{Name: p.Name(), Format: offer.Shown, Offers: []offer.Offer{*found[0].shown}})
	}
	return products, nil
}

func listOf(variants []Variant) string {
	var names []string
	for _, v := range variants {
		names = append(names, v.String())
	}
	return prose.List(names, 30)
}

// nameOf is what a message calls an offer: the product's name, and the variant's after it.
func (p *Page) nameOf(o offer.Offer, product offer.Product) string {
	name := product.Name
	if name == "" {
		name = p.Name()
	}
	if own := cmp.Or(o.Name, joined(o.Colour, o.Size)); strings.Contains(fold(own), fold(name)) {
		name = own
	} else if own != "" && (len(product.Offers) > 1 || p.Variant != "" || p.addressPicks()) {
		name += ", " + own
	}
	if o.Size != "" && p.Variant != "" && !strings.Contains(" "+fold(name)+" ", " "+fold(o.Size)+" ") {
		name += ", " + o.Size
	}
	return prose.Start(name, maxName)
}
