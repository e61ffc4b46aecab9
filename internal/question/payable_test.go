package question

import (
	"fmt"
	"testing"
)

const (
	buyButton  = `<button>Add to cart</button>`
	goneButton = `<p>Sold out</p><button disabled>Add to cart</button>`
)

func costs(price string) string { return `<p class=price>` + price + `</p>` }

func TestAPriceThatNobodyCanPayIsNoNews(t *testing.T) {
	priced := func(price int) string {
		return lamp(fmt.Sprintf(`{"price":%d}`, price)) + costs(fmt.Sprint("$", price))
	}
	for name, q := range map[string]question{
		"below": below(300), "below, selected": below(300).in(".price"), "below, by xpath": below(300).with("xpath", "//p[@class]"),
		"drops": valid(t, "drops", "true"), "drops, selected": valid(t, "drops", "true", "select", ".price"),
	} {
		t.Run(name, func(t *testing.T) {
			follow(t, q, step{lampPage(priced(400) + buyButton), notYet, ""},
				step{lampPage(priced(50) + goneButton), notYet, `but it is out of stock: the page says "Sold out"`},
				step{lampPage(priced(50) + buyButton), met, "50"})
		})
	}
}

func TestWhoseSignsCountAgainstASelectedPrice(t *testing.T) {
	q := below(60).in(".price")
	const bulb = `<a href=/p/bulb><img>Bulb</a><p class=price>$4.00</p>` + buyButton
	tier := func(id, price, state string) string {
		return `<li id=` + id + `><b class=fee>` + price + `</b>` + state + `</li>`
	}
	tiers := lampPage(`<ul>` + tier("early", "$30", `<i>Sold out</i>`) + tier("late", "$50", buyButton) + `</ul>`)
	cards := func(state string) string {
		return `<h1>Lamps</h1><div><a href=/p/a><img>A</a><p>$90</p>` + goneButton + `</div><div><a href=/p/b><img>B</a><p class=price>$50</p>` + state + `</div>`
	}
	try(t, map[string]example{
		"the data":                  {q, lampPage(lamp(`{"price":50,"availability":"OutOfStock"}`) + costs("$50") + buyButton), notYet, "out of stock"},
		"the data of another size":  {q, lampPage(lamp(`[{"price":40,"availability":"OutOfStock"},{"price":50,"availability":"InStock"}]`) + costs("$50")), met, ""},
		"the data of this size":     {q, lampPage(lamp(`[{"price":50,"availability":"OutOfStock"},{"price":70,"availability":"InStock"}]`) + costs("$50")), notYet, ""},
		"the data lags":             {q, lampPage(lamp(`{"price":50,"availability":"OutOfStock"}`) + costs("$50") + `<p>In stock</p>` + buyButton), Unsure, ""},
		"no currency":               {q, lampPage(costs("50") + goneButton), notYet, ""},
		"no heading":                {q, htmlPage(`<div>` + costs("$50") + goneButton + `</div>`), notYet, ""},
		"a suggestion, where gone":  {q, lampPage(`<p>Currently unavailable</p><div class=related>` + bulb + `</div>`), notYet, "Currently unavailable"},
		"a card, where gone":        {q, lampPage(`<p>Currently unavailable</p><div>` + bulb + `</div>`), notYet, ""},
		"a suggestion, in any case": {q, lampPage(`<p>Šiuo metu neturime</p><div class=related>` + bulb + `</div>`), Unsure, "suggests"},
		"beside a gone suggestion":  {q, lampPage(costs("$50") + buyButton + `<div class=related>` + goneButton + `</div>`), met, ""},
		"a card in a list":          {q, htmlPage(cards(buyButton)), met, ""},
		"a gone card in a list":     {q, htmlPage(cards(goneButton)), notYet, ""},
		"a ticket that is left":     {below(60).in("#late .fee"), tiers, met, ""},
		"a ticket that is gone":     {below(60).in("#early .fee"), lampPage(`<ul>` + tier("late", "$50", buyButton) + tier("early", "$30", `<i>Sold out</i>`) + `</ul>`), notYet, ""},
		"a page that sells nothing": {q, lampPage(costs("$50")), met, ""},
		"a total that rises":        {above(40).in(".price"), lampPage(costs("$50") + goneButton), met, ""},
		"a count":                   {below(5).in("#left"), lampPage(`<p id=left>0 left</p>` + goneButton), met, ""},
		"words beside a button":     {q, lampPage(costs("$50") + `<p>Out of stock</p>` + buyButton), Unsure, "says both"},
		"only a disabled button":    {q, lampPage(costs("$50") + `<button disabled>Add to cart</button>`), Unsure, "cannot be pressed"},
		"one that waits for a size": {q, lampPage(costs("$50") + `<select><option>S<option>M</select><button disabled>Add to cart</button>`), met, ""},
	})
}

