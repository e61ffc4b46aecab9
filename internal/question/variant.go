package question

import "apollobar/internal/files/setting"

// aVariant starts what a description calls one.
const aVariant = "the variant "

// variantKey picks offers and not text, so it is an option of the conditions that read them.
var variantKey = &setting.Key{
	Name: "variant", Help: "read only the product's variant with this size, colour, `name` or sku", Aliases: []string{"size", "colour", "color", "sku"},
	Example: "M", Label: "Size or colour", Blank: "Any",
}
