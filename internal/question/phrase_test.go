package question

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"apollobar/internal/document"
)

func TestPhraseIsSeen(t *testing.T) {
	for _, body := range []string{
		`<p><i class="icon"></i>Sold <b>out</b></p>`, "<p>Sold\n   out</p>", `<p>SOLD&nbsp;OUT`, `So<b>ld</b> out`, `<p>Sold<br>out`,
		`<table><tr><td>Sold<td>out</table>`, `<div>Sold</div><div>out</div>`, `<span>Sold</span><span>out</span>`,
		`<span>New</span><span>Sold out</span>`, `<p>So&shy;ld o&#8203;ut`, `<p>Sold<!-- --> out`, `<p>Sold-out`, `<p>Ｓｏｌｄ　ｏｕｔ`,
		`<input type=submit value="Sold out">`, `<button disabled>Sold out</button>`, `<select><option>M<option>Sold out</select>`,
		`<details><summary>More</summary>Sold out</details>`, `<svg><text>Sold out</text></svg>`, `<body style="display:none">Sold out`,
		`<p>a<div hidden id="S:0">Sold out</div>`, `<p hidden=until-found>Sold out`, `<p class="hidden md:block">Sold out`,
		`<x-a><template shadowrootmode=open>Sold out</template></x-a>`, `<dialog open>Sold out</dialog>`,
		`<p>Sold <span hidden>not</span>out`, `<p aria-hidden=true>Sold out`, `<p class="hidden sm:!block">Sold out`, `<p class="hide show-for-large">Sold out`,
	} {
		try(t, map[string]example{
			"contains " + body: {contains("Sold out"), htmlPage(body), met, ""},
			"lacks " + body:    {lacks("Sold out"), htmlPage(body), notYet, ""},
		})
	}
}

func TestPhraseIsNotSeen(t *testing.T) {
	for _, body := range []string{
		`<style>.a:after{content:"Buy now"}</style><script>var t="Buy now",r=1</script>`, `<title>Buy now</title>`, `<!-- Buy now -->`,
		`<template><p>Buy now</template>`, `<noscript>Buy now</noscript>`, `<div hidden><p>Buy now</div>`, `<a title="Buy now" href="/Buy now"></a>`,
		`<p style="color:red; DISPLAY : None !important">Buy now`, `<p style="visibility:hidden">Buy now`, `<p class="btn d-none">Buy now`, `<p class="hidden hover:underline">Buy now`,
		`<input type=hidden value="Buy now">`, `<dialog>Buy now</dialog>`, `<iframe>Buy now</iframe>`, `<svg><title>Buy now</title></svg>`,
		`<meta name=description content="Buy now">`, `<video>Buy now</video>`, `<p class=hide>Buy now`, `<p class=w-condition-invisible>Buy now`, `<div popover>Buy now</div>`,
	} {
		doc := htmlPage(body + "<p>Not yet</p>")
		try(t, map[string]example{
			"contains " + body: {contains("Buy now"), doc, notYet, "Not yet"},
			"lacks " + body:    {lacks("Buy now"), doc, met, "Not yet"},
		})
	}
}

