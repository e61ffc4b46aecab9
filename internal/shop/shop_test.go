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
		`<p>24,50 €</p><p>Ausverkauft</p>`: `{"name":"Desk lamp","price":"24,50 €","value":24.5,"currency":"€","in_stock":false}`,
		`<p>A history of lamps.</p>`:       ``,
	} {
		tree, err := markup.Parse(t.Context(), heading+body)
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		if summary, ok := Summarize(tree.Root, "https://shop.example/lamp"); ok {
			got, _ = json.Marshal(summary)
		}
		if string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
