package question

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"apollobar/internal/document"
)

func channel(items string) string {
	return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>` + items + `</channel></rss>`
}

func rss(guids ...string) string {
	var b strings.Builder
	for _, guid := range guids {
		fmt.Fprintf(&b, `<item><guid>%[1]s</guid><title>Post %[1]s</title><link>/posts/%[1]s</link></item>`, guid)
	}
	return channel(b.String())
}

func feed(body string) document.Raw { return served("application/rss+xml", body) }

func TestReorderingIsNotNew(t *testing.T) {
	v := follow(t, newItem,
		step{feed(rss("a", "b", "c")), notYet, "3 items, first: Post a"},
		step{feed(rss("c", "a", "b")), notYet, ""},
		step{feed(rss("a", "b")), notYet, ""},
		step{feed(rss()), notYet, "no items"},
		step{feed(rss("a", "b", "c")), notYet, ""},
		step{feed(rss("a", "d", "b", "c")), met, "Post d\nhttps://shop.example/posts/d"})
	if v.Link != "https://shop.example/posts/d" || strings.Contains(v.Evidence, "Post a") {
		t.Errorf("got %+v", v)
	}
}

func TestWhatMakesAnItemNew(t *testing.T) {
	const date = `<pubDate>Mon, 04 May 2026 09:00:00 GMT</pubDate>`
	for name, c := range map[string]struct{ before, after, want string }{
		"edited":             {`<guid>1</guid><title>a`, `<guid>1</guid><title>b`, notYet},
		"new guid":           {`<guid>1</guid><title>Alert`, `<guid>2</guid><title>Alert`, met},
		"renamed guid":       {date + `<guid>1</guid><link>/a</link><title>a`, date + `<guid>2</guid><link>/a</link><title>a`, notYet},
		"no guid, edited":    {`<link>/a</link><title>a`, `<link>/a</link><title>b`, notYet},
		"no guid, tracked":   {`<link>http://x.example/a?utm_id=1</link><title>a`, `<link>https://x.example/a?utm_id=2</link><title>a`, notYet},
		"no guid, respelled": {`<link>http://x.example/a;jsessionid=1?pos=1</link><title>a`, `<link>http://www.x.example/a/?pos=2</link><title>a`, notYet},
		"no guid, new query": {`<link>/?p=1</link><title>a`, `<link>/?p=2</link><title>a`, met},
		"guid goes https":    {`<guid>http://x.example/?p=1</guid><title>a`, `<guid>https://x.example/?p=1</guid><title>a`, notYet},
		"no guid, new link":  {`<link>/a</link><title>a`, `<link>/b</link><title>a`, met},
		"only a title":       {`<title>a`, `<title>b`, met},
		"title and new date": {`<title>a`, date + `<title>a`, notYet},
		"one link for all":   {`<link>/</link><title>a`, `<link>/</link><title>b</title></item><item><link>/</link><title>a`, met},
		"listed twice":       {`<guid>1</guid><title>a`, `<guid>1</guid><title>a</title></item><item><guid>1</guid><title>a`, notYet},
	} {
		t.Run(name, func(t *testing.T) {
			follow(t, newItem, step{feed(channel(`<item>` + c.before + `</title></item>`)), notYet, ""}, step{feed(channel(`<item>` + c.after + `</title></item>`)), c.want, ""})
		})
	}
}