func TestStockInAnyLanguage(t *testing.T) {
	const cart = `<form action=/cart/add><button name=add %s>Bæta í körfu</button></form>`
	const notify = `<form><input type=email><input type=hidden name=product_id><button>Láta vita</button></form>`
	has := lamp(`{"price":50,"availability":"InStock"}`) + costs("$50")
	for name, c := range map[string]struct{ state, price, stock string }{
		"a buy button":             {fmt.Sprintf(cart, ""), met, met},
		"disabled":                 {fmt.Sprintf(cart, "disabled"), Unsure, notYet},
		"a form for an address":    {notify, Unsure, notYet},
		"a button for one":         {`<button class=js-restock-alert>Láta vita</button>`, Unsure, notYet},
		"a class":                  {`<p class=product-unavailable>Uppselt</p>`, Unsure, notYet},
		"a class, and a button":    {`<p class=product-unavailable>Uppselt</p>` + fmt.Sprintf(cart, ""), met, met},
		"a form, and a button":     {fmt.Sprintf(cart, "") + notify, met, met},
		"any disabled button":      {`<button disabled>Uppselt</button>`, Unsure, notYet},
		"one after a live one":     {`<button>Kaupa</button><button disabled>Athuga</button>`, met, causeUnclear},
		"one that asks for a size": {`<select><option>S<option>M</select><button disabled>Veldu stærð</button>`, met, causeUnclear},
		"a newsletter":             {`<form><input type=email><button>Skrá</button></form>`, met, causeUnclear},
		"a button with new words":  {`<button type=button class=add-to-cart>Uppselt</button>`, met, causeUnclear},
	} {
		withData := met
		if c.price != met {
			withData = Unsure
		}
		try(t, map[string]example{
			name + ", the price":    {below(60).in(".price"), lampPage(costs("$50") + c.state), c.price, ""},
			name + ", the stock":    {inStock.in("body"), lampPage(costs("$50") + c.state), c.stock, ""},
			name + ", against data": {inStock, lampPage(has + c.state), withData, ""},
		})
	}
}

func TestDataAloneBesideBadNews(t *testing.T) {
	has := lamp(`{"price":50,"availability":"InStock"}`) + costs("$50")
	for _, state := range []string{
		`<button>Notify when available</button>`,
		`<p><a href=/wait>Join the waitlist</a>`,
		`<p>at Chicago Store <span>Sold Out</span> - Find online. Buy in store.</p>`,
		`<div id=options><p>Sold out</p></div>`,
	} {
		try(t, map[string]example{
			state:                 {inStock, lampPage(has + state), notYet, ""},
			state + ", its price": {below(60), lampPage(has + state), notYet, "out of stock"},
			state + ", for sale":  {inStock, lampPage(has + state + buyButton), met, ""},
		})
	}
	const aside = `<aside><p>Bulb</p><p>Out of stock</p></aside>`
	try(t, map[string]example{
		"a branch in a sentence": {inStock, lampPage(has + `<p>Sold out at the Chicago store</p>`), Unsure, "no buy button"},
		"no bad news":            {inStock, lampPage(has), met, ""},
		"one size of two":        {inStock, lampPage(has + `<ul class=sizes><li>S <small>Sold out</small><li>M</ul>`), met, ""},
		"every size":             {inStock, lampPage(has + `<select><option disabled>S<option disabled>M</select>` + buyButton), Unsure, "every size"},
		"a sidebar":              {inStock.in("body"), lampPage(costs("$50") + `<p>41 in stock</p>` + buyButton + aside), met, ""},
		"a sidebar, with data":   {inStock, lampPage(has + `<p>41 in stock</p>` + buyButton + aside), met, ""},
		"a sidebar to buy in":    {inStock, lampPage(has + `<aside>` + goneButton + `</aside>`), notYet, ""},
	})
}

