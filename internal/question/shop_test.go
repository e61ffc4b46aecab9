package question

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/shop"
)

func lampPage(body string) document.Raw {
	return htmlPage(`<title>Desk lamp</title><h1>Desk lamp</h1>` + body)
}

func lamp(offers string) string { return linked(productData("Desk lamp", offers)) }

func at(query string, doc document.Raw) document.Raw {
	doc.URL += query
	return doc
}

func meta(property, content string) string {
	return fmt.Sprintf(`<meta property=%q content=%q>`, property, content)
}

const causeUnclear = "unclear stock"

func TestStockDataIsHeldToThePage(t *testing.T) {
	has, gone := lamp(`{"price":24,"availability":"InStock"}`)+`<p>€24</p>`, lamp(`{"availability":"OutOfStock"}`)
	sizes := lamp(`[{"sku":"1","availability":"InStock"},{"sku":"2","availability":"SoldOut"}]`)
	const button, soldOut = `<button>Add to cart</button>`, `<p>Out of stock</p><button disabled>Sold out</button>`
	try(t, map[string]example{
		"sold out":                   {inStock, lampPage(has + soldOut), notYet, `the page says "Out of stock" and "Sold out", though the shop's data says in stock`},
		"only in words":              {inStock, lampPage(has + `<p>Derzeit nicht verfügbar</p>`), notYet, ""},
		"to pre-order":               {inStock, lampPage(has + `<button>Pre-order</button>`), notYet, ""},
		"its price":                  {below(30), lampPage(has + soldOut), notYet, "but it is out of stock"},
		"the page says both":         {inStock, lampPage(has + `<p>Out of stock</p>` + button), Unsure, "says both"},
		"both, and no data":          {inStock, lampPage(`<p>Out of stock</p>` + button), causeUnclear, `says both: "Out of stock" and "Add to cart"`},
		"the data lags":              {inStock, lampPage(gone + `<p>In stock</p>` + button), Unsure, "the shop's data says"},
		"a button always":            {inStock, lampPage(gone + button), notYet, ""},
		"choose a size first":        {inStock, lampPage(has + `<button disabled>Add to cart</button>`), met, ""},
		"a way of delivery":          {inStock, lampPage(has + button + `<p>Not available</p>`), met, ""},
		"for a script to show":       {inStock, lampPage(has + button + `<p v-show=gone>Sold out</p>`), met, ""},
		"a neighbour":                {inStock, lampPage(has + `<div><a href=/p/bulb><img>Bulb</a>` + soldOut + `</div>`), met, ""},
		"in the footer":              {inStock, lampPage(has + `<footer>` + soldOut + `</footer>`), met, ""},
		"another size is open":       {inStock, lampPage(sizes + soldOut), met, ""},
		"an unlisted size, unshown":  {inStock, at("?sku=3", lampPage(sizes)), causeUnclear, "does not list"},
		"an unlisted size, for sale": {inStock, at("?sku=3", lampPage(sizes+button)), met, ""},
		"the last breadcrumb": {inStock, lampPage(linked(`[{"@type":"BreadcrumbList","itemListElement":[{"item":{"@id":"/p/boots"}}]},` +
			`{"@type":"Product","@id":"/p/boots","offers":{"availability":"InStock"}}]`)), met, ""},
		"an unlisted size": {inStock, at("?variant=3", lampPage(sizes+soldOut)), notYet, ""},
	})
}

