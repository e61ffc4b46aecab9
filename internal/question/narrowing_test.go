package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func xmlPage(body string) document.Raw { return served("application/xml", body) }

func (q question) at(xpath string) question {
	q.Set("xpath", xpath)
	return q
}

func (q question) withoutLines(pattern string) question {
	q.Set("ignore_lines", pattern)
	return q
}

func patch(version string) document.Raw {
	return xmlPage(`<patch><name>Chess</name><package version="` + version + `"/></patch>`)
}

func TestXPath(t *testing.T) {
	shop := htmlPage(`<dl><dt>Price<dd><s>$320</s> $289<sup>99</sup> <small class=ad>or $9</small><dt>Stock<dd data-left=3>Few left</dl>`)
	try(t, map[string]example{
		"a neighbour":        {below(300).at(`//dt[.="Price"]/following-sibling::dd[1]`).without(".ad"), shop, met, "289"},
		"an HTML attribute":  {below(5).at(`//dd/@data-left`), shop, met, "3"},
		"an XML attribute":   {contains("1.05").at(`//package/@version`), patch("1.05"), met, "1.05"},
		"a count":            {above(1).at(`count(//dd)`), shop, met, "2"},
		"a command's output": {contains("b").at(`//a/@id`), output(`<a id="b">c</a>`), met, "b"},
		"nothing":            {lacks("Sold out").at(`//button`), shop, document.NoMatch, "check xpath"},
		"an empty string":    {lacks("Sold out").at(`string(//button)`), shop, "no visible text", "empty"},
		"JSON":               {below(1).at(`count(//dd)`), jsonPage(`{"a":1}`), document.NoMatch, "use jq"},
		"a panic":            {lacks("Sold out").at(`//dd[matches(., concat("(", ""))]`), shop, "xpath failed", "arguments"},
	})
	links := func(more string) document.Raw { return htmlPage(`<a href="https://shop.example/1">x</a>` + more) }
	follow(t, newItem.at(`//a/@href`), step{links(""), notYet, "1 item"}, step{links(`<a href="https://shop.example/2">x</a>`), met, "shop.example/2"})
}

func TestIgnoreLines(t *testing.T) {
	const pattern = `^last updated|visitors|"seen_at"`
	for name, page := range map[string]func(noise, news string) document.Raw{
		"HTML": func(noise, news string) document.Raw {
			return htmlPage(`<p>` + news + `<p><span>Last</span> <span>UPDATED</span> ` + noise + `<p>` + noise + ` visitors`)
		},
		"output": func(noise, news string) document.Raw { return output(news + "\r\n  Last updated " + noise) },
		"JSON on one line": func(noise, news string) document.Raw {
			return jsonPage(`{"seen_at":` + noise + `,"state":"` + news + `"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := follow(t, changes.withoutLines(pattern),
				step{page("17", "closed"), notYet, ""}, step{page("18", "closed"), notYet, ""}, step{page("19", "open"), met, "open"})
			if strings.Contains(v.Evidence, "19") {
				t.Errorf("the message is %q", v.Evidence)
			}
		})
	}
	offer := htmlPage(`<div><p>$320<p>Gift wrap $5</div><p>Sold out elsewhere`)
	try(t, map[string]example{
		"a phrase":       {lacks("Sold out").withoutLines("elsewhere"), offer, met, ""},
		"a number":       {below(300).in("div").withoutLines("gift"), offer, notYet, "320"},
		"with xpath":     {contains("wrap").at("//div").withoutLines("gift"), offer, notYet, ""},
		"all of a page":  {lacks("Sold out").in("div").withoutLines(`\$`), offer, "no visible text", "ignore_lines leaves nothing"},
		"all the output": {contains("error").withoutLines("^debug"), output("DEBUG no error"), notYet, ""},
	})
	follow(t, newItem.withoutLines("^post b"), step{feed(rss("a")), notYet, ""}, step{feed(rss("b", "a")), notYet, ""}, step{feed(rss("c", "b", "a")), met, "Post c"})
	follow(t, newItem.in("li").withoutLines("ago$"), step{htmlPage("<li>Lamp<p>1 hour ago"), notYet, ""}, step{htmlPage("<li>Lamp<p>2 hours ago"), notYet, "1 item"})
	for _, bad := range []string{"price (", "a|", ".*", "\bword"} {
		if _, err := linePattern("ignore_lines", bad); err == nil {
			t.Errorf("%q passes", bad)
		}
	}
}

func TestWordsInIgnoreGetAWarning(t *testing.T) {
	for selector, warned := range map[string]bool{
		"Last updated": true, "last updated": true, "Advertisement": true, "footer, posted today": true, "Обновлено": true,
		"footer": false, "main aside, NAV": false, ".last updated": false, "lastBuildDate": false, "div cookie-bar": false,
	} {
		if got := strings.Join(changes.without(selector).Advice(), ""); strings.Contains(got, "ignore_lines") != warned {
			t.Errorf("%q gets %q", selector, got)
		}
	}
}
