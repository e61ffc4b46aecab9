package question

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/document"
	"apollobar/internal/shop"
)

const (
	causeNoData   = shop.ClassNoData
	causeConflict = shop.ClassConflict
)

func linked(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

func productData(name, offers string) string {
	return fmt.Sprintf(`{"@type":"Product","name":%q,"offers":%s}`, name, offers)
}

func boots(offers string) document.Raw { return htmlPage(linked(productData("Boots", offers))) }

func microdata(name, price, availability string) string {
	return `<div itemscope itemtype="https://schema.org/Product"><p itemprop=brand itemscope><b itemprop=name>Acme</b></p><b itemprop=name>` + name +
		`</b><p itemprop=offers itemscope itemtype="https://schema.org/Offer"><span itemprop=price>` + price +
		`</span><link itemprop=availability href="https://schema.org/` + availability + `"></p></div>`
}

func TestLowestOffer(t *testing.T) {
	socks := productData("Socks", `{"price":5}`)
	for name, body := range map[string]string{
		"written two ways": `<meta itemprop="price" content="64.50">` + linked(`{"@type":"Product","offers":{"price":64.5}}`),
		"list of offers":   linked(productData("Boots", `[{"price":"80.00"},{"price":"64,50"}]`)),
		"array":            linked(`[{"@type":"Organization"},` + productData("Boots", `{"price":"$64.50"}`) + `]`),
		"graph":            linked(`{"@graph":[{"@type":["Thing","schema:Product"],"offers":{"@id":"#o"}},{"@id":"#o","@type":"Offer","price":64.5}]}`),
		"main entity":      linked(`{"@type":"ItemPage","mainEntity":`+productData("Boots", `{"price":64.5}`)+`}`) + linked(socks),
		"aggregate":        linked(productData("Boots", `{"@type":"AggregateOffer","lowPrice":64.5,"highPrice":99}`)),
		"aggregate lists":  linked(productData("Boots", `{"lowPrice":10,"offers":[{"price":10,"availability":"SoldOut"},{"price":64.5}]}`)),
		"variants":         linked(`{"@type":"ProductGroup","hasVariant":[` + productData("S", `{"price":70}`) + `,` + productData("M", `{"price":64.5}`) + `]}`),
		"one name":         linked(productData("Boots", `{"price":80}`)) + linked(productData("Boots", `{"price":64.5}`)),
		"specification": linked(productData("Boots", `{"priceSpecification":[{"price":90,"priceType":"https://schema.org/StrikethroughPrice"},
			{"price":50,"validForMemberTier":{}},{"price":2,"referenceQuantity":{}},{"price":64.5}]}`)),
		"sale price": linked(productData("Boots", `{"priceSpecification":[{"price":90},{"price":64.5,"priceType":"SalePrice"}]}`)),
		"bulk price": linked(productData("Boots", `{"priceSpecification":[{"price":50,"eligibleQuantity":{"minValue":10}},{"price":64.5}]}`)),
		"not for all": linked(productData("Boots", `[{"price":50,"eligibleQuantity":{"minValue":"10"}},{"price":55,"validForMemberTier":{}},
			{"price":5,"businessFunction":"http://purl.org/goodrelations/v1#LeaseOut"},{"price":64.5,"eligibleQuantity":{"minValue":1}}]`)),
		"unit price": `<p itemscope itemtype=Offer><b itemprop=priceSpecification itemscope><meta itemprop=price content=2><meta itemprop=referenceQuantity content=1></b>
			<b itemprop=priceSpecification itemscope><meta itemprop=price content=64.5></b>`,
		"only for hire":  linked(productData("Boots", `{"price":64.5,"businessFunction":"LeaseOut"}`)),
		"entities":       linked(productData("Boots", `{"price":"&#36;64.50"}`)),
		"longer name":    `<h1>Trail boots</h1>` + linked(`{"@type":"Product","name":"Acme Boots, brown","url":"/en/boots","offers":{"price":64.5}}`),
		"shipping":       linked(productData("Boots", `{"price":64.5,"shippingDetails":{"shippingRate":{"value":4,"price":4}},"addOn":{"price":1}}`)),
		"event":          linked(`{"@type":"MusicEvent","offers":{"price":64.5}}`),
		"out of stock":   linked(productData("Boots", `[{"price":20,"availability":"http://schema.org/OutOfStock"},{"price":64.5,"availability":"PreOrder"}]`)),
		"zero":           linked(productData("Boots", `[{"price":0},{"price":""},{"price":64.5}]`)),
		"related":        linked(`{"@type":"Product","offers":{"price":64.5},"isRelatedTo":[` + socks + `]}`),
		"item list":      linked(productData("Boots", `{"price":64.5}`)) + linked(`{"@type":"ItemList","itemListElement":[{"item":`+socks+`}]}`),
		"by heading":     `<h1>Boots</h1>` + linked(socks) + linked(productData("Boots", `{"price":64.5}`)),
		"whole heading":  `<h1>Boots Pro</h1>` + linked(productData("Boots", `{"price":5}`)) + linked(productData("Boots Pro", `{"price":64.5}`)),
		"by title":       `<title>Boots | Shop</title>` + microdata("Socks", "5", "InStock") + microdata("Boots", "64,50 €", "InStock"),
		"by address":     linked(socks) + linked(`{"@type":"Product","name":"B","url":"/p/boots/","offers":{"price":64.5}}`),
		"suggestion box": microdata("Boots", "64<sup>50</sup>", "InStock") + `<div class="related-products">` + microdata("Socks", "5", "InStock") + `</div>`,
		"Open Graph":     `<meta property="product:price:amount" content="80"><meta property="product:sale_price:amount" content="64.50">`,
		"first variant":  `<meta property="og:price:amount" content="80.00">` + linked(productData("Boots", `[{"price":80},{"price":64.5}]`)),
		"beside broken":  linked(`{"@type":`) + linked(productData("Boots", `{"price":64.5}`)),
		"untidy":         linked("//<![CDATA[\n" + `{"@type":"Product","description":"a` + "\n" + `b","offers":{"price":64.5}};` + "\n//]]>"),
	} {
		t.Run(name, func(t *testing.T) {
			for limit, want := range map[float64]string{70: met, 64.5: notYet} {
				if v, got, said := ask(t, below(limit), htmlPage(body), Baseline{}); got != want || *v.Value != 64.5 {
					t.Errorf("below %v: got %s: %s", limit, got, said)
				}
			}
		})
	}
}

func TestDoubtfulOffers(t *testing.T) {
	q := below(70)
	try(t, map[string]example{
		"evidence":            {q, boots(`{"price":"64.50","priceCurrency":"USD"}`), met, "64.5 is below 70\nBoots: 64.50 USD"},
		"above":               {above(70), boots(`[{"price":60},{"price":80}]`), notYet, ""},
		"from curl":           {q, output(`<!doctype html>` + linked(productData("Boots", `{"price":5}`))), met, ""},
		"none":                {q, htmlPage(`<p>$5`), causeNoData, "add select"},
		"only a list":         {q, htmlPage(linked(`{"@type":"ItemList","itemListElement":[` + productData("Socks", `{"price":5}`) + `]}`)), causeNoData, ""},
		"broken":              {q, htmlPage(linked(`{"offers":{"price":5,}}`)), causeNoData, "cannot be read"},
		"only zero":           {q, boots(`{"price":"0.00"}`), "placeholder price", ""},
		"words":               {q, boots(`{"price":"on request"}`), causeNoNumber, ""},
		"sold out":            {q, boots(`{"price":5,"availability":"OutOfStock"}`), notYet, "but it is out of stock"},
		"either mark":         {q, boots(`{"price":"1.299"}`), causeAmbiguous, "decimal"},
		"comma in yen":        {q, boots(`{"price":"12,800","priceCurrency":"JPY"}`), notYet, "12800 is not"},
		"point in yen":        {above(500), boots(`{"price":"299.000","priceCurrency":"JPY"}`), causeAmbiguous, ""},
		"only another's":      {q, htmlPage(`<h1>Boots</h1>` + linked(`{"@type":"Product","name":"Socks","url":"/p/socks","offers":{"price":5}}`)), causeNoData, ""},
		"only the shop's app": {q, htmlPage(`<h1>Boots</h1>` + linked(`{"@type":"MobileApplication","name":"Shop","offers":{"price":1}}`)), causeNoData, ""},
		"own is broken":       {q, htmlPage(linked(`{"name":"Boots 9" tall","offers":{"price":80}}`) + linked(productData("Socks", `{"price":5}`))), causeNoData, "cannot be read"},
		"JSON number":         {q, boots(`{"price":1.299}`), met, ""},
		"currencies":          {q, boots(`[{"price":75,"priceCurrency":"USD"},{"price":60,"priceCurrency":"GBP"}]`), causeAmbiguous, "60 GBP"},
		"formats disagree":    {q, htmlPage(`<meta property="og:price:amount" content="60">` + linked(productData("Boots", `{"price":80}`))), causeAmbiguous, ""},
		"two in one item":     {q, htmlPage(`<p itemscope><b itemprop=price>5</b><b itemprop=price>80</b>`), causeAmbiguous, ""},
		"items multiply":      {q, htmlPage(`<div itemscope>` + strings.Repeat(`<div itemprop="offers offers" itemscope>`, 200)), causeNoData, ""},
		"which product":       {q, htmlPage(linked(productData("Boots", `{"price":80}`)) + linked(productData("Socks", `{"price":5}`))), causeAmbiguous, ""},
		"own has no offer":    {q, htmlPage(`<h1>Boots</h1>` + linked(productData("Boots", `[]`)) + linked(productData("Socks", `{"price":5}`))), causeNoData, ""},
		"one has no offer":    {q, htmlPage(linked(productData("Boots", `[]`)) + linked(productData("Socks", `{"price":5}`))), causeConflict, `"Boots"`},
		"ignored":             {q.without("#more"), htmlPage(microdata("Boots", "80", "InStock") + `<div id=more>` + microdata("Socks", "5", "InStock")), notYet, ""},
		"references circle":   {q, htmlPage(linked(`{"@id":"a","name":"a","offers":["a","a","a","a","a","a","a","a","a"]}`)), causeNoData, "references"},
	})
}

func TestInStock(t *testing.T) {
	sizes := linked(`{"@type":"ProductGroup","name":"Boots","hasVariant":[
		{"name":"Boots 41","offers":{"url":"?variant=41","availability":"InStock","price":80,"priceCurrency":"EUR"}},
		{"name":"Boots 42","offers":{"url":"?variant=42","availability":"OutOfStock"}}]}`)
	size := func(query string) document.Raw {
		return document.Raw{Body: []byte(sizes), ContentType: "text/html", URL: pageURL + query}
	}
	examples := map[string]example{
		"any variant":      {inStock, size(""), met, "In stock: Boots 41 80 EUR"},
		"variant in stock": {inStock, size("?variant=41"), met, ""},
		"variant is not":   {inStock, size("?utm_source=a&variant=42"), notYet, "out of stock"},
		"first variant":    {inStock, htmlPage(`<meta property="og:availability" content="oos">` + sizes), met, "1 in stock, 1 out of stock"},
		"variant unlisted": {inStock, size("?variant=43"), causeNoData, "other variants"},
		"aggregate":        {inStock, boots(`{"lowPrice":5,"availability":"InStock","offers":[{"availability":"SoldOut"}]}`), notYet, ""},
		"microdata":        {inStock, htmlPage(microdata("Boots", "5", "InStock")), met, ""},
		"selected":         {inStock.in("#b"), htmlPage(microdata("41", "5", "InStock") + `<div id=b>` + microdata("42", "5", "SoldOut")), notYet, ""},
		"Open Graph":       {inStock, htmlPage(`<meta property="product:availability" content="in stock">`), met, ""},
		"reference":        {inStock, boots(`{"availability":{"@id":"schema:InStock"}}`), met, ""},
		"JSON":             {inStock, jsonPage(productData("Boots", `{"availability":"InStock"}`)), met, ""},
		"jq":               {inStock.jq(".[1]"), output(`[{"availability":"InStock"},{"availability":"SoldOut"}]`), notYet, ""},
		"from curl":        {inStock, output(microdata("Boots", "5", "InStock")), met, ""},
		"suggestion":       {inStock, htmlPage(`<h1>Boots</h1>` + microdata("Boots", "5", "OutOfStock") + microdata("Socks", "5", "InStock")), notYet, ""},
		"which product":    {inStock, htmlPage(microdata("Boots", "5", "OutOfStock") + microdata("Socks", "5", "InStock")), causeConflict, `"Socks"`},
		"formats disagree": {inStock, htmlPage(`<meta property="og:availability" content="instock">` + microdata("Boots", "5", "SoldOut")), causeConflict, ""},
		"says both":        {inStock, boots(`{"availability":["InStock","OutOfStock"]}`), causeNoData, "InStock, OutOfStock"},
		"only words":       {inStock, htmlPage(`<p>In stock`), causeNoData, "contains or lacks"},
		"only a price":     {inStock, boots(`{"price":5}`), causeNoData, ""},
		"unknown":          {inStock, boots(`{"availability":"NotInStock"}`), causeNoData, "NotInStock"},
	}
	for availability, words := range map[string]string{
		"InStock": "in stock", "LimitedAvailability": "in stock", "OnlineOnly": "in stock", "OutOfStock": "out of stock", "SoldOut": "out of stock",
		"Discontinued": "discontinued", "PreOrder": "on pre-order", "BackOrder": "on back order", "InStoreOnly": "only in store",
	} {
		want := notYet
		if words == "in stock" {
			want = met
		}
		examples[availability] = example{inStock, boots(`{"availability":"https://schema.org/` + availability + `"}`), want, "Boots: " + words}
	}
	try(t, examples)
}

func TestTheAddressPicksAVariant(t *testing.T) {
	offer := func(names string) string {
		return strings.ReplaceAll(`{"availability":"InStock",`+names+`}`, "SIZE", "41") + "," + strings.ReplaceAll(`{"availability":"SoldOut",`+names+`}`, "SIZE", "42")
	}
	for name, data := range map[string]string{
		"another path":    productData("Boots", `[`+offer(`"url":"/products/boots?variant=SIZE"`)+`]`),
		"more parameters": productData("Boots", `[`+offer(`"url":"?country=GB&amp;variant=SIZE&lang=en"`)+`]`),
		"by SKU":          productData("Boots", `[`+offer(`"sku":"SIZE"`)+`]`),
		"a product each": `[` + productData("Boots", `{"url":"?variant=41","availability":"InStock"}`) + `,` +
			productData("Boots", `{"url":"?variant=42","availability":"SoldOut"}`) + `]`,
	} {
		for size, want := range map[string]string{"41": met, "42": notYet} {
			doc := htmlPage(linked(data))
			doc.URL += "?lang=de&variant=" + size
			try(t, map[string]example{name + " " + size: {inStock, doc, want, ""}})
		}
	}
}
