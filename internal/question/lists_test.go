package question

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
)

func jobs(list string) document.Raw { return htmlPage("<h1>Jobs</h1>" + list) }

func TestAnEmptyListIsNotYetAndItsFirstItemIsNews(t *testing.T) {
	empty, one, other := jobs("<ul id=list></ul>"), jobs("<ul id=list><li class=job>Welder</ul>"), jobs("<ul id=list><li class=job>Joiner</ul>")
	for _, q := range []question{newItem.in("#list li"), newItem.in("#list > li"), newItem.with("xpath", "//ul[@id='list']/li"), changes.in("#list"), changes.in("#list li")} {
		follow(t, q, step{empty, notYet, "nothing"}, step{jobs("<p>We moved"), document.NoMatch, ""}, step{one, met, "Welder"}, step{empty, notYet, ""}, step{other, met, "Joiner"})
	}
	follow(t, contains("Open").in("#list"), step{empty, notYet, ""})
	follow(t, lacks("Sold out").in("#list"), step{empty, document.NoText, ""})
	follow(t, newItem.jq(".[]"), step{jsonPage("[]"), notYet, ""}, step{jsonPage(`["a"]`), met, "a"}, step{jsonPage("[]"), notYet, ""})
	follow(t, newItem.jq(".[].title"), step{jsonPage(`[{"title":"a"}]`), notYet, ""}, step{jsonPage(`[{"name":"b"}]`), document.NoMatch, "null"})
	follow(t, newItem.jq(".slots[]?"), step{jsonPage(`{"error":"slow down"}`), document.ErrorPage, ""})

	// With no container in the selector, it is the one that held the items.
	follow(t, newItem.in(".job"), step{one, notYet, ""}, step{empty, notYet, ""}, step{other, met, "Joiner"})
	unsure, got, _ := ask(t, newItem.in(".job"), empty, Baseline{})
	if _, next, _ := ask(t, newItem.in(".job"), one, unsure.Baseline); got != document.NoMatch || next != met {
		t.Errorf("a list that could not be told from a slip was %s, and its first item %s", got, next)
	}
}

func TestAListThatWasTakenAwayIsAnError(t *testing.T) {
	for page, want := range map[string]string{
		"<div id=list><p>We have no vacancies just now. <a href=/news>Follow us</a></div>": notYet,
		"<table id=list><tr><th>Role<th>Town</table>":                                      notYet,
		"<div id=list><div class=card>Welder</div><div class=card>Joiner</div></div>":      document.NoMatch,
		"<div id=list><div class=card><a href=/1>Welder</a></div></div>":                   document.NoMatch,
		"<div id=grid></div>": document.NoMatch,
	} {
		follow(t, newItem.in("#list li"), step{jobs("<ul id=list><li>Welder</ul>"), notYet, ""}, step{jobs(page), want, ""})
	}
	follow(t, contains("In stock").in(".product .status"), step{htmlPage("<div class=product><p class=state>Sold out</div>"), document.NoMatch, ""})
}

func TestANoteThatThereIsNothingIsNoItem(t *testing.T) {
	one := jobs("<ul id=list><li>Welder</ul>")
	for _, empty := range []string{"<ul id=list><li>No vacancies just now</ul>", "<ul id=list><li>Derzeit keine Stellen</ul>", "<p>Sorry, there are no vacancies."} {
		follow(t, newItem.in("#list li"), step{one, notYet, ""}, step{jobs(empty), notYet, ""}, step{jobs("<ul id=list><li>Joiner, no experience needed</ul>"), met, "Joiner"})
	}
	moved := jobs("<p>No agencies, please.<div id=grid>" + strings.Repeat("<div class=card><h2><a href=/1>Welder in Leeds</a></h2>Full time</div>", 4) + "</div>")
	follow(t, newItem.in("#list li"), step{one, notYet, ""}, step{moved, document.NoMatch, ""})
}

func TestAnItemIsNotKnownByALinkThatOthersHave(t *testing.T) {
	const apply = " <a href=/apply>Apply</a>"
	follow(t, newItem.in("li"), step{jobs("<li>Welder" + apply + "<li>Joiner" + apply), notYet, ""}, step{jobs("<li>Joiner" + apply), notYet, ""}, step{jobs("<li>Plumber" + apply), met, "Plumber"})
	job := func(name, age string) document.Raw {
		return jobs("<li><a href=/acme>Acme</a><h2><a href=/jobs/" + name + ">" + name + "</a></h2>" + age)
	}
	follow(t, newItem.in("li"), step{job("welder", "today"), notYet, ""}, step{job("welder", "yesterday"), notYet, ""}, step{job("joiner", "today"), met, "/jobs/joiner"})
}

