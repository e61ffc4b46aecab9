package question

import (
	"testing"

	"apollobar/internal/document"
)

func price(markup string) document.Raw { return htmlPage(`<div id="p">` + markup + `</div>`) }

func TestPricesInMarkup(t *testing.T) {
	for markup, want := range map[string]float64{
		`$1,299.99`: 1299.99, `1.299,00 €`: 1299, `1 299 kr`: 1299, `1&#8239;299,00&nbsp;€`: 1299, `₹ 1,299`: 1299,

		`$1,299<sup>99</sup>`: 1299.99, `<sup>$</sup>19<sup>99</sup>`: 19.99, `19<sup>,99</sup> €`: 19.99, `19<sup>€99</sup>`: 19.99,
		`19 <small>99</small> zł`: 19.99, `$19.<sup>99</sup>`: 19.99, `19€<sup>99</sup>`: 19.99, `$299<sup>1</sup>`: 299,
		`<span>$</span><span>19</span><span class="price__cents">99</span>`: 19.99, `<span>$1,299</span><span>99</span>`: 1299.99,
		`<span>$</span><span>1</span><span>,</span><span>299</span><span>.00</span>`: 1299, `<div>$</div><div>19</div><div>.99</div>`: 19.99,
		`<i>1</i><i>2</i><i>9</i><i>9</i>`: 1299, `$12<!-- -->99`: 1299, `$1&#8203;299`: 1299, `From <small>99</small> €`: 99,
		`<span>Now</span><span>299</span>`: 299,

		`<s>$349</s> $299`: 299, `<del>$249</del><ins>$299</ins>`: 299, `<span style="text-decoration: line-through">349 €</span> 299 €`: 299,
		`<span class="old-price">$349</span>$299`: 299, `$299<span hidden>$5</span>`: 299,
		`<span class=sr-only>$19.99</span><span aria-hidden=true>$<span>19<span>.</span></span><span class=a-price-fraction>99</span></span>`: 19.99,
		`<b class=product-price__old>349 €</b> 299 €`: 299, `<b class=oldPrice>$349</b> $299`: 299, `<b class=Price_strikeThrough__x1>$349</b> $299`: 299,
		`<b class=gold-price>$299</b>`: 299, `<b class=has-old-price>$299</b>`: 299, `<b class="hover:line-through">$299</b>`: 299,
		`$19<span style="vertical-align: super">99</span>`: 19.99, "<b>$</b>\n<b>1</b>\n<b>,</b>\n<b>299</b>": 1299, `Regular price $299`: 299,
		`<span>19.99</span><span>19.99</span>`: 19.99, `<span>$299</span><span>$299</span>`: 299, `<span>299</span><span>299</span>`: 299,
		`<span>299 €</span><span>-20%</span>`: 299, `<table><tr><td>2<td>299 €</table>`: 299,
	} {
		t.Run(markup, func(t *testing.T) {
			for q, outcome := range map[*question]string{new(below(want + 0.001)): met, new(below(want)): notYet, new(above(want - 0.001)): met, new(above(want)): notYet} {
				if v, got, said := ask(t, q.in("#p"), price(markup), Baseline{}); got != outcome || *v.Value != want {
					t.Fatalf("%+v: got %s: %s; want %s with %v", q.clauses, got, said, outcome, want)
				}
			}
		})
	}
}

