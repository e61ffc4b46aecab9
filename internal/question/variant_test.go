package question

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/shop"
)

func TestVariant(t *testing.T) {
	const traits = `{"@type":"Product","sku":%q,"color":%q,"size":%s,"offers":{"price":%d,"priceCurrency":"EUR","availability":%q,"url":"?variant=%[1]s"}}`
	group := lampPage(meta("og:availability", "instock") + linked(`{"@type":"ProductGroup","name":"Desk lamp","hasVariant":[`+
		fmt.Sprintf(traits, "a1", "Red", `"S"`, 20, "InStock")+","+fmt.Sprintf(traits, "a2", "Red", `"XL"`, 30, "OutOfStock")+","+
		fmt.Sprintf(traits, "a3", "Blue", `"S"`, 22, "OutOfStock")+","+fmt.Sprintf(traits, "a4", "Blue", `{"name":"L"}`, 28, "InStock")+`]}`))
	named := lampPage(lamp(`[{"name":"Desk lamp - Oak / 42","availability":"InStock"},{"name":"Desk lamp - Oak / 42.5","availability":"SoldOut"}]`))
	stock := func(name string) question { return valid(t, "in_stock", "true", "variant", name) }
	try(t, map[string]example{
		"a size":             {stock("l"), group, met, "In stock: Desk lamp, Blue / L 28 EUR"},
		"a size that's gone": {stock("XL"), group, notYet, "Desk lamp, Red / XL: OutOfStock"},
		"a sku":              {stock("A3"), group, notYet, ""},
		"colour and size":    {stock("red / s"), group, met, ""},
		"in either order":    {stock("S, Blue"), group, notYet, ""},
		"over the address":   {stock("XL"), at("?variant=a1", group), notYet, ""},
		"its price":          {valid(t, "below", "25", "variant", "L"), group, notYet, "28 is not"},
		"several":            {stock("S"), group, shop.ClassVariant, `"S" is 2 variants: Red / S (in stock), Blue / S (out of stock)`},
		"none":               {stock("M"), group, shop.ClassVariant, "only Red / S (in stock), Red / XL (out of stock), Blue / S (out of stock), Blue / L (in stock)"},
		"part of a name":     {stock("42"), named, met, "Desk lamp - Oak / 42"},
		"only whole":         {stock("42.5"), named, notYet, ""},
		"part of a word":     {stock("4"), named, shop.ClassVariant, "Oak / 42 (in stock)"},
		"no variants":        {stock("M"), lampPage(`<button>Add to cart</button>`), shop.ClassVariant, "lists no variants"},
	})

	first := inStock
	first.Guess = true
	v, _, _ := ask(t, first, group, Baseline{})
	if len(v.Found.Variants) != 4 {
		t.Fatalf("found %+v", v.Found)
	}
	for _, variant := range v.Found.Variants {
		if _, got, said := ask(t, stock(variant.Name), group, Baseline{}); (got == met) != (variant.Stock == "in stock") || got == shop.ClassVariant {
			t.Errorf("%v: got %s: %s", variant, got, said)
		}
	}
}

func TestVariantGoesWithAProduct(t *testing.T) {
	for want, keys := range map[string][]string{"goes with below, above, drops or in_stock": {"contains", "a"}, "both select and variant": {"below", "3", "select", "p"}} {
		if _, err := typed(t, append(keys, "variant", "M")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", keys, err)
		}
	}
}
