package quickhtml_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/quickhtml"
)

// dump writes out all of a tree that a selector or a reader can tell.
func dump(b *strings.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch n.Type {
		case html.TextNode:
			b.WriteString(strings.ReplaceAll(n.Data, "<", "<<"))
		case html.ElementNode:
			// html.Parse sorts the attributes of some elements.
			attrs := slices.SortedFunc(slices.Values(n.Attr), func(a, b html.Attribute) int { return cmp.Compare(a.Key, b.Key) })
			fmt.Fprintf(b, "<(%s %q %d %q)", n.Namespace, n.Data, n.DataAtom, attrs)
			dump(b, n)
			b.WriteString("<)")
		}
	}
}

// sameTree reports whether quickhtml.Parse took source, and fails if it then differs from html.Parse.
func sameTree(t *testing.T, source string) bool {
	t.Helper()
	tree, ok := quickhtml.Parse(source)
	if !ok {
		return false
	}
	defer tree.Release()
	quick := tree.Root
	full, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatalf("%q: html.Parse: %v", source, err)
	}
	var got, want strings.Builder
	dump(&got, quick)
	dump(&want, full)
	if got.String() != want.String() {
		t.Fatalf("%q\n got %s\nwant %s", source, &got, &want)
	}
	if got, want := markup.Text(quick)+markup.Figures(quick), markup.Text(full)+markup.Figures(full); got != want {
		t.Fatalf("%q reads as %q, want %q", source, got, want)
	}
	return true
}

var tidyPages = []string{
	"", "plain &amp; simple < 3", "<!DOCTYPE html>\r\n<HTML lang=en><head><meta charset=utf-8><title>a &lt; b</title></head>\n<body class='a b'>x</body></html>\n<!-- end -->",
	`<script>if (a<b) x("</p>")</script><style>p>a{}</style><noscript><img></noscript><p>one<p>two<div>three</div>`,
	`<ul><li>a<li><p>b<ol><li>c</ol></ul><dl><dt>a<dd>b</dl><h1>a</h1><hr/><br>`,
	`<table><caption>c</caption><colgroup><col></colgroup><tr><th>a<td><p>b<tr><td><table><td>c</table></table>`,
	`<form><select name=a><optgroup><option selected>a<option>b</select><input value="a&b=1&copy=2&amp;c" value=x><textarea>` + "\n" + `a</textarea></form>`,
	`<a href=/a/b/><svg viewbox="0 0 1 1"><title>t</title><lineargradient/><path d=""></path></svg></a><my-tag @click="a" :b></my-tag>`,
	"<pre>\n a</pre><template><li>a</li></template><b><i>a</i></b>1<sup><!---->99</sup><iframe src=a></iframe>",
	`<head></head><link><noscript>a</noscript></head><body id=a><html lang=en><body id=b class=c></body><script></script>x<?xml?></><!doctype a>`,
	`<picture><source></source></picture></p></br><div><span>a</div></span><h3>b</h1><p><span>c<div>d</div><a><span>e</a></a>`,
	`<table><style></style><tr><td><div><b>a</td></table><a / b="c/d" e/f>&notit; &notin; &#x41 &semi;<a-b c="&notit; &not &not= &semi; &#65=">`,
	`<svg><clippath clippathunits=a><use xlink:href="#a"><g></clippath><style><![CDATA[a>b{}]]></style><text>a &amp; b</text><?x?></svg>`,
}

func TestTidyPagesTakeTheQuickPath(t *testing.T) {
	for _, source := range tidyPages {
		if !sameTree(t, source) {
			t.Errorf("gave up on %q", source)
		}
	}
}

func FuzzTidy(f *testing.F) {
	for _, source := range tidyPages {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) { sameTree(t, source) })
}

// soup turns each two bytes into a piece of markup. Most end tags match, so that it gets past the first few.
func soup(choices []byte) string {
	names := strings.Fields(`a address applet area b base body br button caption center col colgroup datalist dd desc details div dl dt
		em embed font foreignobject form frameset g h1 h2 head hr html iframe image img input keygen label li link marquee math menu meta
		nav nobr noscript dialog summary small object ol optgroup option p param pattern pre rt ruby script search select source span style sup svg table tbody td
		template textarea tfoot th thead title tr ul wbr x-a`)
	texts := []string{"x", " ", "\n", "&#10;", "&#13;", "&am", "p;", "12", "<!--c-->", "<!doctype html>", "<?x?>", "<![CDATA[a]]>", "<!--", "-->", "<", "\r", "</>"}
	var b strings.Builder
	var open []string
	for pair := range slices.Chunk(choices, 2) {
		pick := int(pair[len(pair)-1])
		switch name := names[pick%len(names)]; pair[0] % 16 {
		case 0, 1, 2:
			b.WriteString(texts[pick%len(texts)])
		case 3:
			b.WriteString("</" + name + ">")
		case 4:
			b.WriteString("<" + name + " type=hidden />")
		case 5, 6, 7, 8:
			if keep := len(open) - 1 - pick%8/5*(pick%3); keep >= 0 {
				b.WriteString("</" + open[keep] + ">")
				open = open[:keep]
			}
		default:
			b.WriteString("<" + name + ">")
			open = append(open, name)
		}
	}
	return b.String()
}

func FuzzTidyNesting(f *testing.F) {
	f.Add([]byte("a table of contents"))
	f.Fuzz(func(t *testing.T, choices []byte) { sameTree(t, soup(choices)) })
}

func TestTidyAgreesOnRandomNesting(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	taken := 0
	for i := range 50_000 {
		choices := make([]byte, 4+i%29)
		_, _ = random.Read(choices)
		if i%2 == 0 {
			// With few names, tags meet their own kind.
			for at := 9; at < len(choices); at += 2 {
				choices[at] = choices[1+2*(choices[at]%4)]
			}
		}
		if sameTree(t, soup(choices)) {
			taken++
		}
	}
	if taken < 5000 {
		t.Errorf("only %d pages took the quick path", taken)
	}
}