func TestWords(t *testing.T) {
	try(t, map[string]example{
		"evidence is the sentence": {contains("ultra 4"), htmlPage(`<p>Hello there. The <b>Ultra 4</b> comes on May 4. Goodbye.`), met, "\nThe Ultra 4 comes on May 4."},
		"match far into a line":    {contains("needle"), output(strings.Repeat("hay ", 900) + "needle" + strings.Repeat(" hay", 900)), met, "hay needle hay"},
		"cells are not one number": {contains("12"), htmlPage(`<table><tr><td>1<td>2</table>`), notYet, "1 2"},
		"bold is no word break":    {contains("available"), htmlPage(`<p><b>Un</b>available`), notYet, ""},
		"lacks doubts a word":      {lacks("Sold out"), htmlPage(`<p><b>Status</b><b>Sold</b><b>out</b>`), notYet, ""},
		"lacks respects numbers":   {lacks("0 left"), htmlPage(`<p>10 left`), met, "10 left"},
		"footnote":                 {contains("Ultra 4"), htmlPage(`<p>Ultra 4<sup>1</sup>`), met, ""},
		"invisible phrase":         {lacks("\u200b"), htmlPage(`<p>a`), "empty phrase", ""},

		"output keeps its tags":  {contains(`<b class="x">`), output(`<html><b class="x">hi</b>`), met, ""},
		"output loses colours":   {contains("build ok"), output("build \x1b[32mok\x1b[0m\r\n"), met, ""},
		"output with a bad byte": {contains("naïve"), output("caf\xe9 naïve"), met, "caf\ufffd naïve"},
		"output with NULs":       {contains("b.txt"), output("a.txt\x00 b.txt\x00"), met, ""},
		"empty output lacks":     {lacks("my-job"), output(""), met, "(no output)"},
		"output with select":     {contains("open").in("#s"), output(`<p id=s>Open</p>`), met, ""},
		"plain text":             {contains("a <b> c"), served("text/plain", "a <b> c"), met, ""},
		"HTML served as text":    {lacks("Sold out"), served("text/plain", "<span>Sold <b>out</b></span>"), notYet, ""},
		"JSON escapes":           {lacks("Épuisé / 🎉"), jsonPage(`{"s":"\u00c9puis\u00e9 \/ \ud83c\udf89"}`), notYet, ""},
		"JSON spacing":           {contains(`"state":"open"`), jsonPage(`{ "state": "open" }`), met, ""},
		"XML":                    {contains("R&D open"), served("text/xml", `<?xml version="1.0"?><a><title><![CDATA[R&D]]></title><b>open</b></a>`), met, ""},
		"XML with select":        {contains("2.0").in("channel > pubDate, item link"), served("application/rss+xml", `<rss><item><link>v2.0</link></item></rss>`), met, ""},
		"XHTML":                  {contains("hi"), served("application/xhtml+xml", `<?xml version="1.0"?><html><head><title>hi</title></head><body>x</body></html>`), notYet, ""},
		"cut XML":                {lacks("open"), served("text/xml", `<a><b>x</b><b>`), "unreadable markup", "XML"},
		"PDF":                    {lacks("Sold out"), served("application/pdf", "%PDF-1.7\n1 0 obj"), "unreadable PDF", "breaks off"},
		"mislabelled image":      {contains("PNG"), served("text/html", "\x89PNG\r\n\x1a\n\x00\x00"), "not text", ""},

		"matches":               {matches(`May \d+`), htmlPage(`<p>Due <b>May</b>&nbsp;<span>1</span><span>4</span>.`), met, "Due May 14."},
		"matches minds case":    {matches(`may`), htmlPage(`<p>May`), notYet, ""},
		"matches by line":       {matches(`^done$`), output("start\r\ndone\r\n"), met, ""},
		"matches across cells":  {matches(`Seats: \d`), htmlPage(`<table><tr><th>Seats:<td>3</table>`), met, ""},
		"a dot stays in a line": {matches(`Ultra.*2027`), htmlPage(`<p>Ultra<footer>2027`), notYet, ""},
		"bad expression":        {matches(`(`), output("a"), "bad expression", "missing closing )"},
	})
}

func TestNarrowing(t *testing.T) {
	shop := htmlPage(`<title>Boots</title><meta name=state content=Open><script id=data type=application/json>{"n":3}</script>
		<ul><li>One <i class=ad>Buy now</i><li>Two</ul><p id=empty></p><p id=gone hidden>In stock</p><img alt="Sold out"><input id=n type=hidden value=7>`)
	try(t, map[string]example{
		"counts the elements": {contains("three").in("li"), shop, notYet, "2 elements: One Buy now Two"},
		"nested matches":      {matches(`(?s)Two.*Two`).in("ul, li"), shop, notYet, ""},
		"no match":            {lacks("a").in("#z"), shop, document.NoMatch, "selector matched nothing"},
		"bad selector":        {lacks("a").in("p["), shop, "bad selector", ""},
		"meta":                {contains("open").in("meta[name=state]"), shop, met, ""},
		"title":               {contains("boots").in("title"), shop, met, ""},
		"script":              {contains(`"n":3`).in("#data"), shop, met, ""},
		"image":               {contains("sold out").in("img"), shop, met, ""},
		"hidden input":        {above(5).in("#n"), shop, met, ""},
		"empty element":       {lacks("a").in("#empty"), shop, "no visible text", "empty"},
		"hidden element":      {contains("In stock").in("#gone"), shop, "no visible text", "hidden"},
		"ignore":              {contains("Buy now").without(".ad, .absent"), shop, notYet, ""},
		"ignore after select": {contains("Two").in("li:nth-child(2)").without("li:first-child"), shop, met, ""},
		"ignore takes all":    {lacks("a").in("i").without("ul"), shop, document.NoMatch, "ignore"},
		"select on JSON":      {lacks("a").in("#a"), jsonPage(`{"a":1}`), document.NoMatch, "use jq"},

		"jq string":       {matches(`^open$`).jq(".s"), jsonPage(`{"s":"open"}`), met, ""},
		"jq false":        {contains("false").jq(".s"), jsonPage(`{"s":false}`), met, ""},
		"jq null":         {lacks("a").jq(".z"), jsonPage(`{"s":1}`), document.NoMatch, ""},
		"jq nothing":      {lacks("a").jq(".[]"), jsonPage(`[]`), document.NoMatch, ""},
		"jq some null":    {contains("b").jq(".[].n"), jsonPage(`[{},{"n":"b"}]`), met, ""},
		"jq empty string": {lacks("a").jq(".s"), jsonPage(`{"s":""}`), "no visible text", ""},
		"jq big integer":  {contains("12345678901234567891").jq(".id + 1"), jsonPage(`{"id":12345678901234567890}`), met, ""},
		"jq on accents":   {contains("1").jq(`.["café"]`), jsonPage("{\"cafe\u0301\":1}"), met, ""},
		"jq lines":        {contains("b").jq(".n"), output("{\"n\":\"a\"}\n{\"n\":\"b\"}\n"), met, ""},
		"jq on HTML":      {lacks("a").jq("."), shop, "not JSON", "<title>Boots"},
		"jq on cut JSON":  {lacks("a").jq("."), jsonPage(`{"s":1}{"s`), "not JSON", ""},
		"jq fails":        {lacks("a").jq(".s[0].x"), jsonPage(`{"s":1}`), "jq failed", ""},
		"jq is malformed": {lacks("a").jq(".["), jsonPage(`1`), "bad jq", ""},
	})
}

