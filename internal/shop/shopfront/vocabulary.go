package shopfront

import "slices"

// What shops say of their stock, in the main European languages and a few others.
var (
	// addToCart is the label of a button that takes an order.
	addToCart = phrases(`add to cart, add to bag, add to basket, add to trolley, add to shopping*, add to my bag, add to my basket, add to my cart, add to order, buy it now,
		in den warenkorb, in den einkaufswagen, zum warenkorb hinzufügen, in die tasche, ajouter au panier, ajouter à mon panier, j'achète,
		añadir al carrito, añadir a la cesta, añadir a mi cesta, agregar al carr*, agregar a la bolsa, añadir a la bolsa, añadir al carro, afegir a la cistella, aggiungi al carrello,
		adicionar ao carrinho, adicionar ao cesto, adicionar à sacola, adicionar na sacola, in winkelwagen*, in winkelmand*, in mijn winkel*, toevoegen aan winkel*,
		do koszyka, do košíku, do košíka, kosárba, adaugă în coș, adauga in cos, dodaj u košaricu, v košarico, sepete ekle, στο καλάθι,
		lägg i varukorg*, lägg i kundvagn*, lägg i korg*, lägg till i varukorg*, læg i kurv*, tilføj til kurv*, legg i handle*, legg til i handle*, lisää ostoskoriin, lisää koriin,
		lisa ostukorvi, lisa korvi, pievienot grozam, ielikt grozā, į krepšelį, в корзину, до кошика, в кошик, добави в количка*,
		加入購物車, 加入购物车, カートに入れる, カートに追加, thêm vào giỏ, tambah ke keranjang, أضف إلى السلة, 장바구니 담기, הוסף לסל, הוספה לסל`)
	// add is enough on a button whose markup says that it is for the cart.
	add = phrases(`add, hinzufügen, ajouter, añadir, agregar, aggiungi, adicionar, toevoegen, dodaj, lisää`)
	// buy may also label a link to a shop.
	buy = phrases(`buy, order now, purchase, kaufen, bestellen, acheter, commander, comprar, compra, acquista, kopen, koop, bestel, kup, kupi, koupit, kúpiť,
		köp, køb, kjøp, osta, pirkt, pirkti, cumpără, satın al, купить, купити, купи, 立即購買, 立即购买, 구매하기, 바로구매`)

	inStock = phrases(`in stock, instock, low stock, limited stock, ready to ship, auf lager, lagernd, vorrätig, en stock, en existencia*, hay existencias, em estoque, em stock,
		disponibilità immediata, in magazzino, op voorraad, w magazynie, na stanie, skladem, skladom, na sklade, raktáron, în stoc, in stoc, na zalihi, na zalogi, stokta,
		i lager, på lager, varastossa, laos, noliktavā, в наличии, в наявності, в наличност, 在庫あり, 有货, 现货, 現貨`)
	available = phrases(`available, verfügbar, lieferbar, erhältlich, disponible*, disponibile, disponibili, disponível, disponibil, leverbaar, beschikbaar, dostępn*,
		dostupn*, saatavilla, saadaval, pieejams, διαθέσιμο, наличен`)
	// sellers makes "available" a statement: it is to be had from the traders of a marketplace.
	sellers = phrases(`sellers, anbietern, vendeurs, venditori, vendedores, verkopers`)

	soldOut = phrases(`sold out, soldout, out of stock, no stock, in stock 0, stock 0, discontinued, no longer available, no longer sold, currently unavailable, temporarily unavailable, listing has ended, listing was ended,
		ausverkauft, vergriffen, épuisé*, rupture, victime de son succès, plus en stock, plus disponible*, agotado*, agotada*, sin stock, sin existencias, fuera de stock, esaurit*, esgotado*, sem estoque, sem stock, fora de estoque,
		uitverkocht, wyprzedan*, brak w magazynie, brak towaru, brak na stanie, vyprodáno, vypredané, elfogyott, stoc epuizat, rasprodano, tükendi, stokta yok, εξαντλήθηκε,
		slutsåld, slut i lager, tillfälligt slut, udsolgt, utsolgt, loppuunmyyty, loppu varastosta, välja müüdud, läbi müüdud, izpārdots, išparduota, распродан*, изчерпан*,
		售完, 已售完, 缺貨, 缺货, 売り切れ, 在庫切れ, 在庫なし, 品切れ, 完売, 无货, 售罄, 품절, אזל`)
	// sold says that the only one has gone, if it is all that a line says.
	sold        = phrases(`sold, verkauft, vendu, vendue, vendido, vendida, venduto, venduta, verkocht`)
	unavailable = phrases(`unavailable, indisponible*, indisponível, indisponibil, niedostępn*, nedostupn*, недоступ*`)
	// notifyMe is the label of what stands in for a buy button.
	notifyMe = phrases(`notify me, notify when, notify if, email me when, email when available, join the waitlist, join waitlist, get notified, back in stock alert, restock alert,
		verfügbarkeitsalarm, alertez moi, être alerté, houd mij op de hoogte, bevaka, benachrichtigen, benachrichtige mich, prévenez moi, me prévenir, m'alerter,
		avísame, avisarme, avvisami, avise me, powiadom*`)
	later = phrases(`pre order*, preorder*, back order*, backorder*, coming soon, back soon, restocking soon, awaiting stock, will be released,
		vorbestell*, nachbestell*, nachlieferung, lieferrückstand, erscheint am, demnächst, précommande*, pré commande*, sur commande, de réapprovisionnement, bientôt,
		preventa, pre venta, para reserva, bajo pedido, próximamente, preordin*, prenota ora, su ordinazione, pré venda, sob encomenda, por encomenda,
		binnenkort, nabestelling, przedsprzedaż, na zamówienie, na objednávku, förbeställ*, restnoterad, forudbestil*, restordre, ennakkotilaa*, предзаказ, под заказ`)

	negations = phrases(`not, no, none, 0, nicht, kein*, nein, non, pas, ne, não, niet, geen, nie, není, nincs, nu, ej, inte, ikke, ei, pole, nav, nėra, нет, не, немає, няма, μη`)
	// future, beside words for in stock, says when it will be.
	future = phrases(`soon, expected, due, will, on, from, again, back, weeks, wochen, semaines, semanas, settimane, weken, bald, ab, am, voraussichtlich, wieder, le, partir, dal, il, el, desde, vanaf, weer, od`)
	// dateWords may stand between "available" and a date's numbers.
	dateWords   = phrases(`from, on, starting, ab, am, dem, à, partir, du, le, a, de, del, desde, el, dal, il, vanaf, op`)
	thisProduct = phrases(`this item, this product, dieser artikel, dieses produkt, ce produit, cet article, este produ*, este artículo, questo prodotto, questo articolo, dit product, dit artikel`)
	// possible, beside words for a later delivery, only offers one.
	possible = phrases(`can, kann, peut, puede, può, pode, kan`)
	// otherMatter marks a remark on some other case than ordering this product now.
	otherMatter = phrases(`if, when, once, until, before, why, wenn, sobald, falls, si, quand, lorsque, cuando, se, quando, als, zodra, gdy, jeśli, some, hide, show, filter`)
	// inPerson marks a remark on the shop's branches, and online one that is also on its site.
	inPerson = phrases(`pickup, pick up, collect*, store, stores, filiale*, markt, abholung, magasin*, retrait, tienda*, negozio, loja*, winkel*, sklep*`)
	online   = phrases(`online, en ligne, en línea`)
	// partly marks a remark on one size or one way of delivery, which may or may not be the only one.
	partly = phrases(`delivery, shipping, size, sizes, variant*, option*, color*, colour*, größe*, taille*, talla*, taglia, maat`)
	// fillers may stand beside words for stock without changing their sense.
	fillers = phrases(`this, the, is, are, it, item, items, product*, availability, stock, status, currently, temporarily, now, today, online, only, left, more, than, over, low, last, few, yes, hurry, sorry,
		unit, units, piece, pieces, pcs, and, ready, to, for, ship, ships, shipping, order, dispatch, immediate*, longer, yet, ticket, tickets, with,
		dieser, artikel, produkt, ist, verfügbarkeit, sofort, jetzt, nur, noch, mehr, stück, derzeit, zurzeit, zur, zeit, aktuell, leider, und, versandfertig, dieses, bei,
		ce, cet, article*, produit*, est, disponibilité, actuellement, maintenant, il, reste, plus, que, exemplaire*, s, en, ligne, cours, immédiate*,
		este, artículo, está, disponibilidad, actualmente, ahora, ya, solo, sólo, queda*, unidad*, entrada*, prodotto, articolo, è, disponibilità, attualmente, ora, subito, ancora, al, moment*, pezzi,
		produto, disponibilidade, agora, direct, nog, stuks, tijdelijk, meer, via, dostępność, teraz, szt, chwilowo, ks, st, stk, kpl, tk, finns, nu, nå, nyt, есть, товар, шт, сейчас`)
)