func TestAnItemsPriceIsWhatWouldBePaid(t *testing.T) {
	cheap := valid(t, "new_item", "true", "below", "1200", "select", ".listing")
	for price, want := range map[string]string{
		"€1,450/month + €120 heating": notYet, "€950/month, Kaution €2,850": met, "€50/month or €1,400": notYet, "€950 Sold out": notYet,
	} {
		follow(t, cheap, step{flats("€1,600"), notYet, ""}, step{flats("€1,600", price), want, ""})
	}
	if first, _, _ := ask(t, cheap, flats("?", "?", "?"), Baseline{}); !first.Baseline.Listed {
		t.Error("the first flat with a price would become the baseline")
	}
	follow(t, valid(t, "new_item", "true", "below", "1200", "jq", ".[]"),
		step{jsonPage(`[]`), notYet, ""}, step{jsonPage(`[{"id":1,"title":"Loft","price":{"amount":950,"currency":"EUR"}}]`), met, "Loft (950)"})
}

func flats(rents ...string) document.Raw {
	var list strings.Builder
	for i, rent := range rents {
		fmt.Fprintf(&list, `<div class=listing><a href="/flats/%d">Flat %[1]d</a> <span>3 rooms, 62 m²</span> <span class=price>%s</span></div>`, i+1, rent)
	}
	return htmlPage("<h1>Flats</h1><div id=results>" + list.String() + "</div>")
}

func TestEachItemThatComesToMeetTheConditionsIsTold(t *testing.T) {
	for _, selector := range []string{".listing", ".listing .price"} {
		r := follow(t, valid(t, "new_item", "true", "below", "1200", "select", selector),
			step{flats("€1,450", "€1,100"), notYet, "1 of 2 items"},
			step{flats("€1,450", "€1,100", "€1,600"), notYet, ""},
			step{flats("€1,450", "€1,100", "€1,600", "On request", "€950/month"), met, "€950/month\nhttps://shop.example/flats/5\n\"Flat 4 3 rooms, 62 m² On request\" could not be judged"},
			step{flats("€1,450", "Ask us", "€1,600", "On request", "€940/month"), notYet, "could not be judged"},
			step{flats("<s>€1,450</s> €1,150", "€1,100"), met, "there is a new item"})
		if r.Link != "https://shop.example/flats/1" {
			t.Errorf("%s: the reduced flat is at %s", selector, r.Link)
		}
	}
	follow(t, valid(t, "new_item", "true", "below", "1200", "select", ".listing"), step{flats("?", "?", "?"), causeNoNumber, "no item can be judged"})
	follow(t, valid(t, "new_item", "true", "below", "1200", "above", "500", "jq", ".[]"),
		step{jsonPage(`[]`), notYet, ""},
		step{jsonPage(`[{"id":1,"title":"Garage","rooms":1,"price":90},{"id":2,"title":"Loft","rooms":2,"price":950}]`), met, "there is a new item\nLoft (950)"})
	follow(t, valid(t, "new_item", "true", "matches", "ERROR|FATAL", "lacks", "retrying"),
		step{output("ok"), notYet, ""}, step{output("ok\nERROR retrying"), notYet, ""}, step{output("ok\nFATAL disk"), met, "FATAL disk"})
	follow(t, valid(t, "new_item", "true", "contains", "b"), step{rss2("a"), notYet, ""}, step{rss2("c", "a"), notYet, ""}, step{rss2("b", "c"), met, "b"})
}

func rss2(titles ...string) document.Raw { return served("application/rss+xml", rss(titles...)) }

func TestAListOfPricesIsOfferedNewItem(t *testing.T) {
	q := below(1200).in(".listing .price")
	q.Guess = true
	if r, _, _ := ask(t, q, flats("€1,450.00", "€1,600.00"), Baseline{}); r.Found == nil || !strings.Contains(r.Found.Advice, "new_item") {
		t.Errorf("got %+v", r.Found)
	}
	follow(t, q, step{flats("€1,450.00", "€950"), causeAmbiguous, "new_item"})
	if advice := valid(t, "new_item", "a|b").Advice(); len(advice) != 1 || !strings.Contains(advice[0], "matches") {
		t.Errorf("got %q", advice)
	}
}

func TestAFirstCheckFindsTheList(t *testing.T) {
	for page, want := range map[*document.Raw]int{new(flats("€1", "€2", "€3")): 3, new(jobs("<ul id=vacancies></ul>")): 0} {
		q := newItem
		q.Guess = true
		r, got, said := ask(t, q, *page, Baseline{})
		if got != notYet || r.Found == nil || r.Found.Select == "" || len(r.Found.Items) != want || !r.Baseline.Listed {
			t.Errorf("got %s, %+v", said, r.Found)
		}
	}
}