func TestDoubtfulNumbers(t *testing.T) {
	q := below(300).in("#p")
	try(t, map[string]example{
		"either mark":          {q, price(`1.299`), causeAmbiguous, `"1.299" is 1.299 or 1299; add decimal`},
		"settled as a comma":   {q.decimal(","), price(`1.299`), notYet, "1299 is not below 300"},
		"settled as a point":   {q.decimal("."), price(`1.299`), met, "1.299 is below 300"},
		"both readings agree":  {below(2000).in("#p"), price(`1,299`), met, "1299 is below"},
		"range across":         {q, price(`$250–$350`), causeAmbiguous, `"$250" is 250, "$350" is 350`},
		"range within":         {q, price(`200 – 250 €`), met, "200 is below"},
		"currencies":           {q, price(`$320 (€290)`), causeAmbiguous, ""},
		"elements":             {below(300).in("b"), htmlPage(`<b>$320</b><b>$20</b>`), causeAmbiguous, "select"},
		"unmarked cents":       {q, price(`<b>$12</b><b>99</b>`), causeAmbiguous, "12.99 or 1299"},
		"cents in a block":     {below(100).in("#p"), price(`<div>299</div><div>99 €</div>`), causeAmbiguous, "299.99"},
		"no number":            {q, price(`Call us`), causeNoNumber, `"Call us"`},
		"telephone":            {q, price(`Call 1-800-555-0199`), causeNoNumber, ""},
		"date":                 {q, price(`Back on May 4`), causeNoNumber, ""},
		"saving":               {q, price(`Save 20%`), causeNoNumber, ""},
		"saving in money":      {q, price(`Save $20 on 2 items`), causeNoNumber, ""},
		"saving is watched":    {above(15).in("#p"), price(`Save 20%`), met, ""},
		"reduction":            {q, price(`-$50`), causeNoNumber, ""},
		"reduction in percent": {below(50).in("#p"), price(`−20%`), causeNoNumber, ""},
		"fall is watched":      {below(-5).in("#p"), price(`Price −6%`), met, ""},
		"overdraft":            {below(100), output(`-$50`), met, ""},
		"size of what is gone": {q, price(`Size 42 is unavailable`), causeNoNumber, ""},
		"stock is awaited":     {above(0).in("#p"), price(`Sold out: 0 left`), notYet, ""},
		"percentage":           {below(20), output("Battery 15%\n"), met, ""},
		"wait":                 {q, price(`Sold out. Back in 3 weeks`), causeNoNumber, ""},
		"count in a price":     {below(300).in(".price"), htmlPage(`<p class=price>Only 2 left`), causeNoNumber, ""},
		"count after a price":  {below(100).in("#p"), price(`Price: 299 (3 left)`), notYet, "299 is not"},
		"count is watched":     {below(3).in("#p"), price(`Only 2 left`), met, ""},
		"malformed":            {q, price(`$1.29.9`), causeNoNumber, "cannot be read"},
		"only an old price":    {q, price(`Was $249`), causeNoNumber, "old price"},
		"wait, in German":      {q, price(`Ausverkauft, lieferbar in 3 Wochen`), causeNoNumber, ""},
		"thousands apart":      {q, price(`<b>1</b><b>299</b> €`), causeAmbiguous, "1299"},
		"all crossed out":      {q, price(`<s>$249</s>`), causeNoNumber, "crossed out"},
		"crossed-out match":    {below(300).in(".amount"), htmlPage(`<del><b class=amount>$349</b></del><ins><b class=amount>$299</b></ins>`), met, ""},
		"placeholder":          {q, price(`$0.00`), "placeholder price", "below: 0.01"},
		"bare placeholder":     {q, price(`0,00`), "placeholder price", ""},
		"waiting for free":     {below(0.01).in("#p"), price(`$0.00`), met, ""},
		"a count of none":      {below(5).in("#p"), price(`0`), met, ""},
		"meta":                 {below(70).in("meta"), htmlPage(`<meta itemprop=price content=64.50>`), met, ""},

		"output":               {below(0), output("-5.5\n"), met, "-5.5 is below 0"},
		"output of two":        {above(90), output("CPU 95% on 4 cores"), causeAmbiguous, "command print"},
		"no output":            {below(1), output(""), causeNoNumber, ""},
		"plain page":           {below(300), served("text/html", "299\n"), met, ""},
		"JSON number":          {below(300).jq(".p"), jsonPage(`{"p":1.299}`), met, "1.299 is below"},
		"JSON ignores decimal": {below(300).jq(".p").decimal(","), jsonPage(`{"p":1.299}`), met, ""},
		"JSON computed":        {above(1).jq(".p / 1000"), jsonPage(`{"p":1299}`), met, "1.299 is above"},
		"JSON exponent":        {above(999).jq(".p"), jsonPage(`{"p":1e3}`), met, ""},
		"JSON zero":            {below(5).jq(".queue"), jsonPage(`{"queue":0}`), met, ""},
		"JSON price of 0":      {below(300).jq(".price"), jsonPage(`{"price":0}`), "placeholder price", ""},
		"JSON price of -1":     {below(300).jq(".price"), jsonPage(`{"price":-1}`), "placeholder price", ""},
		"JSON power price":     {below(5).jq(".price"), jsonPage(`{"price":-2.5}`), met, ""},
		"JSON string":          {below(300).jq(".p"), jsonPage(`{"p":"1.299,00 €"}`), notYet, "1299 is not"},
		"JSON alone":           {below(300), jsonPage(`1.299`), met, ""},
		"JSON list":            {below(300).jq("."), jsonPage(`[100,400]`), causeAmbiguous, ""},
		"JSON object":          {below(300), jsonPage(`{"count":42}`), causeNoNumber, "jq"},
		"failed JSON":          {below(300), jsonPage(`{"error":42}`), "error page", "42"},
		"JSON false":           {below(300).jq(".p"), jsonPage(`{"p":false}`), causeNoNumber, ""},
		"JSON infinite":        {above(300).jq("infinite"), jsonPage(`1`), causeNoNumber, ""},
	})
}
