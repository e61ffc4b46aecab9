package shop

import (
	"encoding/json"
	"testing"

	"apollobar/internal/document/markup"
)

// The rules themselves are tested through the conditions that use them, in package question.
func TestSummarize(t *testing.T) {
	const heading = `<title>Desk lamp</title><h1>Desk lamp</h1>`
	for body, want := range map[string]string{
		`<script type=application/ld+json>{"@type":"Product","name":"Acme desk lamp","offers":[
			{"size":"S","price":20,"priceCurrency":"EUR","availability":"SoldOut"},{"size":"L","price":30,"priceCurrency":"EUR","availability":"InStock"}]}</script>`: `{"name":"Acme desk lamp","price":"30 EUR","value":30,"currency":"EUR","in_stock":true,` +
			`"variants":[{"name":"S","price":"20 EUR","stock":"out of stock"},{"name":"L","price":"30 EUR","stock":"in stock"}]}`,
		`<p>24,50 €</p><p>Ausverkauft</p>`:                        `{"name":"Desk lamp","price":"24,50 €","value":24.5,"currency":"€","in_stock":false}`,
		`<p>$24</p><a class=button href=/shop/lamp>Pre-order</a>`: `{"name":"Desk lamp","price":"$24","value":24,"currency":"$"}`,
		`<p>$24</p><button>Pre-order</button>`:                    `{"name":"Desk lamp","price":"$24","value":24,"currency":"$","in_stock":false}`,
		`<p>A history of lamps.</p>`:                              ``,
	} {
		tree, err := markup.Parse(t.Context(), heading+body)
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		if summary, ok := Summarize(t.Context(), tree.Root, "https://shop.example/lamp"); ok {
			got, _ = json.Marshal(summary)
		}
		if string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestIdentity(t *testing.T) {
	for data, want := range map[string][2]string{
		`{"@type":"Product","name":"Lamp","sku":"L1"}`:                                                     {"Lamp", "L1"},
		`{"@type":"Product","name":"Lamp","offers":{"sku":"L1"}}`:                                          {"Lamp", "L1"},
		`{"@type":"Product","name":"Lamp","offers":[{"sku":"L1"},{"sku":"L2"}]}`:                           {"Lamp", ""},
		`{"@type":"ProductGroup","name":"Lamp","productGroupID":"L","hasVariant":{"offers":{"sku":"L1"}}}`: {"Lamp", "L"},
		`{"@type":"Article","name":"Lamps"}`:                                                               {},
	} {
		tree, err := markup.Parse(t.Context(), `<h1>Lamp</h1><script type=application/ld+json>`+data+`</script>`)
		if err != nil {
			t.Fatal(err)
		}
		if name, sku := InPage(t.Context(), tree.Root, "https://shop.example/lamp").Identity(); [2]string{name, sku} != want {
			t.Errorf("%s: got %q and %q", data, name, sku)
		}
	}
}
