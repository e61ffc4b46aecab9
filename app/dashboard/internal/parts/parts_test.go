package parts

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/cascadia"

	"apollobar/internal/check/render"
	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/watch"
)

const shop = `<html><head><title>Shop</title></head><body>
<nav class="css-1x2y3z">Basket 0</nav>
<main><h1>Trail boots</h1>
<div id="buy"><div class="wrap"><span class="count">3 left</span></div> <b class="price now">$129.00</b></div>
<div class="related"><b class="price">$12.00</b></div>
<ul><li data-size="42">Size 42 <i>Sold out</i></li><li>Size 43</li></ul>
<p hidden id="secret">Hidden 5</p><script id="data">var n = 1</script></main>`

func TestFind(t *testing.T) {
	for _, c := range []struct {
		name, body, contentType string
		numbers                 bool
		want                    []string
	}{
		{name: "words", body: shop, want: []string{
			"main: Trail boots 3 left $129.00 $12.00 Size 42 Sold out Size 43", "h1: Trail boots", "#buy: 3 left $129.00", ".wrap: 3 left",
			".now: $129.00", ".related: $12.00", "ul: Size 42 Sold out Size 43", `[data-size="42"]: Size 42 Sold out`,
		}},
		{name: "prices first", body: `<p id="left">3 left</p><h1>Boots</h1><p id="fee">€4</p><p id="price">€129</p>`, numbers: true,
			want: []string{"#price: €129", "#fee: €4", "#left: 3 left"}},
		{name: "a name shared with another part", body: `<div id="a">A <b class="price">1</b></div><div id="b">B <b class="price">2</b></div>`,
			want: []string{"#a: A 1", "#a .price: 1", "#b: B 2", "#b .price: 2"}},
		{name: "Latin-1", body: "<h1>Caf\xe9</h1>", contentType: "text/html; charset=iso-8859-1", want: []string{"h1: Café"}},
		{name: "a late declaration", body: strings.Repeat(" ", 2000) + "<meta charset=utf-8><h1>Café</h1>", contentType: "text/html", want: []string{"h1: Café"}},
		{name: "JSON", body: `{"items": [{"price": 12.50, "in-stock": true, "gone": null}], "name": "Boots"}`,
			want: []string{`.items[0]["in-stock"]: true`, ".items[0].price: 12.50", ".name: Boots"}},
		{name: "numbers in JSON", body: `[{"name": "Boots", "price": "12 €"}]`, numbers: true, want: []string{".[0].price: 12 €"}},
		{name: "a script shell", body: `<div id="root"></div><script src="app.js"></script>`},
		{name: "nothing"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, err := document.Read(t.Context(), document.Raw{Body: []byte(c.body), ContentType: c.contentType, URL: "https://shop.example"},
				func(ctx context.Context, d *document.Document) ([]Part, error) { return find(ctx, d, c.numbers) })
			var got []string
			for _, p := range found {
				got = append(got, p.Value+": "+p.Text)
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("got %q, %v\nwant %q", got, err, c.want)
			}
		})
	}
}

func TestEachSelectorPicksOutOneElement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	offered := 0
	for range 300 {
		var b strings.Builder
		for i := range 40 {
			fmt.Fprintf(&b, "<%s %s>word%d %s", pick("div", "p", "main", "span", "ul"),
				pick("", "hidden", "id=a", "id=b", "id=9", `id="a b"`, "class=x", `class="x y x"`, "class='w-1/2'", "itemprop=price", `data-id='a"b'`),
				i, pick("", "</div>", "</span>", "</main></ul>"))
		}
		tree, err := markup.Parse(t.Context(), b.String())
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range ofHTML(t.Context(), tree.Root, false) {
			offered++
			if matches := cascadia.QueryAll(tree.Root, cascadia.MustCompile(p.Value)); len(matches) != 1 {
				t.Fatalf("%s matches %d elements in %s", p.Value, len(matches), &b)
			}
		}
	}
	if offered < 100 {
		t.Errorf("only %d selectors were offered", offered)
	}
}

func TestEachPathGivesItsValue(t *testing.T) {
	source := `{"": "a", "x y": "b", "q\"": "c", "\\(1)": "d", "é": {"1": [["e"]]}, "if": "f", "_a1": "g"}`
	found, err := ofJSON(source, false)
	if err != nil || len(found) != 7 {
		t.Fatal(found, err)
	}
	for _, p := range found {
		program, err := jq.Compile(p.Value)
		if err != nil {
			t.Fatalf("%s: %v", p.Value, err)
		}
		if got, err := program.Run(t.Context(), source); err != nil || len(got) != 1 || got[0] != p.Text {
			t.Errorf("%s gives %v, %v; want %q", p.Value, got, err, p.Text)
		}
	}
}

func TestReadWaitsForARenderedPage(t *testing.T) {
	if _, err := render.Find(""); err != nil {
		t.Skip("needs chromium")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/price" {
			time.Sleep(300 * time.Millisecond)
			fmt.Fprint(w, "$12")
			return
		}
		fmt.Fprint(w, `<html><b id="p"></b><script>fetch("/price").then(r => r.text()).then(text => p.append(text))</script>`)
	}))
	defer server.Close()
	found, err := Read(t.Context(), watch.Watch{Question: watch.Question{URL: server.URL, Render: true}, Timeout: time.Minute}, "", true)
	if err != nil || !slices.Equal(found, []Part{{"select", "#p", "$12"}}) {
		t.Error(found, err)
	}
}

func TestReadRefusesWhatIsNotThePage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/challenge":
			fmt.Fprint(w, "<title>Just a moment...</title><p>Checking your browser</p>")
		case "/huge":
			fmt.Fprint(w, `["`+strings.Repeat("a", maxJSON)+`"]`)
		default:
			http.Error(w, "<h1>Gone</h1>", http.StatusNotFound)
		}
	}))
	defer server.Close()
	for path, want := range map[string]string{"/missing": "answered 404", "/challenge": "challenge", "/huge": "limit of 2 MiB"} {
		found, err := Read(t.Context(), watch.Watch{Question: watch.Question{URL: server.URL + path}, Timeout: time.Minute}, "", false)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, %v; want an error with %q", path, found, err, want)
		}
	}
}