func TestPriceDataIsHeldToThePage(t *testing.T) {
	untaxed := lamp(`{"priceCurrency":"EUR","priceSpecification":{"price":250,"valueAddedTaxIncluded":false}}`)
	reduced := lampPage(lamp(`{"price":279}`) + `<p class=price><del>€279</del> <ins>€223</ins></p>`)
	try(t, map[string]example{
		"before tax":          {below(280), lampPage(untaxed + `<p>€300.00</p>`), causeAmbiguous, `"€300.00" is 300, "250 EUR" is 250`},
		"both are shown":      {below(280), lampPage(untaxed + `<p class=price>€300.00 (€250.00 net)</p>`), causeAmbiguous, ""},
		"untaxed, unsaid":     {below(280), lampPage(lamp(`{"price":250}`) + `<p>€300</p><p>€250 excl. VAT</p>`), causeAmbiguous, ""},
		"untaxed, in words":   {below(280), lampPage(lamp(`{"price":250}`) + `<p>250,00 € zzgl. MwSt.</p><p>297,50 € inkl. MwSt.</p>`), causeAmbiguous, ""},
		"an unlisted variant": {below(300), at("?variant=9", lampPage(lamp(`[{"price":259},{"price":399}]`)+`<p>€399</p>`)), causeAmbiguous, ""},
		"before conversion":   {below(200), lampPage(lamp(`{"price":549,"priceCurrency":"EUR"}`) + `<p class=price>€132</p><p>549 AED</p>`), causeAmbiguous, ""},
		"one decimal":         {below(100), lampPage(lamp(`{"price":94.9,"priceCurrency":"GBP"}`)), met, "Desk lamp: 94.90 GBP"},
		"only for members":    {below(280), lampPage(lamp(`{"price":250}`) + `<p>€300</p><p>Members: €250</p>`), causeAmbiguous, ""},
		"tax is not shown":    {below(280), lampPage(untaxed + `<p>€250.00</p>`), met, ""},
		"a sale":              {below(250), reduced, causeAmbiguous, `"€223" is 223, "279" is 279; add select: 'body .price' to read "€223"`},
		"both are below":      {below(300), reduced, met, "Desk lamp: €223, reduced from €279\nThat is below 300"},
		"a sale has ended":    {below(250), lampPage(lamp(`{"price":223}`) + `<p>€279</p>`), causeAmbiguous, ""},
		"a dearer variant":    {below(300), lampPage(lamp(`[{"price":259},{"price":399}]`) + `<p>€399</p>`), met, "259 is below"},
		"within a range":      {below(300), lampPage(lamp(`{"lowPrice":259,"highPrice":399}`) + `<p>€320</p>`), met, "259 is below"},
		"a price per meal":    {below(50), lampPage(lamp(`{"price":56}`) + `<p class=price>$2.65 per meal</p>`), notYet, "56 is not"},
		"an accessory":        {below(60), lampPage(lamp(`{"price":56}`) + `<p>Carrying case, $79</p>`), met, "56 is below"},
		"formats disagree":    {below(55), lampPage(meta("og:price:amount", "50") + lamp(`{"price":60}`) + `<p>$60</p>`), notYet, "60 is not"},
		"points in pesos":     {below(300000), lampPage(lamp(`{"price":229990,"priceCurrency":"CLP"}`) + `<span itemprop=price>$249.990</span>`), met, "Desk lamp: $249.990\n249990 is below"},
		"pesos are not low":   {below(300), lampPage(lamp(`{"price":229990,"priceCurrency":"CLP"}`) + `<span itemprop=price>$249.990</span>`), notYet, "249990 is not"},
	})
}