// prompts start the line of a drop-down that is no choice.
var prompts = phrases(`select*, choose, pick, please, wähl*, auswählen, bitte, choisi*, sélection*, elige, selecciona*, scegli, seleziona, escolh*, kies, wybierz, välj, vælg, velg, valitse`)

// suggestions are the words of a heading over other products.
var suggestions = phrases(`also like, also bought, also viewed, also need, may like, might like, bought together, well with, complete the look, recently viewed, recommended for you,
	related products, related items, similar products, similar items, ähnliche, kauften auch, auch gefallen, passt dazu, dazu passt, zuletzt angesehen,
	aimerez aussi, également acheté, produits similaires, articles similaires, productos relacionados, productos similares, también te, prodotti correlati, prodotti simili, potrebbe piacerti,
	produtos relacionados, gerelateerde producten, vaak samen, anderen bekeken, podobne produkty, relaterade produkter, liknande produkter`)

// What the ids and classes of elements say.
var (
	cartNames      = phrases(`add to cart, addtocart, add to bag, add to basket, add cart, btn cart, atc, buy`)
	addToCartNames = phrases(`add to cart, addtocart, add to bag, addtobag, add to basket, addtobasket, add 2 cart, add2cart, add cart, addcart, cart add, basket add, tocart, btn buy, buy button, buy btn, buy now`)
	// otherControlNames are those of the controls that stand with a buy button, and are often named after it.
	otherControlNames = phrases(`wish*, compare, favo*, qty, quantity, minus, plus, bundle, view, close, notif*`)
	notifyNames       = phrases(`notify*, back in stock, backinstock, restock*, waitlist, wait list, stock alert, stockalert, alert stock, stock notif*, mailalert*, availability alert, availability notif*`)
	// productFields are the names of a form's field that says which product it is for.
	productFields = phrases(`product*, variant*, sku, article*`)
	soldOutNames  = phrases(`sold out, soldout, out of stock, outofstock, out stock, outstock, no stock, nostock, not in stock, oos, unavailable, not available, notavailable`)
	stockNames    = phrases(`availab*, stock, inventory`)
	disabledNames = phrases(`disabled, inactive, invisible, not allowed, sold out, soldout, out of stock, outofstock, unavailable`)
	choiceNames   = phrases(`sizes, size list, size item, size select*, size pick*, size button, size btn, swatch*, variant, variants, option, options, colours, colors`)

	sizeNames    = phrases(`size*, taille*, talla*, groesse*, maat`)
	variantNames = slices.Concat(sizeNames, phrases(`swatch*, variant*, variation*, attribute*, colour*, color, colors, option1, option2, product option*`))
	// otherChoiceNames are those of what is chosen beside a variant, or only lists the sizes.
	otherChoiceNames = phrases(`qty, quantity, country, currency, language, sort*, filter*, review*, rating*, guide, chart, pagination, subscri*, shipping, delivery`)
	goneChoiceNames  = slices.Concat(soldOutNames, phrases(`disabled, not allowed, crossed`))
	selectedNames    = phrases(`selected, active, checked, current`)
	// spokenNames are those of text that is only for screen readers.
	spokenNames = phrases(`visually hidden, visuallyhidden, sr only`)

	priceNames = phrases(`price*, pricing, amount, money, preis*, prix, precio*, prezzo, preco, prijs, pris, cena, hinta, hind`)
	// usualNames are those of a price that gives way to one beside it.
	usualNames    = phrases(`old, was, regular, original, list, rrp, msrp, compare, before, previous, cross*, strike*, non sale, without tax, excl*, net`)
	comparedNames = phrases(`with list, with old, with compare, has list, has old, has compare`)
	currentNames  = phrases(`sale, special, new, now, current, final, offer, promo, reduced, discounted`)
	// otherPriceNames are those of amounts that are not what anyone pays for the product.
	otherPriceNames = phrases(`ship, shipping, delivery, saving*, save, member*, loyalty, club, subscri*, financ*, install*, instal, monthly, klarna, afterpay, affirm, coupon, reward*,
		unit price, price per, ppu, subtotal, seller`)
	// otherPriceWords are the same, in the text beside the amount.
	otherPriceWords = phrases(`member*, club, subscri*, coupon, code, voucher, trade in, used, refurbished, gift, lowest, extended warranty, protection plan, eco part*, éco part*, mitglied*, gutschein, gebraucht, abo, occasion, usato, usado, najniższa`)

	// unpriced stands where a price would, and so does free in an element that is named as one.
	unpriced = phrases(`price on request, price upon request, price on application, call for price, price in cart, preis auf anfrage, prix sur demande, precio a consultar, prezzo su richiesta, preço sob consulta, prijs op aanvraag`)
	free     = phrases(`free, play, to, download, kostenlos, gratuit*, gratis, grátis`)
)
