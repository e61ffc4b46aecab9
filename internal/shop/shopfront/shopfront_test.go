package shopfront

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/shop/offer"
)

var lampAddress = &url.URL{Scheme: "https", Host: "shop.example", Path: "/p/lamp"}

const heading = `<h1>Desk lamp</h1>`

// shop puts a product's box among what shops put around it.
func shop(box string) string {
	return `<title>Desk lamp | Lumen</title><header><h1><a href=/>Lumen</a></h1><span class=price>$7.00</span><button>Add to cart</button></header>
		<main><div class=summary>` + box + `</div><section>` + card("Bulb", "$4", "Add to cart") + card("Shade", "$9", "Sold out") + `</section></main>
		<footer>Gift cards <b class=price>$10</b> In stock</footer>`
}

func card(name, price, button string) string {
	return fmt.Sprintf(`<div class=tile><a href="/p/%s"><img alt="">%[1]s</a><p class=price>%s</p><button class=buy>%s</button></div>`, name, price, button)
}

func read(t testing.TB, source string) *Page {
	t.Helper()
	tree, err := markup.Parse(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), tree.Root, lampAddress, "", nil)
}

func (p *Page) pick(t testing.TB, selector string) []*html.Node {
	t.Helper()
	matcher, err := cascadia.ParseGroup(selector)
	if err != nil {
		t.Fatalf("selector %q: %v", selector, err)
	}
	nodes, _ := markup.Select(t.Context(), p.root, matcher)
	return nodes
}

// priceAt returns what a check would read with selector, and 0 unless that is one number.
func (p *Page) priceAt(t testing.TB, selector string) float64 {
	t.Helper()
	figures, _ := number.Read(markup.Figures(p.pick(t, selector)...), "")
	value := 0.0
	for _, f := range figures {
		if value != 0 && f.Value() != value {
			return 0
		}
		value = f.Value()
	}
	return value
}

var unstable = regexp.MustCompile(`nth|first|last|\+|\bins\b|sale|sold|out-of|in-stock|disabled`)

func TestPrice(t *testing.T) {
	for box, want := range map[string]float64{
		heading + `<p>$24.50</p>`:                                                     24.5,
		`<p class=price>1.299,00 €</p>` + heading:                                     1299,
		`<h1>Desk lamp <span>£30</span></h1>`:                                         30,
		`<h2>Desk lamp</h2><p>129 zł</p>`:                                             129,
		`<div>Desk lamp</div><p>1 299 kr</p>`:                                         1299,
		heading + `<span class=price>24,50</span>`:                                    24.5,
		heading + `<button>Add to bag – $24</button>`:                                 24,
		heading + `<div class=price><span>$</span><span>24</span><sup>99</sup></div>`: 24.99,
		heading + `<p><span>24</span><span>,99</span> <span>€</span></p>`:             24.99,

		heading + `<p class=price><del>$30</del> <ins>$24</ins></p>`:                             24,
		heading + `<p>RRP £30</p><p>£24</p>`:                                                     24,
		heading + `<p>UVP 30,00 €</p><p>24,00 €</p>`:                                             24,
		heading + `<p>Regular price $30</p><p>$24</p>`:                                           24,
		heading + `<p class=price-original>$30</p><p class=price-box>$24</p>`:                    24,
		heading + `<p>Save $6</p><p>$24</p>`:                                                     24,
		heading + `<p>Free shipping over $15</p><p>$24</p>`:                                      24,
		heading + `<p>Versandkostenfrei ab 20 €</p><p>24 €</p>`:                                  24,
		heading + `<p>From $2/month</p><p>$24</p>`:                                               24,
		heading + `<p>4 payments of $6</p><p>$24</p>`:                                            24,
		heading + `<p>€20 excl. VAT</p><p>€24 incl. VAT</p>`:                                     24,
		heading + `<p>12,00 €/kg</p><p>24,00 €</p>`:                                              24,
		heading + `<p>Members: $20</p><p>$24</p>`:                                                24,
		heading + `<p class=shipping-cost>$5</p><p>$24</p>`:                                      24,
		heading + `<p hidden>$5</p><p class=ui-hidden>$6</p><p>$24</p>`:                          24,
		heading + `<p>This lamp looks as good as others that cost well over $200.</p><p>$24</p>`: 24,
		heading + `<ul><li>Red $20<li>Blue $22<li>Gold $24</ul><p>$24</p>`:                       24,
		heading + `<p class=price><del>30€</del><span>Original price was: 30€.</span><ins>24€</ins><span>Current price is: 24€.</span></p>`: 24,

		heading:                                         0,
		heading + `<p>Call 555-0199</p>`:                0,
		heading + `<p class=price>$0.00</p>`:            0,
		heading + `<s>$30</s>`:                          0,
		heading + `<p>$25/mo</p>`:                       0,
		heading + `<p>+ $5 for a bulb</p>`:              0,
		heading + `<a href=/used>3 offers from $12</a>`: 0,
		heading + `<div class=related-items><p class=price>$12</p></div>`:        0,
		heading + `<table><tr><td><a href=/seller>Acme</a><td>$12</table>`:       0,
		heading + strings.Repeat(`<p>Words.</p>`, 40) + `<p class=price>$12</p>`: 0,
	} {
		t.Run(box, func(t *testing.T) {
			p := read(t, shop(box))
			price, found := p.Price()
			if !found && want == 0 {
				return
			} else if !found || price.Value() != want {
				t.Fatalf("got %q, want %v", price.Text, want)
			}
			selector := p.PriceSelector(price)
			if selector == "" || unstable.MatchString(selector) || p.priceAt(t, selector) != want {
				t.Errorf("the selector is %q", selector)
			}
		})
	}
}