func TestOffersThatDoNotCount(t *testing.T) {
	own := lamp(`{"price":400}`)
	carousel := strings.Repeat(`<div itemtype="https://schema.org/Product"><b itemprop=price content=20></b></div>`, 2)
	for name, doc := range map[string]document.Raw{
		"another sku":       at("?id=7002", lampPage(lamp(`[{"price":259,"sku":"7001"},{"price":400,"sku":"7002"}]`)+`<p>€400</p>`)),
		"another size":      at("?size=l", lampPage(lamp(`[{"price":259,"size":"S"},{"price":400,"size":"L"}]`))),
		"at another path":   lampPage(lamp(`[{"price":259,"url":"/p/red"},{"price":400,"url":"/p/boots"}]`)),
		"a sale to come":    lampPage(lamp(`{"priceSpecification":[{"price":400},{"price":200,"priceType":"SalePrice","validFrom":"2931-01-01"}]}`)),
		"a sale gone by":    lampPage(lamp(`{"priceSpecification":[{"price":400},{"price":200,"priceType":"SalePrice","validThrough":"2020-01-01T10:00"}]}`)),
		"an offer to come":  lampPage(lamp(`[{"price":400},{"price":200,"validFrom":"2931-01-01"}]`)),
		"a lone stale date": lampPage(lamp(`{"priceSpecification":{"price":400,"validThrough":"2020-01-01"}}`)),
		"an old Open Graph sale": lampPage(meta("product:price:amount", "400") + meta("product:sale_price:amount", "200") +
			meta("product:sale_price_dates:end", "2020-06-01T00:00")),
		"damaged":              lampPage(lamp(`[{"price":400},{"price":200,"itemCondition":"https://schema.org/DamagedCondition"}]`)),
		"a carousel":           lampPage(own + carousel),
		"a carousel within":    lampPage(`<div itemscope itemtype=Product><b itemprop=price content=400></b>` + carousel + `</div>`),
		"a basket in the menu": lampPage(`<nav><b itemprop=price content=20></b></nav>` + own),
		"the item offered":     lampPage(linked(`{"@type":"Offer","itemOffered":` + productData("Desk lamp", `{"price":400}`) + `}`)),
		"for one item":         lampPage(lamp(`{"priceSpecification":{"price":400,"referenceQuantity":{"value":1,"unitCode":"C62"}}}`)),
	} {
		try(t, map[string]example{name: {below(300), doc, notYet, "400 is not"}})
	}
	sized := func(sku, availability string) string {
		return fmt.Sprintf(`{"@type":"Product","name":"Desk lamp","sku":%q,"offers":{"availability":%q}}`, sku, availability)
	}
	each := lampPage(linked(`[` + sized("7-35", "OutOfStock") + `,` + sized("7-36", "InStock") + `]`))
	try(t, map[string]example{
		"a product each, gone": {inStock, at("?sku=7-35", each), notYet, ""},
		"a product each, here": {inStock, at("?sku=7-36", each), met, ""},
		"for one kilogram":     {below(300), lampPage(lamp(`{"priceSpecification":{"price":4,"referenceQuantity":{"value":1,"unitCode":"KGM"}}}`)), causeNoData, ""},
		"only a carousel":      {below(300), lampPage(carousel), causeNoData, ""},
	})
}

func TestDescriptionsOfOneProductAddUp(t *testing.T) {
	const offer = `{"price":24,"availability":"InStock"}`
	offerless := func(name string) string {
		return `<div itemscope itemtype=Product><meta itemprop=name content="` + name + `"></div>`
	}
	for name, body := range map[string]string{
		"Open Graph":     lamp(offer) + meta("og:title", "ACME Desk lamp") + meta("product:price:amount", "24"),
		"a longer name":  lamp(offer) + offerless("ACME Desk lamp"),
		"a shorter name": linked(productData("ACME Desk lamp", offer)) + offerless("Desk lamp"),
	} {
		try(t, map[string]example{name + ", stock": {inStock, lampPage(body), met, ""}, name + ", price": {below(30), lampPage(body), met, ""}})
	}
}

func TestWhatIsLeftWhereAPriceWas(t *testing.T) {
	for _, text := range []string{
		`$25/mo`, `4 payments of $60`, `25 € mtl.`, `RRP £249`, `UVP 249 €`, `Ships in 2-3 days`, `Lieferzeit: 3 Tage`, `July, 2004`, `4.5 stars`,
		`Free shipping on orders $49+`, `Free delivery over £50`, `Versandkostenfrei ab 29 €`, `Spend $100, get a gift`,
		`As low as $25 with Affirm`, `Rata od 25 zł`, `PVP recomendado 249 €`, `Spedizione gratuita sopra i 49 €`, `Lowest price in the last 30 days: €189`,
	} {
		try(t, map[string]example{text: {below(300).in("#p"), price(text), causeNoNumber, ""}})
	}
	try(t, map[string]example{
		"a plan is watched": {below(20).in("#p"), price(`$18/mo`), met, ""},
		"a wait is watched": {below(3).in("#p"), price(`Ships in 2 days`), met, ""},
		"before tax":        {below(280).in("#p"), price(`€300 (€250 excl. VAT)`), notYet, "300 is not"},
		"a message":         {below(300).in(".price"), lampPage(`<p class=price><s>€349</s> €279</p>`), met, "Desk lamp: €279, reduced from €349"},
	})
}

// typed makes a question of keys and values, as the file gives them.
func typed(t *testing.T, pairs ...string) (question, error) {
	t.Helper()
	q, mistake := new(Parser).Parse(setting.ValuesOf(append(pairs, "url", pageURL)...))
	if mistake != nil {
		return question{}, mistake
	}
	return question{Question: q}, nil
}

