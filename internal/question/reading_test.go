package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func TestSurroundingsAreNotThePage(t *testing.T) {
	site := func(content string) document.Raw {
		return htmlPage(`<title>Desk lamp</title><header><a href=/>Shop</a></header><nav>` + strings.Repeat("<a href=/>Lamps and lights</a> ", 40) + `</nav>` +
			content + `<footer>Terms of sale</footer><script src=a.js></script>`)
	}
	const product = `<h1>Desk lamp</h1><p>Sold out</p>`
	story := "<p>" + strings.Repeat("A lamp of brass. ", 30) + "</p>"
	gone := lacks("Sold out")
	rendered := site(`<h1>Desk lamp</h1><noscript>Sold out</noscript>`)
	rendered.Rendered = true
	try(t, map[string]example{
		"revealed by a script":  {gone, site(`<main><div style="display:none">` + product + `</div></main>`), "not loaded", "render: true"},
		"beside a long banner":  {gone, site(story + `<main><div hidden>` + product + `</div></main>`), "not loaded", "render: true"},
		"with no main":          {gone, site(`<a href=#c>Skip</a><div hidden>` + product + `</div>`), "not loaded", "render: true"},
		"below its heading":     {gone, site(`<main><h1>Desk lamp</h1><div class=hidden>Sold out</div></main>`), "not loaded", "render: true"},
		"only in noscript":      {gone, site(`<noscript>` + product + `</noscript>`), "not loaded", "render: true"},
		"noscript and a notice": {gone, site(`<p>We use cookies.</p><noscript><p>Sold out</noscript>`), "not loaded", "render: true"},
		"nothing between":       {gone, site(`<div id=page></div>`), "not loaded", "render: true"},
		"a placeholder between": {gone, site(`<main>Loading…</main>`), "not loaded", "render: true"},
		"words never to come":   {contains("In stock"), site(`<div hidden>` + product + story + `</div><p>Skip`), "not loaded", "render: true"},
		"a change never seen":   {changes, site(`<main hidden>` + product + `</main>`), "not loaded", "render: true"},

		"a label taken down":    {gone, site(`<main><h1>Desk lamp</h1><p>In stock<p hidden>Sold out</main>`), met, ""},
		"noscript in a page":    {gone, site(`<h1>Desk lamp</h1>` + story + `<noscript><option>Red, sold out</noscript>`), met, ""},
		"a long dialog":         {gone, site(`<h1>Desk lamp</h1><p>In stock</p><dialog>` + product + story + `</dialog>`), met, ""},
		"an article's header":   {gone, site(`<article><header><h1>Desk lamp</h1>In stock</header></article>`), met, ""},
		"an empty main":         {gone, site(`<main></main><h1>Desk lamp</h1><p>In stock`), met, ""},
		"a selected header":     {gone.in("header"), site(`<main hidden>` + product + `</main>`), met, ""},
		"content left out":      {gone.without("main"), site(`<main>` + product + `</main>`), met, ""},
		"noscript in a browser": {gone, rendered, met, ""},
	})
}

func TestTouchingElements(t *testing.T) {
	try(t, map[string]example{
		"two phrases": {contains("Tickets on sale"), htmlPage(`<i>2:19 pm</i><i>Tickets on sale</i>`), met, ""},
		"one word":    {contains("available"), htmlPage(`<b>Un</b><b>available</b>`), notYet, ""},
	})
}

func TestAttributesOfXML(t *testing.T) {
	follow(t, changes, step{patch("1.04"), notYet, ""}, step{patch("1.05"), met, "- 1.04\n+ 1.05"})
	follow(t, changes.in("package"), step{patch("1.04"), notYet, ""}, step{patch("1.05"), met, "- 1.04\n+ 1.05"})
	follow(t, newItem.in("package"), step{patch("1.04"), notYet, ""}, step{patch("1.05"), met, "1.05"})
	follow(t, changes,
		step{xmlPage(`<a>x</a>`), notYet, ""},
		step{xmlPage(`<a b="1" c="2">x</a>`), met, "+ 1\n+ 2"},
		step{xmlPage(`<a xmlns="urn:a" c='2' b='1'>x</a>`), notYet, ""})
	try(t, map[string]example{
		"of an empty element": {lacks("1.04"), patch("1.04"), notYet, ""},
		"not their names":     {contains("available"), xmlPage(`<item available="false"/>`), notYet, ""},
		"not the format's":    {contains("2.0"), feed(rss("a")), notYet, ""},
		"not a feed's links":  {contains("alternate"), xmlPage(`<feed><title>a</title><link rel="alternate"/></feed>`), notYet, ""},
		"not beside a number": {below(5).in("price"), xmlPage(`<price id="3">12</price>`), notYet, "12"},
	})
}

func TestChangeInALongPage(t *testing.T) {
	long, paragraph := strings.ReplaceAll(numberedLines(12_000, "line"), "\n", "<p>"), strings.Repeat("and so on ", 200)
	follow(t, changes,
		step{htmlPage(long + "The pool is shut<p>" + long + "early " + paragraph + "until May"), notYet, ""},
		step{htmlPage(long + long + "early " + paragraph + "until May"), met, "\n- The pool is shut"},
		step{htmlPage(long + long + "late " + paragraph + "until June"), met, "and so on until June"})
}

func TestChangeOfAFile(t *testing.T) {
	for contentType, start := range map[string]string{"image/png": "\x89PNG\r\n\x1a\n\x00", "application/octet-stream": "PK\x03\x04\x00"} {
		// As text, both of these bytes would be the sign for one that cannot be read.
		one, other := served(contentType, start+"\xfe"), served(contentType, start+"\xff")
		follow(t, changes, step{one, notYet, "sets the baseline"}, step{one, notYet, "has not changed"},
			step{htmlPage("<h1>Not found</h1>"), document.ErrorPage, ""}, step{served("image/png", ""), "empty file", ""},
			step{other, met, "The file has changed"})
		follow(t, changes.in("p"), step{one, "not text", "binary data"})
	}
}

func TestNewsNamesItsPage(t *testing.T) {
	for want, e := range map[string]example{
		"Desk lamp": {q: contains("In stock").in("p"), doc: htmlPage(`<title>Desk lamp | Shop</title><h1>Desk lamp</h1><p>In stock`)},
		"":          {q: contains("done"), doc: output("done")},
	} {
		if v, got, _ := ask(t, e.q, e.doc, Baseline{}); got != met || v.Name != want {
			t.Errorf("got %s of %q, want %q", got, v.Name, want)
		}
	}
}
