package shopfront

import (
	"testing"

	"apollobar/internal/shop/offer"
)

func TestStockAsShopSystemsPutIt(t *testing.T) {
	const button = `<button>Add to cart</button>`
	const boxed = `<div class=buy>` + button + `</div>`
	const bulb = `<div class=tile><a href=/p/bulb>Bulb</a><p>$9</p>` + button + `</div>`
	for state, want := range map[string]offer.Stock{
		`<p>3 in stock (can be backordered)</p>` + button:                             offer.InStock,
		`<p>Vorrätig (kann nachbestellt werden)</p>` + button:                         offer.InStock,
		`<div class=stock><b>In stock</b></div><button disabled>Add to cart</button>`: offer.InStock,
		`<a class=botao href=/carrinho/1>Comprar</a>`:                                 offer.InStock,
		button + `<button>Notify me when the price drops</button>`:                    offer.InStock,
		`<h3>Pairs well with</h3>` + bulb + button:                                    offer.InStock,
		`<p>Sold out in stores but available online</p>` + button:                     offer.InStock,

		`<p>Verfügbar bei Nachlieferung</p>` + button:            offer.Later,
		`<p>Disponible sur commande</p>` + button:                offer.Later,
		`<p>Disponible para reserva</p>` + button:                offer.Later,
		`<p>Disponibile su ordinazione</p>` + button:             offer.Later,
		`<p>En cours de réapprovisionnement</p>` + button:        offer.Later,
		`<p>Dieses Produkt erscheint am 3. März</p>` + button:    offer.Later,
		`<p>This item will be released on 3 March.</p>` + button: offer.Unclear,
		`<p>Back soon</p>`: offer.Later,

		`<p>Availability: Out of stock</p>` + button:        offer.SoldOut,
		`<table><tr><td>In stock:<td>0</table>` + button:    offer.SoldOut,
		`<p>This item is sold out online and in stores</p>`: offer.SoldOut,
		`<button>Get notified</button>`:                     offer.SoldOut,
		`<p>在庫なし</p><button>カートに入れる</button>`:               offer.Unclear,

		`<p>In stock in 4 weeks</p>` + button:                                     offer.Later,
		`<p>Awaiting stock</p>` + button:                                          offer.Later,
		`<p>Zur Zeit nicht lieferbar</p>` + button:                                offer.Unclear,
		`<p>Stock: 0</p>` + button:                                                offer.SoldOut,
		`<p>We are sorry but this product is currently out of stock</p>` + button: offer.Unclear,
		`<p class="stock out-of-stock">Ekki til á lager</p>`:                      offer.SoldOut,
		`<button class="btn btn--inactive">Add to cart</button>`:                  offer.Disabled,
		`<p><s>In stock</s></p>`:                                                  offer.Unknown,

		`<style>.a, /* } */ .buy { display: none }</style>` + boxed:                                   offer.Disabled,
		`<style>.summary .buy{display:none} .buy{display:flex}</style><p>Sold out</p>` + boxed:        offer.SoldOut,
		`<style>.buy{display:none!important} .summary .buy{display:flex}</style>` + boxed:             offer.Disabled,
		`<style>.buy{display:none} .summary .buy{display:flex}</style>` + boxed:                       offer.InStock,
		`<style>.buy{display:none} @media (min-width:9px){.buy{display:flex}}</style>` + boxed:        offer.InStock,
		`<style>@media print{.a{top:0} .buy{display:none}} .buy::after{display:none}</style>` + boxed: offer.InStock,
		`<style media=print>.buy{display:none}</style>` + boxed:                                       offer.InStock,
		`<style>.buy,.gone{display:none}</style><p class=gone>Sold out</p>` + boxed:                   offer.Disabled,
		`<style>main{display:none}</style>` + boxed:                                                   offer.InStock,
		`<style>p{display:none}</style><p style="display:block">` + button:                            offer.InStock,

		`<h2>Customers also bought</h2>` + bulb + bulb:                           offer.Unknown,
		`<div><h2>Ähnliche Artikel</h2><a href=/all>Alle</a></div>` + bulb:       offer.Unknown,
		`<div><img src=bulb.jpg><span>Bulb</span><b>$9</b>` + button + `</div>`:  offer.Unknown,
		`<div><img src=lamp.jpg><span>Lamp</span><b>$24</b>` + button + `</div>`: offer.InStock,
	} {
		t.Run(state, func(t *testing.T) {
			p := read(t, shop(heading+`<p>$24</p>`+state))
			if stock := p.Signs(); stock.Stock != want {
				t.Errorf("got %v (%s), want %v", stock.Stock, stock.Words, want)
			}
			if stock := p.SignsIn(p.pick(t, ".summary")); stock.Stock != want {
				t.Errorf("a later check got %v (%s), want %v", stock.Stock, stock.Words, want)
			}
		})
	}
}

func TestPricesAsShopSystemsPutThem(t *testing.T) {
	for box, want := range map[string]float64{
		`<p class="price with-list-price">199,00 €*</p><p>Inhalt: 2 Stück (99,50 €* / 1 Stück)</p>`:             199,
		`<p class="price has-old-price">$199</p><p>Shade $30</p>`:                                               199,
		`<p class=regular-price>$199</p><p>Bulb $5</p>`:                                                         199,
		`<p>MSRP: <b class=price>$299</b></p><p><b class=price>$199</b></p><p>Save <b class=price>$100</b></p>`: 199,
		`<p>Rata od 19,90 zł</p><p>199,00 zł</p>`:                                                               199,
		`<p>As low as $19 with Affirm</p><p>$199</p>`:                                                           199,
		`<p>Részletre 19 €</p><p class=price>199 €</p>`:                                                         199,
		`<p>Price $19</p><p class=price>$199</p>`:                                                               19,
		`<p>Lowest price in 30 days</p><p>$199</p>`:                                                             199,
		`<p>Niedrigster Preis (30 Tage): <b class=price>189 €</b></p><p>199 €</p>`:                              199,
		`<p class=price>Free to play</p><h2>Upgrade</h2><p class=price>$19</p>`:                                 0,
		`<p>Preis auf Anfrage</p><p>Montage 19 €</p>`:                                                           0,
		`<p class=price-note>Free shipping</p><p>Free</p><p class=price>$199</p>`:                               199,
		`<p class=price>$199</p><p>Bulk orders: price on request</p>`:                                           199,
		`<p>Eco-part : 0,50 €</p><p>inkl. 0,25 € Pfand</p><p>199 €</p>`:                                         199,
		`<p>Extended warranty $29</p>`:                                                                          0,
		`<h2>You may also like</h2><div><a href=/p/bulb>Bulb</a><p class=price>$9</p></div>`:                    0,
	} {
		t.Run(box, func(t *testing.T) {
			p := read(t, shop(heading+box))
			price, found := p.Price()
			if found != (want != 0) || found && price.Value() != want {
				t.Errorf("got %q, want %v", price.Text, want)
			}
		})
	}
}
