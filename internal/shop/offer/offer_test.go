package offer

import (
	"net/url"
	"testing"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
)

func FuzzRead(f *testing.F) {
	f.Add(`<h1>a</h1><script type=application/ld+json>{"@graph":[{"@type":"Product","name":"a","url":"/p","offers":[{"@id":"#o"}],
		"hasVariant":{"offers":{"url":"?v=1","priceSpecification":{"price":"1"}}}},{"@id":"#o","lowPrice":2,"offers":["#o"]}]}</script>`)
	f.Add(`<meta property=og:price:amount content=1><div itemscope itemtype=Product><b itemprop=name>a</b>
		<p itemprop=offers itemscope><b itemprop=price>5<sup>99</sup></b><link itemprop=availability href=InStock></div><i itemprop=price>1</i>`)
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := markup.Parse(t.Context(), source)
		if err != nil {
			return
		}
		defer tree.Release()
		products, _ := Read(tree.Root, &url.URL{Path: "/p", RawQuery: "v=1"}, []*html.Node{tree.Root}, nil, markup.Hidden)
		for _, p := range products {
			for _, o := range p.Offers {
				if p.Format == "" || len(o.Price) > maxValues*(maxText+1) || o.Exact && o.Price == "" {
					t.Fatalf("got %+v in %+v", o, p)
				}
			}
		}
	})
}