func TestConditionsOnTextInOtherEncodings(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"s":"Épuisé"}`)
	if err != nil {
		t.Fatal(err)
	}
	french, japan := contains("épuisé"), contains("売り切れ")
	try(t, map[string]example{
		"stray byte so far":  {french, htmlPage("<p>Bientôt \xa9"), notYet, ""},
		"ASCII so far":       {japan, served("text/html", "<p>Soon"), notYet, ""},
		"garbled currency":   {below(500).in("p"), served("text/html", padding+"<p>£299"), met, ""},
		"undeclared Latin":   {french, served("text/html", "<p>\xc9puis\xe9"), "undecodable", ""},
		"late UTF-8":         {lacks("épuisé"), served("text/html", padding+"<meta charset=utf-8><p>Épuisé"), notYet, "Épuisé"},
		"accents in quotes":  {lacks("Épuisé"), htmlPage("<p>«Quelle qualité»…"), met, ""},
		"UTF-16 JSON":        {french.jq(".s"), jsonPage(utf16), met, ""},
		"JSON with a BOM":    {french.jq(".s"), jsonPage("\ufeff" + `{"s":"Épuisé"}`), met, ""},
		"bad byte elsewhere": {lacks("Sold out"), htmlPage("<p>In stock \xa9"), met, ""},
		"true Latin":         {lacks("épuisé"), served("text/html", "<p>Exp\xe9di\xe9 depuis Paris"), met, ""},
	})
}

func TestPageWithoutText(t *testing.T) {
	shell := htmlPage(`<!doctype html><title>Shop</title><noscript>Turn JavaScript on</noscript><div id=root></div><script src=/a.js></script>`)
	rendered := shell
	rendered.Rendered = true
	framed := htmlPage(`<nav>Home Cart</nav><div id=app></div><footer>© Shop</footer><script src=/a.js></script>`)
	try(t, map[string]example{
		"empty":            {lacks("a"), htmlPage(" \n"), "no visible text", "check the address"},
		"empty, selected":  {lacks("a").in("p"), htmlPage(""), document.NoMatch, "no visible text"},
		"shell":            {lacks("a"), shell, "no visible text", "render: true"},
		"shell, selected":  {lacks("a").in(".price"), shell, document.NoMatch, "so add render: true"},
		"shell, no offers": {inStock, shell, causeNoData, "render: true"},
		"rendered":         {contains("a"), rendered, "no visible text", "check the address"},
		"framed shell":     {lacks("Sold out"), framed, "not loaded", "render: true"},
		"framed, awaited":  {contains("In stock"), framed, "not loaded", "render: true"},
		"framed, found":    {contains("Cart"), framed, met, ""},
		"loading":          {lacks("Sold out").in("p"), htmlPage(`<h1>Boots</h1><p>Loading…`), "not loaded", ""},
		"template":         {changes.in("p"), htmlPage(`<p>{{ price }}`), "not loaded", ""},
		"loading goes":     {lacks("Loading"), htmlPage(`<p>Loading…`), notYet, ""},
		"loading dock":     {lacks("closed"), htmlPage(`<p>Loading dock is open`), met, ""},
		"asks for scripts": {lacks("Sold out"), htmlPage(`<p>You need to enable JavaScript to run this app.<script></script>`), "not loaded", "render: true"},
		"short real page":  {lacks("Sold out"), htmlPage(`<div id=root>In stock</div><script></script>`), met, ""},
	})
}