func TestEachSlotIsToldByItsDate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // in January 2000
		slots := func(days ...string) document.Raw {
			var list strings.Builder
			for _, day := range days {
				fmt.Fprintf(&list, "<li>%s <a href=/book>Book</a>", day)
			}
			return htmlPage("<h1>Slots</h1><ul id=slots>" + list.String() + "</ul>")
		}
		follow(t, valid(t, "new_item", "true", "earlier_than", "1 March 2000", "select", "#slots li"),
			step{slots(), notYet, ""},
			step{slots("14 March"), notYet, ""},
			step{slots("9 February 09:00"), met, "09:00"},
			step{slots("9 February 11:00"), met, "11:00"},
			step{slots("16 February", "14 March"), met, "16 February Book (Wed 16 February 2000)"},
			step{slots(`<time datetime="2000-02-18T09:00">Friday</time>`), met, "Fri 18 February 2000"},
			step{slots(), notYet, ""},
			step{slots(`<time datetime="2000-02-18T09:00">Friday</time>`), met, "18 February"})

		before := valid(t, "earlier_than", "2000-03-10")
		for name, e := range map[string]example{
			"a date":              {before, htmlPage("<p>Next free: 2. März"), met, "Thu 2 March 2000"},
			"the day itself":      {before, htmlPage("<p>Next free: March 10"), notYet, ""},
			"one that has passed": {before, htmlPage("<p>Since 1999-12-24"), notYet, ""},
			"none":                {before, htmlPage("<p>No appointments"), notYet, ""},
			"either way":          {before, htmlPage("<p>03/04/2000"), "ambiguous date", "3 April"},
			"both ways in time":   {before, htmlPage("<p>02/03/2000"), met, "02/03/2000"},
			"by the language":     {before, htmlPage("<html lang=en-US><p>03/04/2000"), met, "4 March"},
			"by another date":     {before.in("b"), htmlPage("<p><b>03/04/2000</b> or 25/04/2000"), notYet, ""},
		} {
			if _, got, said := ask(t, e.q, e.doc, Baseline{}); got != e.want || !strings.Contains(said, e.says) {
				t.Errorf("%s: got %s: %s", name, got, said)
			}
		}
		if got := WithYear("1 march"); got != "2000-03-01" {
			t.Errorf("got %s", got)
		}
		if _, err := typed(t, "earlier_than", "1 March"); err == nil {
			t.Error("a date with no year would move on for ever")
		}
	})
}

func TestAnEntryThatMovedOrIsOldIsNotNew(t *testing.T) {
	entry := func(folder, title string, daysAgo int) string {
		date := time.Now().Truncate(24*time.Hour).AddDate(0, 0, -daysAgo).Format(time.RFC1123Z)
		return fmt.Sprintf("<item><guid>/%s/%s</guid><link>https://a.example/%[1]s/%[3]d</link><title>%[2]s</title><pubDate>%[4]s</pubDate></item>", folder, title, daysAgo, date)
	}
	entries := func(all ...string) document.Raw {
		return feed("<rss><channel>" + strings.Join(all, "") + "</channel></rss>")
	}
	follow(t, newItem,
		step{entries(entry("blog", "One", 9), entry("blog", "Two", 5)), notYet, ""},
		step{entries(entry("news", "One", 9), entry("news", "Two", 5)), notYet, ""},
		step{entries(entry("news", "One", 9), entry("news", "Too", 5)), notYet, ""},
		step{entries(entry("news", "Old", 480), entry("news", "Too", 5)), notYet, ""},
		step{entries(entry("news", "Late", 30), entry("news", "Too", 5)), met, "Late"},
		step{entries(entry("news", "Too", 1), entry("news", "Too", 5)), met, "Too"})
}

func TestAllTheNewItemsAreKept(t *testing.T) {
	r := follow(t, newItem, step{output("a"), notYet, ""}, step{output(numberedLines(40, "line")), met, "more new items"})
	if strings.Count(r.Whole, "line") != 40 {
		t.Errorf("got %q", r.Whole)
	}
}

func BenchmarkItems(b *testing.B) {
	q, _ := new(Parser).Parse(setting.ValuesOf("url", pageURL, "select", ".listing", "new_item", "true", "below", "1200"))
	for _, count := range []int{2000, 20000} {
		page := flats(slices.Repeat([]string{"€950"}, count)...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if r, err := q.Judge(b.Context(), page, Baseline{Listed: true}); err != nil || !r.Met {
					b.Fatal(r, err)
				}
			}
		})
	}
}