func TestAListOfProductsHasNoPriceOrStock(t *testing.T) {
	p := read(t, `<title>Lamps</title><h1>Lamps</h1>`+strings.Repeat(`<div class=item><b>Lamp</b><p>$24</p><button>Add to cart</button></div>`, 3))
	if price, found := p.Price(); found || p.Signs().Stock != offer.Unknown {
		t.Errorf("got %q and %+v", price.Text, p.Signs())
	}
}

func TestPriceSelectorOutlastsAChange(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          float64
	}{
		{`<p class=price><b class=amount>$30</b></p>`, `<p class="price on-sale"><del><b class=amount>$30</b></del><ins><b class=amount>$24</b></ins></p>`, 24},
		{`<p class="price price--sale"><s>$40</s> <b class=sale-price>$30</b></p>`, `<p class=price>$40</p>`, 40},
		{`<div><span>$30</span></div>`, `<p>New!</p><div><s>$30</s><b>$24</b></div>`, 24},
		{`<p class=Price_amount__x1Yz9>$30</p>`, `<p class=Price_amount__Qr7Tk>$24</p>`, 24},
		{`<p id=price-88231 class=price>$30</p>`, `<p id=price-90417 class=price>$24</p>`, 24},
		{`<p class=price>$30</p>`, `<p>Sold out</p>`, 0},
	} {
		before := read(t, shop(heading+c.before))
		price, _ := before.Price()
		selector := before.PriceSelector(price)
		if got := read(t, shop(heading+c.after)).priceAt(t, selector); got != c.want || unstable.MatchString(selector) {
			t.Errorf("%s: %q then reads %v, want %v", c.before, selector, got, c.want)
		}
	}
}