func valid(t *testing.T, pairs ...string) question {
	t.Helper()
	q, err := typed(t, pairs...)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestAPercentageIsNoPrice(t *testing.T) {
	try(t, map[string]example{
		"in the data":  {valid(t, "below", "10%"), lampPage(lamp(`{"price":8}`)), "invalid", "use drops: 10%"},
		"on the page":  {valid(t, "below", "10%", "select", "#p"), price(`$24`), "invalid", "use drops: 10%"},
		"a percentage": {valid(t, "below", "10%", "select", "#p"), price(`Battery 8%`), met, ""},
	})
}

func TestStockInAPart(t *testing.T) {
	q := inStock.in("#p")
	try(t, map[string]example{
		"a button":       {q, lampPage(`<p>$24</p><div id=p><button>Add to cart</button></div>`), met, "In stock: Desk lamp $24"},
		"disabled":       {q, price(`<button disabled>Add to cart</button>`), notYet, "(disabled)"},
		"its label":      {q, htmlPage(`<button disabled><span id=p>Add to cart</span></button>`), notYet, ""},
		"a size":         {q, htmlPage(`<select><option id=p disabled>M</select>`), notYet, ""},
		"words":          {q, price(`Auf Lager`), met, ""},
		"negated":        {q, price(`Nicht auf Lager`), notYet, ""},
		"neither":        {q, price(`A fine lamp`), causeUnclear, "neither"},
		"hidden":         {q, htmlPage(`<p id=p hidden>In stock</p>`), causeUnclear, "neither"},
		"both":           {q, price(`<p>Sold out</p><button>Add to cart</button>`), causeUnclear, "both"},
		"data and words": {q, price(microdata("Boots", "5", "InStock") + `<p>Sold out</p>`), notYet, ""},
	})
}

func TestOnlyAFirstCheckGuesses(t *testing.T) {
	const box = `<div class=offer><p class=price>%s</p><button>Add to cart</button></div>`
	plain := lampPage(fmt.Sprintf(box, "$24"))
	for name, c := range map[string]struct {
		q        question
		doc      document.Raw
		unguided string
		want     Found
	}{
		"a price":     {below(30), plain, "add select: '.offer .price' to read \"$24\"", Found{Find: shop.Find{Select: ".offer .price"}}},
		"a drop":      {valid(t, "drops", "true"), plain, "add select: '.offer .price'", Found{Find: shop.Find{Select: ".offer .price"}}},
		"the stock":   {inStock, plain, `add select: 'body' to read "Add to cart"`, Found{Find: shop.Find{Select: "body"}}},
		"either mark": {below(30), lampPage(fmt.Sprintf(box, "$3.340")), `and decimal: ","`, Found{Find: shop.Find{Select: ".offer .price", Decimal: ","}}},
		"stale data":  {below(30), lampPage(lamp(`{"price":35}`) + fmt.Sprintf(box, "$24")), "add select", Found{Find: shop.Find{Select: ".offer .price"}}},
	} {
		t.Run(name, func(t *testing.T) {
			if v, got, said := ask(t, c.q, c.doc, Baseline{}); got == met || got == notYet || v.Found != nil || !strings.Contains(said, c.unguided) {
				t.Errorf("a later check gave %s: %s", got, said)
			}
			guessing := c.q
			guessing.Guess = true
			first, outcome, said := ask(t, guessing, c.doc, Baseline{})
			if first.Found == nil || first.Found.Select != c.want.Select || first.Found.Decimal != c.want.Decimal {
				t.Fatalf("found %+v: %s", first.Found, said)
			}
			saved := c.q
			first.Found.Keys(saved.Set)
			if next, got, said := ask(t, saved, c.doc, Baseline{}); got != outcome || next.Seen != first.Seen || next.Baseline != first.Baseline {
				t.Errorf("the saved watch gave %s: %s", got, said)
			}
		})
	}
	for name, q := range map[string]question{"good data": below(30), "a part that was given": below(30).in("p")} {
		q.Guess = true
		if v, got, _ := ask(t, q, lampPage(lamp(`{"price":24}`)+fmt.Sprintf(box, "$24")), Baseline{}); got != met || v.Found != nil {
			t.Errorf("%s: got %s, and found %+v", name, got, v.Found)
		}
	}
}
