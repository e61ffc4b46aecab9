package question

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/document"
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
		"a size that's gone": {stock("XL"), group, notYet, "Desk lamp, Red / XL: out of stock"},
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

func TestSizesThatThePageOnlyShows(t *testing.T) {
	const off = `class="size sold-out"`
	for name, c := range map[string]struct{ box, gone, here string }{
		"a drop-down":        {`<select><option value="">Choose a size%s</select>`, `<option>%s - Sold out`, `<option>%s`},
		"disabled options":   {`<select>%s</select>`, `<option disabled>%s`, `<option>%s`},
		"with no dash":       {`<select>%s</select>`, `<option>%s sold out`, `<option>%s (only 2 left)`},
		"buttons":            {`<div>%s</div>`, `<button disabled>%s</button>`, `<button>%s</button>`},
		"a class":            {`<div>%s</div>`, `<a ` + off + `>%s</a>`, `<a class=size>%s</a>`},
		"rows":               {`<ul>%s</ul>`, `<li><b>%s</b> <small>Sold out</small>`, `<li><b>%s</b>`},
		"radio buttons":      {`<p>%s</p>`, `<input type=radio name=s id=%s disabled><label for=%[1]s>%[1]s</label>`, `<input type=radio name=s id=%s><label for=%[1]s>%[1]s</label>`},
		"words for everyone": {`<p>%s</p>`, `<label><input type=radio disabled>%s<i class=sr-only>Sold out</i></label>`, `<label><input type=radio>%s<i class=sr-only>Sold out</i></label>`},
	} {
		page := func(m, l string) document.Raw {
			return lampPage(costs("$50") + fmt.Sprintf(c.box, fmt.Sprintf(c.here, "S")+fmt.Sprintf(m, "M")+fmt.Sprintf(l, "L")) + buyButton)
		}
		t.Run(name, func(t *testing.T) {
			first := inStock
			first.Guess = true
			if v, _, _ := ask(t, first, page(c.gone, c.here), Baseline{}); v.Found == nil || fmt.Sprint(v.Found.Variants) != "[S (in stock) M (out of stock) L (in stock)]" {
				t.Errorf("found %+v", v.Found)
			}
			for _, q := range []question{valid(t, "in_stock", "true", "variant", "m"), valid(t, "below", "60", "variant", "M")} {
				follow(t, q, step{page(c.gone, c.gone), notYet, "out of stock"}, step{page(c.gone, c.here), notYet, ""},
					step{page(c.here, c.gone), met, "Desk lamp, M"}, step{page(c.here, c.here), met, "$50"})
			}
		})
	}
}

func TestWhatAShownSizeCannotTell(t *testing.T) {
	m, cheap := valid(t, "in_stock", "true", "variant", "M"), valid(t, "below", "60", "variant", "M")
	menu := func(options string) string { return `<select>` + options + `</select>` }
	plain := menu(`<option>S<option>M`)
	try(t, map[string]example{
		"all is sold out":       {m, lampPage(costs("$50") + plain + goneButton), notYet, ""},
		"the open one is":       {m, lampPage(costs("$50") + menu(`<option selected>S - Sold out<option>M`) + goneButton), met, ""},
		"the data says so":      {m, lampPage(lamp(`{"availability":"OutOfStock"}`) + plain + buyButton), notYet, ""},
		"unknown words":         {m, lampPage(costs("$50") + menu(`<option>S<option>M - Uppselt`) + buyButton), causeUnclear, ""},
		"no sign at all":        {m, lampPage(plain), causeUnclear, ""},
		"the data drops it":     {m, lampPage(lamp(`[{"size":"S","availability":"InStock"},{"size":"L","availability":"InStock"}]`) + plain + buyButton), shop.ClassVariant, ""},
		"a price of its own":    {cheap, lampPage(costs("$50") + menu(`<option>S - $50<option>M - $70`) + buyButton), notYet, "70 is not"},
		"a larger pack":         {valid(t, "below", "60", "variant", "50 ml"), lampPage(costs("$50") + menu(`<option selected>30 ml<option>50 ml`) + buyButton), causeNoData, ""},
		"the pack that is open": {valid(t, "below", "60", "variant", "30 ml"), lampPage(costs("$50") + menu(`<option selected>30 ml<option>50 ml`) + buyButton), met, ""},
		"a surcharge":           {cheap, lampPage(costs("$50") + menu(`<option>S<option>M (+$20)`) + buyButton), causeNoData, ""},
		"a range of prices":     {cheap, lampPage(lamp(`{"lowPrice":50,"highPrice":70}`) + plain + buyButton), causeNoData, ""},
		"quantities are none":   {valid(t, "in_stock", "true", "variant", "2"), lampPage(menu(`<option>1<option>2<option>3`) + buyButton), shop.ClassVariant, "lists no variants"},
		"an option, selected":   {inStock.in("#m"), lampPage(menu(`<option>S - Sold out<option id=m>M`)), met, "Desk lamp, M"},
		"a row, selected":       {inStock.in("#m"), lampPage(`<ul><li>S<li id=m>M</ul>` + buyButton), met, "Desk lamp, M"},
		"a row that is gone":    {inStock.in("#m"), lampPage(`<ul><li>S<li id=m>M <small>Sold out</small></ul>` + buyButton), notYet, ""},
		"one that is sold out":  {inStock.in("#m"), lampPage(menu(`<option>S<option id=m>M - Sold out`)), notYet, ""},
	})
}

func TestThePageCompletesTheDataOfVariants(t *testing.T) {
	coded := lamp(`[{"sku":"7001","price":195,"availability":"InStock"},{"sku":"7002","price":315,"availability":"SoldOut"},{"sku":"7003","price":99,"availability":"InStock"}]`)
	const sizes = `<button>30 ml</button><button>50 ml</button><button>15 ml</button>`
	unstocked := lamp(`[{"size":"S","price":549,"priceCurrency":"EUR"},{"size":"M","price":549,"priceCurrency":"EUR"}]`) +
		`<p class=price>€132</p><p>549 AED</p><select><option>S<option disabled>M</select>` + buyButton
	stock := func(name string) question { return valid(t, "in_stock", "true", "variant", name) }
	try(t, map[string]example{
		"by their order":      {stock("50 ml"), lampPage(coded + sizes + buyButton), notYet, ""},
		"its price":           {valid(t, "below", "100", "variant", "15 ml"), lampPage(coded + sizes + buyButton), met, "99 is below"},
		"still by its code":   {stock("7001"), lampPage(coded + sizes + buyButton), met, ""},
		"by their codes":      {stock("M"), lampPage(coded + `<select><option value=7003>S<option value=7002>M</select>` + buyButton), notYet, ""},
		"in no known order":   {stock("M"), lampPage(coded + `<select><option>S<option>M<option>L</select>` + buyButton), causeUnclear, ""},
		"stock from the page": {stock("S"), lampPage(unstocked), met, ""},
		"gone on the page":    {stock("M"), lampPage(unstocked), notYet, ""},
		"price from the page": {valid(t, "below", "140", "variant", "S"), lampPage(unstocked), met, "132 is below"},
	})
}