func TestKindsOfList(t *testing.T) {
	const link = "https://shop.example/v2"
	for name, c := range map[string]struct {
		q             question
		doc           func(string) document.Raw
		frame, v1, v2 string
	}{
		"Atom": {newItem, feed, `<feed xmlns="http://www.w3.org/2005/Atom">%s</feed>`, `<entry><id>1</id></entry>`,
			`<entry><id>2</id><title>R&amp;D 2</title><link rel="self" href="/x"/><link href="../v2"/></entry>`},
		"RSS 1.0": {newItem, feed, `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel/>%s</rdf:RDF>`,
			`<item><title>1</title></item>`, `<item><title>R&amp;D 2</title><link>/v2</link></item>`},
		"served as HTML":    {newItem, htmlPage, "\n" + channel("%s"), ``, "<item><title><![CDATA[R&amp;D\x0b 2]]></title><guid>" + link + `</guid></item>`},
		"amid other things": {newItem, htmlPage, `<!-- cached --><rss><channel>%s</channel></rss><script>a<b</script>`, ``, `<item><title>R&amp;D 2</title><link>/v2</link></item>`},
		"from curl":         {newItem, output, channel("<link>https://shop.example/</link>%s"), ``, `<item><title>R&D 2</title><link>/v2</link></item>`},
		"JSON Feed":         {newItem, jsonPage, `{"version":"https://jsonfeed.org/version/1.1","items":[%s]}`, `{"id":"1"}`, `,{"id":2,"title":"R&D 2","url":"/v2"}`},
		"jq":                {newItem.jq(".releases"), jsonPage, `{"releases":[%s]}`, ``, `{"id":2,"name":"R&D 2","url":"/api/2","html_url":"/v2"}`},
		"select":            {newItem.in("li"), htmlPage, `<ul>%s</ul>`, `<li><a href=/v1>1</a>`, `<li><a href=#top></a><a href=/v2>R&amp;D 2</a>`},
	} {
		t.Run(name, func(t *testing.T) {
			v := follow(t, c.q, step{c.doc(fmt.Sprintf(c.frame, c.v1)), notYet, ""}, step{c.doc(fmt.Sprintf(c.frame, c.v1+c.v2)), met, ""})
			if v.Evidence != "R&D 2\n"+link || v.Link != link {
				t.Errorf("got %q and %q", v.Evidence, v.Link)
			}
		})
	}
	follow(t, newItem, step{output(""), notYet, ""}, step{output("a\nb\n"), met, "2 new items"}, step{output("b\n\na"), notYet, ""})
	follow(t, newItem.in("li"), step{htmlPage(`<li><a href=/1>One</a> 3 votes`), notYet, ""}, step{htmlPage(`<li><a href=/1>One</a> 4 votes`), notYet, ""})
	follow(t, newItem.jq(".[]"), step{jsonPage(`[{"id":1,"hits":1}]`), notYet, ""}, step{jsonPage(`[{"id":1,"hits":2}]`), notYet, ""})
}

func TestNewItemWithPhrase(t *testing.T) {
	follow(t, asking("new_item", "ultra 4"),
		step{feed(rss("Ultra 4 rumour")), notYet, ""},
		step{feed(rss("Ultra 4 rumour", "Ultra 40")), notYet, "no new item contains"},
		step{feed(channel(`<item><title>a</title><description>&lt;a href="ultra 4"&gt;x&lt;/a&gt;</description></item>`)), notYet, ""},
		step{feed(channel(`<item><title>b</title></item><item><title>Event</title><description>&lt;b&gt;Ultra&lt;/b&gt; 4</description></item>`)), met, "a new item\nEvent"})
}

func TestNotAFeed(t *testing.T) {
	try(t, map[string]example{
		"page":        {newItem, htmlPage(`<link rel=alternate type=application/atom+xml href=/feed><p>Blog`), "not a feed", "https://shop.example/feed"},
		"ignore":      {newItem.without("item"), feed(rss("a")), "not a feed", "ignore"},
		"JSON":        {newItem, jsonPage(`{"pace":"slow down"}`), "not a feed", "use jq"},
		"failed JSON": {newItem, jsonPage(`{"error":"slow down"}`), "error page", "slow down"},
		"other XML":   {newItem, feed(`<error>slow down</error>`), "not a feed", ""},
		"plain text":  {newItem, served("text/plain", "slow down"), "not a feed", ""},
		"empty":       {newItem, feed(""), "not a feed", ""},
		"cut short":   {newItem, feed(rss("a", "b")[:150]), "unreadable markup", ""},
	})
	v := follow(t, newItem, step{feed(rss()), notYet, ""}, step{feed(channel(`<item><title>a</title><link>javascript:alert(1)</link></item>`)), met, ""})
	if v.Link != "" {
		t.Errorf("got the link %q", v.Link)
	}
}

func TestSeenItemsAreBounded(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	posts := func(from int) document.Raw {
		var b strings.Builder
		for i := from; i < from+200; i++ {
			fmt.Fprintf(&b, `<item><title>%d</title><pubDate>%s</pubDate></item>`, i, start.Add(time.Duration(i)*time.Hour).Format(time.RFC1123Z))
		}
		return feed(channel(b.String()))
	}
	steps := []step{{posts(0), notYet, ""}}
	for from := 200; from < 2400; from += 200 {
		steps = append(steps, step{posts(from), met, "200 new items"})
	}
	v := follow(t, newItem, append(steps, step{posts(0), notYet, ""}, step{posts(2201), met, "a new item"})...)
	if size := len(v.Baseline.Items); size > (spareKeys+4*200)*keySize {
		t.Errorf("the baseline has grown to %d bytes", size)
	}
}