func TestPriceAndStockApartInTheData(t *testing.T) {
	q := below(60)
	try(t, map[string]example{
		"no stock":                {q, lampPage(lamp(`{"price":50}`) + `<p>Sold out</p>`), notYet, "out of stock"},
		"no stock, for sale":      {q, lampPage(lamp(`{"price":50}`) + buyButton), met, ""},
		"two offers":              {q, lampPage(lamp(`[{"price":50},{"availability":"OutOfStock"}]`)), notYet, ""},
		"two formats":             {q, lampPage(meta("og:price:amount", "50") + lamp(`{"availability":"OutOfStock"}`)), notYet, ""},
		"another offer is gone":   {q, lampPage(lamp(`[{"price":50},{"price":70,"availability":"OutOfStock"}]`)), met, ""},
		"on back order":           {q, lampPage(lamp(`{"price":50,"availability":"BackOrder"}`) + `<p>Ships in 10 weeks</p>`), met, "50 is below 60, but it is on back order"},
		"selected, on back order": {q.in(".price"), lampPage(lamp(`{"availability":"BackOrder"}`) + costs("$50")), met, "on back order"},
		"to pre-order, in words":  {q.in(".price"), lampPage(costs("$50") + `<button>Pre-order</button>`), met, `but the page says "Pre-order"`},
	})
}

func TestAmountsThatAreNotThePrice(t *testing.T) {
	guessing := func(q question) question {
		q.Guess = true
		return q
	}
	above := func(after string) string {
		return `<title>Desk lamp</title><div id=cost>$640.99</div><h1>Desk lamp</h1><p id=more>` + after + `</p>`
	}
	taxed := func(net, gross string) string { return `<p class=a>` + net + `</p><p class=b>` + gross + `</p>` }
	try(t, map[string]example{
		"shipping":                   {guessing(below(100)), htmlPage(above("$5.99 Shipping")), notYet, "640.99 is not"},
		"a charge, in any words":     {guessing(below(100)), htmlPage(above("Pristatymas $5.99")), notYet, "640.99 is not"},
		"shipping is included":       {below(100).in("#p"), price("$24 Shipping included"), met, ""},
		"before tax":                 {guessing(below(90)), lampPage(taxed("Be PVM: 80,00 €", "96,80 €")), notYet, "96.8 is not"},
		"before tax, in the data":    {below(90), lampPage(lamp(`{"price":80}`) + taxed("Be PVM: 80,00 €", "96,80 €")), causeAmbiguous, ""},
		"a sale":                     {guessing(below(90)), lampPage(taxed("Akcija: 80,00 €", "100,00 €")), met, "80 is below"},
		"a sale like a tax":          {guessing(below(90)), lampPage(taxed("Now 80,00 €", "96,80 €")), met, "80 is below"},
		"on request":                 {below(90).in("#p"), lampPage(`<p id=p>Price on request (min. order: 2)</p>`), causeNoNumber, "not the price"},
		"on request, in any words":   {below(90).in(".price"), lampPage(costs("Kaina pagal užklausą (min. 2)")), causeNoNumber, "not the price"},
		"a price with a least order": {below(90).in(".price"), lampPage(costs("$85 (min. order: 2)")), met, "85 is below"},
		"a price with no currency":   {below(90).in(".price"), lampPage(costs("Our price for you: 85")), met, ""},
	})
}

func TestTheAddressPicksAModel(t *testing.T) {
	group := func(own, mini string, price int) string {
		return linked(fmt.Sprintf(`{"@type":"ProductGroup","name":"Desk lamp","hasVariant":[{"@type":"Product","name":"Desk lamp",%s"offers":{"price":%d}},
			{"@type":"Product","name":"Desk lamp mini",%s"offers":{"price":30}}]}`, own, price, mini))
	}
	for name, links := range map[string][2]string{
		"another path":    {`"url":"/p/boots",`, `"url":"/p/mini",`},
		"neither is here": {`"url":"/en/lamp",`, `"url":"/en/mini",`},
		"a parameter":     {`"url":"/p/boots",`, `"url":"/p/boots?model=mini",`},
		"by its id":       {``, `"@id":"https://shop.example/p/mini",`},
	} {
		try(t, map[string]example{
			name:               {below(50), lampPage(group(links[0], links[1], 90)), notYet, "90 is not"},
			name + ", reduced": {below(50), lampPage(group(links[0], links[1], 45)), met, "45 is below"},
		})
	}
	sizes := lampPage(lamp(`[{"url":"#size-41","availability":"InStock"},{"url":"/p/boots#size-42","availability":"OutOfStock"}]`))
	asked := func(fragment string) question { return valid(t, "url", pageURL+fragment, "in_stock", "true") }
	try(t, map[string]example{
		"a size that is gone": {asked("#size-42"), sizes, notYet, ""},
		"a size in stock":     {asked("#size-41"), at("#size-42", sizes), met, ""},
		"a part of the page":  {asked("#reviews"), sizes, met, ""},
	})
}
