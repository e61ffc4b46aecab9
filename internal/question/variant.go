package question

import (
	"context"

	"apollobar/internal/document"
	"apollobar/internal/problem"
)

// aVariant starts what a description calls one.
const aVariant = "the variant "

var variantNarrowing = &Narrowing{
	About: About{
		Safe: true,
		Key: Key{
			Name: "variant", Help: "read only the product's variant with this size, colour, `name` or sku", Aliases: []string{"size", "colour", "color", "sku"},
			Example: "M", Label: "Size or colour", Blank: "Any", Hint: "Try lists those that the shop has.", Rare: true,
		},
		fits: func(q Question) *problem.Problem {
			if !q.Condition.Kind.Traits().Product {
				return problem.Of("variant", "variant goes with in_stock, below, above or drops; leave it out")
			}
			return nil
		},
	},
	picks:   "a product's data",
	subject: func(name string) subject { return subject{aVariant + cite(name), "the price of " + cite(name)} },
	// It picks offers and not text, so the condition applies it.
	narrow: func(context.Context, *document.Part, string) error { return nil },
}
