package markup

import (
	"strings"
	"testing"

	"apollobar/internal/document/prose"
)

func TestReadSparse(t *testing.T) {
	const frame = `<header><h1>Shop</h1></header><div role=navigation>Menu</div><footer>Terms<p hidden>Thanks</footer>`
	for source, want := range map[string]Sparse{
		frame + `<main></main>`:                                         {},
		frame + `<main></main><p>Lamp`:                                  {Shown: "Lamp"},
		frame + `Skip<main><header><h1>Lamp</h1></header>Red</main>`:    {Shown: "Lamp\nRed", Headings: "Lamp"},
		frame + `Skip<main hidden><h1>Lamp</h1><p hidden>Red</main>`:    {Hidden: "Lamp\nRed", HidesHeading: true},
		frame + `<h1>Lamp</h1><noscript><p>Sold <b>out</noscript>`:      {Shown: "Lamp", Headings: "Lamp", Noscript: "Sold out"},
		frame + `<noscript><h1>Lamp</h1></noscript><dialog>Cookies`:     {Noscript: "Lamp", HidesHeading: true},
		frame + `<template><main>Row</main></template><p>Lamp<script>x`: {Shown: "Lamp"},
	} {
		if got, short := ReadSparse(t.Context(), parsed(t, source).Root, 100); !short || got != want {
			t.Errorf("%s\n got %+v\nwant %+v", source[len(frame):], got, want)
		}
	}
	if _, short := ReadSparse(t.Context(), parsed(t, strings.Repeat("word ", 30)).Root, 100); short {
		t.Error("a long page is sparse")
	}
}

func TestTitle(t *testing.T) {
	for source, want := range map[string]string{
		`<title>Desk lamp | Shop</title><header><h1>Shop</h1></header><h1>Desk <b>Lamp</b></h1>`: "Desk Lamp",
		`<title>Pool hours</title><h1>Welcome</h1>`:                                              "Pool hours",
		`<svg><title>Cart</title></svg><h1 hidden>Old</h1><h1>Notices</h1>`:                      "Notices",
		`<rss><channel><title>Releases</title><item><title>1.0</title></item></channel></rss>`:   "Releases",
		`<p>Nothing`: "",
	} {
		if got := Title(parsed(t, source).Root, 50); got != want {
			t.Errorf("%s is called %q, want %q", source, got, want)
		}
	}
}

func TestTouchingElementsMayStandApart(t *testing.T) {
	for source, want := range map[string]string{
		`<i>2:19 pm</i><i>Tickets on sale</i>`:         "2:19 pm|Tickets on sale",
		`<b>NEW</b><!-- --><em>Tickets</em>`:           "NEW|Tickets",
		`<span>NEW</span><b>tickets</b>`:               "NEW|tickets",
		`<i>2:19 pm</i><i>tickets on sale</i>`:         "2:19 pm|tickets on sale",
		`<b>Now un</b><b>available</b>`:                "Now unavailable",
		`<b>UN</b><b>AVAILABLE</b> <b>Un</b>available`: "UNAVAILABLE Unavailable",
	} {
		if got := strings.ReplaceAll(Text(parsed(t, source).Root), string(prose.Seam), "|"); got != want {
			t.Errorf("%s reads as %q, want %q", source, got, want)
		}
	}
}

func TestOldPricesAreKnownByTheirClass(t *testing.T) {
	for class, want := range map[string]string{"a-text-strike": "9", "price--strike": "9", "c-price--lg--old": "9", "price-bold": "12 9", "has-strike": "12 9"} {
		if got := Figures(parsed(t, `<span class=`+class+`>12</span> 9`).Root); got != want {
			t.Errorf("%s gives %q, want %q", class, got, want)
		}
	}
}
