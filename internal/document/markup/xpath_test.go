package markup

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

const (
	shopHTML = `<title>Lamp</title><meta name=stock content=3><ul><li data-sku=a>Red <b>9</b><!-- c --><li data-sku=b hidden>Blue<li>Green</ul>` +
		`<dl><dt>Size<dd>M<dt>Price<dd><s>12</s> 10</dl><script type=application/json>{"n":1}</script>`
	feedXML = `<rss xmlns:atom="urn:atom" xmlns="urn:rss"><atom:link href="/self"/><link>/home</link>` +
		`<item isNew="yes" atom:rank="2"><pubDate>May 4</pubDate><![CDATA[a < b]]></item></rss>`
)

func parsed(t *testing.T, source string) *Tree {
	t.Helper()
	parse := Parse
	if strings.HasPrefix(source, "<rss") {
		parse = ParseXML
	}
	tree, err := parse(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestXPath(t *testing.T) {
	for source, examples := range map[string]map[string]string{
		shopHTML: {
			`//li`:                         "Red 9\nGreen",
			`//b | //ul`:                   "Red 9\nGreen",
			`//dd[1] | //title`:            "Lamp\nM",
			`//li/@data-sku`:               "a\nb",
			`//li/text()`:                  "Red\nGreen",
			`//li[last()]`:                 "Green",
			`//meta[@name="stock"]`:        "3",
			`//script/text()`:              `{"n":1}`,
			`//b/../@data-sku`:             "a",
			`//@data-sku[.="a"]/../b`:      "9",
			`count(//li)`:                  "3",
			`count(//li) > 5`:              "false",
			`normalize-space(//li)`:        "Red 9",
			`number(//title)`:              "",
			`//table`:                      "",
			`//dd[2]/preceding-sibling::*`: "Size\nM\nPrice",
			`//dt[contains(., "Price")]/following-sibling::dd[1]`: "12 10",
		},
		feedXML: {
			`//pubDate`:                   "May 4",
			`//*[local-name()="pubDate"]`: "May 4",
			`/rss/link`:                   "/home",
			`//atom:link/@href`:           "/self",
			`//item/@isNew`:               "yes",
			`//item/@atom:rank`:           "2",
			`count(//@*)`:                 "3",
			`//item/text()`:               "a < b",
		},
	} {
		for expression, want := range examples {
			nodes, err := XPath(t.Context(), parsed(t, source).Root, expression)
			if got := Text(nodes...); err != nil || got != want {
				t.Errorf("%s gives %q, %v; want %q", expression, got, err, want)
			}
		}
	}
}

func TestBadXPathIsAnError(t *testing.T) {
	for _, expression := range []string{"", "//li[", "nothing()", "//li]", "//li //", "div.price span", "#price", "$x", strings.Repeat("(", 100_000)} {
		if CheckXPath(expression) == nil {
			t.Errorf("%.20q passes", expression)
		}
	}
	// The library panics on this one.
	if nodes, err := XPath(t.Context(), parsed(t, shopHTML).Root, `//li[starts-with(1, 2)][sum("a")]|//li[matches(., concat("(", ""))]`); err == nil {
		t.Errorf("got %q", Text(nodes...))
	}
}

func TestEndlessXPathIsStopped(t *testing.T) {
	root := parsed(t, strings.Repeat("<p>x", 1000)).Root
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := XPath(ctx, root, `count(//*[count(//*[count(//*[count(//*) > 0]) > 0]) > 0])`); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func FuzzXPath(f *testing.F) {
	f.Add(`//li[@data-sku="a"]/following::*[position() < 3]/text() | //@*`)
	f.Fuzz(func(t *testing.T, expression string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		nodes, _ := XPath(ctx, parsed(t, shopHTML).Root, expression)
		if text := Text(nodes...); text != strings.TrimSpace(text) {
			t.Errorf("%q reads as %q", expression, text)
		}
	})
}

func TestAttributesOfXML(t *testing.T) {
	if got, want := TextAndAttributes(AllAttributes, parsed(t, feedXML).Root), "/self\n/home\n2\nyes\nMay 4\na < b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if root := parsed(t, shopHTML).Root; TextAndAttributes(AllAttributes, root) != Text(root) {
		t.Error("HTML's attributes count")
	}
}