func TestStockLines(t *testing.T) {
	for want, lines := range map[offer.Stock][]string{
		offer.InStock: {"In stock", "Only 3 left in stock", "Availability: In Stock", "In stock, free delivery", "Available", "Sofort lieferbar", "Auf Lager.", "En stock",
			"Disponibile", "Op voorraad", "Produkt dostępny", "Finns i lager", "В наличии"},
		offer.SoldOut: {"Sold out", "Temporarily out of stock.", "Not in stock", "0 in stock", "In stock: no", "Currently unavailable", "Nicht auf Lager", "Derzeit nicht verfügbar",
			"Rupture de stock", "Plus en stock", "No disponible", "Agotado", "Non disponibile", "Niet op voorraad", "Produkt niedostępny", "Ei varastossa", "Нет в наличии",
			"SOLD!", "Vendu"},
		offer.Later: {"Pre-order", "Available on backorder", "Back in stock soon", "In stock on 4 May", "Coming soon", "Bald wieder auf Lager", "En précommande",
			"Available from 4 May", "Available on May 4th, 2031", "Lieferbar ab 04.05.2031", "Disponible à partir du 4 mai"},
		offer.Unknown: {"Tell me when it is in stock", "Is it in stock?", "Available in red", "Available from $24.99", "Gift wrap – available", "Pickup currently unavailable",
			"Not available in stores", "In stock at 3 stores", "{{ n }} in stock", "Some sizes are sold out", "Usually in stock",
			"12 sold", "Sold by Acme", "Date first available: 4 May 2019", "Engraving available from 4 May",
			"Available from 4 May to 9 May", "Disponible desde el 4 al 9 de mayo"},
	} {
		for _, text := range lines {
			if got, _ := stockOf(text); got != want {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

// states are what stands below the title and the price.
var states = map[string]offer.Stock{
	`<button class=buy>Add to cart</button>`:                                                            offer.InStock,
	`<input type=submit value="In den Warenkorb">`:                                                      offer.InStock,
	`<a class=btn href="/cart?add=1">Ajouter au panier</a>`:                                             offer.InStock,
	`<button class="disabled:opacity-50">Buy now</button>`:                                              offer.InStock,
	`<p class="stock in-stock">In stock</p>`:                                                            offer.InStock,
	`<div class=go><span>Add to basket</span></div>`:                                                    offer.InStock,
	`<button class=add-to-cart>Ajouter</button>`:                                                        offer.InStock,
	`<p>Size S is sold out</p><button>Add to cart</button>`:                                             offer.InStock,
	`<p>Sold out in all sizes</p>`:                                                                      offer.SoldOut,
	`<button>Add</button>`:                                                                              offer.Unknown,
	`<p hidden>Sold out</p><button>Add to cart</button>`:                                                offer.InStock,
	`<label>XS – sold out</label><button>Add to cart</button>`:                                          offer.InStock,
	`<p>Pickup unavailable</p><button>Add to cart</button>`:                                             offer.InStock,
	`<p class=price><i class=badge>Sale</i><i class=badge>Sold out</i></p><button>Add to cart</button>`: offer.InStock,

	`<p class="stock out-of-stock">Out of stock</p>`:                offer.SoldOut,
	`<button class=sold-out disabled>Sold out</button>`:             offer.SoldOut,
	`<p>Esaurito</p><button disabled>Aggiungi al carrello</button>`: offer.SoldOut,
	`<button>Notify me when available</button>`:                     offer.SoldOut,
	`<table><tr><th>In stock<td>No</table>`:                         offer.SoldOut,
	`<p>Not <b>in stock</b></p>`:                                    offer.SoldOut,
	`<button disabled>Add to cart</button>`:                         offer.Disabled,
	`<div inert><button>Add to cart</button></div>`:                 offer.InStock,
	`<button inert>Add to cart</button>`:                            offer.Disabled,
	`<button data-disabled>Add to cart</button>`:                    offer.Disabled,
	`<button data-disabled=false>Add to cart</button>`:              offer.InStock,
	`<a class="btn btn--disabled">Add to cart</a>`:                  offer.Disabled,
	`<fieldset disabled><button>Add to cart</button></fieldset>`:    offer.Disabled,
	`<button>Pre-order now</button>`:                                offer.Later,
	`<p>Available on backorder</p><button>Add to cart</button>`:     offer.Later,

	`<p>Back-order, or find a dealer near you</p><button>Add to cart</button>`: offer.Later,
	`<p>Ships as a pre-order gift</p><button>Add to cart</button>`:             offer.Unclear,
	`<p>Sold</p><button>Add to cart</button>`:                                  offer.Unclear,
	`<p>1.2k</p><p>Sold</p><button>Add to cart</button>`:                       offer.InStock,
	`<p>Available from 4 May</p><button>Add to cart</button>`:                  offer.Unclear,
	`<p><img src=a.png alt="Sold out"></p><button>Add to cart</button>`:        offer.Unclear,
	`<p>Out of stock</p><button>Add to cart</button>`:                          offer.Unclear,
	`<p>In stock</p><button disabled>Add to cart</button>`:                     offer.Unclear,
	``:                                    offer.Unknown,
	`<button>Add to wish list</button>`:   offer.Unknown,
	`<button>Where to buy</button>`:       offer.Unknown,
	`<button hidden>Add to cart</button>`: offer.Unknown,

	`<button style="opacity: 0">Add to cart</button>`:            offer.Disabled,
	`<div style="opacity: 0"><button>Add to cart</button></div>`: offer.InStock, // fades in
	`<button aria-hidden=true>Add to cart</button>`:              offer.InStock, // hidden from screen readers only
	`<div class=accessories><button>Add to cart</button></div>`:  offer.Unknown,
}

func TestStock(t *testing.T) {
	for state, want := range states {
		t.Run(state, func(t *testing.T) {
			p := read(t, shop(heading+`<p>$24</p>`+state))
			stock := p.Signs()
			if stock.Stock != want {
				t.Fatalf("got %v (%s), want %v", stock.Stock, stock.Words, want)
			}
			if want == offer.Unknown || want == offer.Unclear {
				return
			}
			selector := p.StockSelector(stock)
			if selector == "" || unstable.MatchString(selector) {
				t.Fatalf("the selector is %q", selector)
			}
			for next, want := range states {
				later := read(t, shop(heading+`<p>$24</p>`+next))
				if got := later.SignsIn(later.pick(t, selector)); got.Stock != want {
					t.Errorf("%q reads %s as %v, want %v", selector, next, got.Stock, want)
				}
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(shop(heading + `<p class=price><del>$30</del><ins>$24<sup>99</sup></ins></p><p id=stock>In stock:</p><p>3</p><button class=btn>Buy</button>`))
	f.Add(`<title>a</title>a<table><tr><td><a href=/b>b</a><td class=price>1.299</table><input type=image alt="add to cart">`)
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := markup.Parse(t.Context(), source)
		if err != nil {
			return
		}
		p := Read(t.Context(), tree.Root, lampAddress, "", nil)
		if price, ok := p.Price(); ok {
			if selector := p.PriceSelector(price); selector != "" && p.priceAt(t, selector) != price.Value() {
				t.Errorf("%q does not read as %q", selector, price.Text)
			}
		}
		if stock := p.Signs(); stock.Stock != offer.Unknown {
			if selector := p.StockSelector(stock); selector != "" && p.SignsIn(p.pick(t, selector)).Stock != stock.Stock {
				t.Errorf("%q does not read as %s", selector, stock.Words)
			}
		}
	})
}
