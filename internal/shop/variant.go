package shop

import (
	"cmp"
	"slices"
	"strings"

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
	// Stock is "in stock", "to order" or "out of stock", or "" if the data does not say.
	Stock string `json:"stock,omitempty"`

	offer offer.Offer
}

func (v Variant) String() string {
	if v.Stock == "" {
		return v.Name
	}
	return v.Name + " (" + v.Stock + ")"
}

var stockWords = map[offer.Stock]string{offer.InStock: "in stock", offer.Later: "to order", offer.Gone: "out of stock"}

// Variants returns those in the structured data, if there are at least two.
func (p *Page) Variants() []Variant {
	if variants := p.variants(); len(variants) > 1 {
		return variants
	}
	return nil
}

// variants returns those of the format that lists the most.
func (p *Page) variants() []Variant {
	var most []Variant
	for _, format := range []string{offer.JSONLD, offer.Microdata} {
		var variants []Variant
		for _, product := range p.products {
			for _, o := range product.Offers {
				if product.Format != format || identityOf(o) == (identity{}) || len(variants) == maxVariants {
					continue
				}
				v := Variant{Price: priceText(o), Stock: stockWords[o.Stock()], offer: o}
				if i := slices.IndexFunc(variants, func(v Variant) bool { return identityOf(v.offer) == identityOf(o) }); i < 0 {
					variants = append(variants, v)
				} else if isAvailable(o) && !isAvailable(variants[i].offer) {
					variants[i] = v
				}
			}
		}
		if len(variants) > len(most) {
			most = variants
		}
	}
	p.name(most)
	return most
}

// identity is the same for the offers of one variant, as in several currencies.
type identity struct{ name, colour, size, sku string }

func identityOf(o offer.Offer) identity { return identity{o.Name, o.Colour, o.Size, o.SKU} }

// name gives each variant the plainest name that picks it alone.
func (p *Page) name(variants []Variant) {
	traits := make([][]string, len(variants))
	for i, v := range variants {
		traits[i] = p.traitsOf(v.offer)
	}
	for i, v := range variants {
		o := v.offer
		names := []string{o.Size, o.Colour, joined(o.Colour, o.Size), p.ownName(o), o.Name, o.SKU}
		if o.Size != "" && o.Colour != "" && slices.ContainsFunc(variants, func(v Variant) bool { return v.offer.Colour != o.Colour }) {
			names = names[2:]
		}
		alone := slices.IndexFunc(names, func(name string) bool { return name != "" && slices.Equal(matching(traits, name), []int{i}) })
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

// wholeTraits is how many of a variant's traits are whole names, and not parts of one.
const wholeTraits = 3

// traitsOf returns all that a variant goes by, folded.
func (p *Page) traitsOf(o offer.Offer) []string {
	traits := []string{fold(o.SKU), fold(o.Name), fold(p.ownName(o)), fold(o.Size), fold(o.Colour)}
	return slices.Concat(traits, partsOf(o.Name), partsOf(p.ownName(o)))
}

func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(prose.Clean(text))), " ")
}

// partsOf splits a name such as "Boots - Red / 42".
func partsOf(name string) []string {
	return strings.Split(strings.NewReplacer(" / ", "\n", " - ", "\n", " – ", "\n", " | ", "\n", ", ", "\n").Replace(fold(name)), "\n")
}

// matching returns the indexes of the variants that go by name, or else by each part of it.
func matching(traits [][]string, name string) []int {
	whole, parts := fold(name), partsOf(name)
	for _, matches := range []func([]string) bool{
		func(has []string) bool { return slices.Contains(has[:wholeTraits], whole) },
		func(has []string) bool {
			return slices.Contains(has, whole) || !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(has, part) })
		},
	} {
		var found []int
		for i := range traits {
			if matches(traits[i]) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// onlyVariant leaves the offers of the variant that p.Variant names.
func (p *Page) onlyVariant(products []offer.Product) ([]offer.Product, error) {
	variants := p.variants()
	if len(variants) == 0 {
		return nil, problem.Errorf(ClassVariant, "the page's structured data lists no variants; "+
			"leave {variant} out, and watch the address that the shop has for that variant, or pick it out with {select}").WithKey("variant")
	}
	traits, names := make([][]string, len(variants)), make([]string, len(variants))
	for i, v := range variants {
		traits[i], names[i] = p.traitsOf(v.offer), v.String()
	}
	found := matching(traits, p.Variant)
	if len(found) == 0 {
		return nil, problem.Errorf(ClassVariant, "the product has no variant %s, only %s; give {variant} one of those", quote(p.Variant), list(names, 30)).WithKey("variant")
	}
	if len(found) > 1 {
		several := make([]string, len(found))
		for i, at := range found {
			several[i] = names[at]
		}
		return nil, problem.Errorf(ClassVariant, "%s is %d variants: %s; give {variant} one of those", quote(p.Variant), len(found), list(several, 30)).WithKey("variant")
	}
	want := variants[found[0]].offer
	for i := range products {
		products[i].Offers = slices.DeleteFunc(products[i].Offers, func(o offer.Offer) bool { return identityOf(o) != identityOf(want) })
	}
	return slices.DeleteFunc(products, func(product offer.Product) bool { return len(product.Offers) == 0 }), nil
}

// nameOf is what a message calls an offer: the product's name, and the variant's after it.
func (p *Page) nameOf(o offer.Offer, a account) string {
	name := a.Name
	if name == "" {
		name = p.Name()
	}
	if own := cmp.Or(o.Name, joined(o.Colour, o.Size)); strings.Contains(fold(own), fold(name)) {
		name = own
	} else if own != "" && (len(a.Offers) > 1 || p.Variant != "" || p.addressPicks()) {
		name += ", " + own
	}
	if o.Size != "" && p.Variant != "" && !slices.Contains(strings.Fields(fold(name)), fold(o.Size)) {
		name += ", " + o.Size
	}
	return prose.Start(name, maxName)
}
