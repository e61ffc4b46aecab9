package content

import (
	"strings"
	"testing"

	"apollobar/internal/document/markup"
)

const (
	menu     = `<a href=/a>OUT Home</a> <a href=/b>Shop</a> <a href=/c>About</a>`
	headline = `<li><a href=/n>IN Council votes to reopen the old swimming pool</a>`
	short    = `<h1>Pool</h1><p>IN Closed for now.</p>`
)

var long = `<h1>Terms</h1><p>IN` + strings.Repeat(`<p>These terms govern your use of the service, and they go on for long enough that nobody reads them to the end.`, 40)

// Each line with IN must be content, and each with OUT in the frame.
func TestFrame(t *testing.T) {
	for name, page := range map[string]string{
		"landmarks":             `<header><a href=/>OUT Town</a><p>OUT Since 1900</header><nav>` + menu + `</nav>` + short + `<footer>OUT Imprint</footer>`,
		"roles":                 `<div role=banner>OUT Town</div>` + short + `<div role=contentinfo>OUT Imprint</div>`,
		"names":                 `<div id=header><a href=/>OUT Town</a></div>` + short + `<div class=site-footer>OUT <a href=/i>Imprint</a></div>`,
		"an unmarked menu":      `<div>` + menu + `</div>` + short,
		"a skip link":           `<a href=#main>OUT Skip</a>` + short,
		"a menu in main":        `<main><nav>` + menu + `</nav>` + short + `</main>`,
		"an index":              `<main><h1>Index</h1><nav><a href=/a>IN Alpha</a> <a href=/b>Beta</a></nav></main>`,
		"downloads":             short + `<nav><a href=a.pdf>IN Map</a> <a href=b.pdf>Fares</a></nav>`,
		"a picture of a file":   `<nav>` + menu + `</nav><main><a href=IN.pdf><img src=a.png></a><p>Flyer</main>`,
		"a restaurant's menu":   `<h1>Lunch</h1><ul class=menu><li><a href=/s>IN Soup</a><li><a href=/p>Pie</a></ul>`,
		"an article's edges":    `<article><header>IN May</header>` + short + `<footer>IN Corrected</footer></article>`,
		"the edges of cards":    `<h1>Jobs</h1>` + strings.Repeat(`<div><header><a href=/j>IN Cook</a></header><footer>IN Open</footer></div>`, 2),
		"a hero":                `<header><nav>` + menu + `</nav><h1>Festival</h1><a href=/t>IN Tickets</a></header><p>Music`,
		"a header left open":    `<header><nav>` + menu + `</nav><main>` + short + `</main>`,
		"one with no main":      `<div class=header>` + strings.Repeat(`<p>IN 30 000 won<p><a href=/b>Buy</a>`, 99) + `</div><p>Thanks`,
		"a late title":          `<div>` + strings.Repeat(`<a href=/c>Category name</a>`, 99) + strings.Repeat(`<p>IN Brass lamp`, 20) + `</div><h1>Help</h1>`,
		"a notice in a header":  `<header><div class=announcement><a href=/n>IN On sale</a></div><nav>` + menu + `</nav></header>` + short,
		"a sentence in one":     `<header><p>IN Registration for the spring term opens on Monday.</p>` + menu + `</header>` + short,
		"a banner and an aside": `<div>IN On sale <a href=/t>here</a></div><nav>` + menu + `</nav><main>` + short + `</main><aside><ul>` + headline + headline + `</ul></aside>`,
		"nothing but a frame":   `<footer>IN Coming soon</footer>`,

		"a cookie banner": short + `<div class=cookie-bar>OUT We use cookies on this site. <button>OK</button></div>`,
		"a cookie dialog": short + `<div role=dialog>OUT Wir verwenden Cookies. <button>Ja</button></div>`,
		"another dialog":  short + `<div role=dialog>IN We have moved to a new building. <button>OK</button></div>`,
		"a cookie policy": `<main><h1>Cookies</h1><div id=cookie-table>IN We use cookies from <a href=/p>partners</a> for this.</div></main>`,
		"a bakery":        `<h1>Shop</h1><div class=cookie>IN Chocolate cookies are back <button>Order</button></div>`,

		"languages":    short + `<label>OUT Language <select><option value=en-GB>English<option value=de>OUT Deutsch</select></label>`,
		"other choice": short + `<select><option value=mon>IN Monday<option value=tue>Tuesday</select>`,

		"related by name":    short + `<div class=related-posts>` + menu + `</div>`,
		"related by heading": short + `<div><h2>You may also like</h2>` + menu + `</div>`,
		"only related":       `<h1>Similar flats</h1><ul class=similar>` + headline + headline + `</ul>`,

		"around a long text": `<div>OUT New plan <a href=/p>Try it</a></div><nav>` + menu + `</nav><div>` + long + `</div><aside>` + menu + `</aside>` +
			`<footer>OUT Imprint</footer><div>OUT <button>Chat</button></div>`,
		"an alert above one": `<div role=alert>IN New terms <a href=/p>from May</a></div><nav>` + menu + `</nav><div>` + long + `</div>`,
		"links within one":   `<main>` + long + `<ul>` + headline + headline + `</ul></main>`,
	} {
		t.Run(name, func(t *testing.T) { checkFrame(t, page, "https://town.example/some/page") })
	}
}

func TestAHomePageKeepsItsBannersAndLists(t *testing.T) {
	page := `<div>IN On sale <a href=/t>here</a></div><nav>` + menu + `</nav><div>` + long + `</div><ul class=related>` + headline + headline + `</ul>`
	checkFrame(t, page, "https://town.example/")
}

func checkFrame(t *testing.T, page, address string) {
	t.Helper()
	tree, err := markup.Parse(t.Context(), page)
	if err != nil {
		t.Fatal(err)
	}
	r := Read(FrameOf(tree.Root, address).Lines(), noon)
	if strings.Count(r.Content, "IN") != strings.Count(page, "IN") || strings.Count(r.Frame, "OUT") != strings.Count(page, "OUT") {
		t.Errorf("the content is %.300q\nand the frame %.300q", r.Content, r.Frame)
	}
}

func TestFileName(t *testing.T) {
	for href, want := range map[string]string{
		"/a/Times%202027.PDF?sig=1#page=2": "Times 2027.PDF", "get?file=docs%2Fa.xlsx&t=9": "a.xlsx", "/a.pdf/about": "", "/a.html": "", "#a.pdf": "",
	} {
		if got := fileName(href); got != want {
			t.Errorf("%s: got %q", href, got)
		}
	}
}
