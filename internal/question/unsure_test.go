package question_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

// visit is what the watched address gives at one check: a page, there or after a redirect.
type visit struct{ at, page string }

func titled(name, body string) string {
	return "<title>" + name + " | Lumen</title><h1>" + name + "</h1>" + body
}

func offer(name, sku, stock string) string {
	return titled(name, `<script type="application/ld+json">{"@type":"Product","name":"`+name+`","sku":"`+sku+`","offers":{"price":"40","priceCurrency":"USD","availability":"`+stock+`"}}</script>`)
}

func headed(title, heading, body string) string {
	return "<title>" + title + "</title>" + heading + "<p>" + body
}

func priced(text string) visit {
	return visit{page: titled("Desk lamp", "<p class=price>"+text+"</p><button>Add to cart</button>")}
}

func TestAYesAboutSomethingElseIsUnsure(t *testing.T) {
	var now visit
	serve := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if now.at != "" && (r.URL.Path == "/" || !strings.HasSuffix(now.at, r.URL.Path)) {
			http.Redirect(w, r, now.at, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, now.page)
	})
	site, elsewhere := httptest.NewServer(serve), httptest.NewServer(serve)
	defer site.Close()
	defer elsewhere.Close()

	const met, unsure = "met", question.Unsure
	var (
		inStock, lacks, changes = []string{"in_stock", "true"}, []string{"lacks", "sold out"}, []string{"changes", "true"}
		below                   = []string{"below", "300", "select", ".price"}
		long                    = strings.Repeat("<p>It throws a warm light on any desk, and folds flat.", 50)
		soldOut                 = visit{page: titled("Desk lamp", "<p class=buy>Sold out")}
		noLamp                  = visit{page: offer("Desk lamp", "L1", "OutOfStock")}
		soon                    = visit{page: "<title>Coming soon</title><p>Coming soon. Sold out"}
	)
	for name, c := range map[string]struct {
		keys       []string
		visits     []visit
		want, says string
	}{
		"a kettle":                  {inStock, []visit{noLamp, {"/p/kettle", offer("Kettle", "K1", "InStock")}}, unsure, `leads to "Kettle"`},
		"a kettle in its place":     {inStock, []visit{noLamp, {"", offer("Kettle", "K1", "InStock")}}, unsure, `now about "Kettle"`},
		"another lamp":              {inStock, []visit{noLamp, {"/p/floor", offer("Floor lamp", "L2", "InStock")}}, unsure, "Floor lamp"},
		"a kettle, first sold out":  {inStock, []visit{noLamp, {"/p/kettle", offer("Kettle", "K1", "OutOfStock")}, {"/p/kettle", offer("Kettle", "K1", "InStock")}}, unsure, "Desk lamp"},
		"the lamp at a new address": {inStock, []visit{noLamp, {"/products/77", offer("Desk lamp, brass", "L1", "InStock")}}, met, ""},
		"the lamp with a new name":  {inStock, []visit{noLamp, {"/p/lumo", offer("Lumo", "L1", "InStock")}}, met, ""},
		"the lamp with a new sku":   {inStock, []visit{noLamp, {"", offer("Desk lamp", "L9", "InStock")}}, met, ""},
		"nothing remembered":        {inStock, []visit{{"/p/kettle", offer("Kettle", "K1", "InStock")}}, met, ""},

		"a category":                {lacks, []visit{soldOut, {"/c/lighting", titled("Lighting", long)}}, unsure, `leads to "Lighting"`},
		"the lamp on another site":  {lacks, []visit{soldOut, {elsewhere.URL + "/lamp", titled("Desk lamp", "<p>Buy it")}}, met, ""},
		"another site":              {lacks, []visit{soldOut, {elsewhere.URL + "/parked", titled("Domain for sale", "<p>Buy it")}}, unsure, "Domain for sale"},
		"a queue":                   {lacks, []visit{soldOut, {elsewhere.URL + "/q", "<h1>You are now in line</h1>"}}, unsure, "queue"},
		"a queue in other words":    {lacks, []visit{soldOut, {"/fila", "<h1>Estás en la fila</h1>"}}, unsure, "fila"},
		"a picture to copy":         {changes, []visit{soldOut, {"", "<p>Escribe los caracteres<form><img src=c.png><input name=c><button>Seguir</button></form>"}}, "challenge page", "picture"},
		"a form for an address":     {changes, []visit{soldOut, {"", titled("Desk lamp", "<form><img src=l.png><input name=email><button>Tell me</button></form>")}}, met, ""},
		"most of it gone":           {lacks, []visit{{"", soldOut.page + long}, {"", "<title>Desk lamp | Lumen</title><p>Vuelve más tarde"}}, unsure, "has gone"},
		"an error in the part":      {append(lacks, "select", ".buy"), []visit{soldOut, {"", titled("Desk lamp", "<p class=buy>Something went wrong. Please try again later.")}}, unsure, "error"},
		"an error after a cry":      {append(lacks, "select", ".buy"), []visit{soldOut, {"", titled("Desk lamp", "<p class=buy>Oops! Ein Fehler ist aufgetreten.")}}, unsure, "error"},
		"a picture before its form": {lacks, []visit{soldOut, {"", "<p>Escribe los caracteres</p><img src=c.png><form method=post><input name=c></form>"}}, "challenge page", "picture"},
		"a notice in its place":     {lacks, []visit{{"", soldOut.page + long[:500]}, {"", "<title>Tarkistus</title><p>Vahvista, että olet ihminen, ennen kuin jatkat sivustolle."}}, unsure, "a few words"},
		"a button in the part":      {append(lacks, "select", ".buy"), []visit{soldOut, {"", titled("Desk lamp", "<p class=buy>Add to cart")}}, met, ""},
		"soon becomes a site":       {changes, []visit{soon, {"", titled("Lamps of Leeds", long)}}, met, ""},
		"soon leads to a site":      {append(lacks, "url", site.URL), []visit{soon, {"/en/shop/all", titled("Lamps of Leeds", long)}}, met, ""},
		"the latest of a series":    {changes, []visit{{"/posts/1", titled("Spring", long)}, {"/posts/2", titled("Summer", long)}}, met, ""},

		"the site's name first":      {lacks, []visit{{"", headed("Lumen | Desk lamp", "", "Sold out")}, {"/p/2", headed("Lumen | Kettle", "", "Buy it")}}, unsure, "Kettle"},
		"that, and the same lamp":    {lacks, []visit{{"", headed("Lumen: Desk lamp", "", "Sold out")}, {"/p/2", headed("Lumen: Desk lamp, brass", "", "Buy it")}}, met, ""},
		"its stock in the title":     {lacks, []visit{{"", headed("Desk lamp - Sold out", "", "Sold out")}, {"/p/2", headed("Desk lamp - In stock", "", "Buy it")}}, met, ""},
		"one title for all pages":    {lacks, []visit{{"", headed("Lumen", "<h1>Desk lamp</h1>", "Sold out")}, {"/p/2", headed("Lumen", "<h1>Kettle</h1>", "Buy it")}}, unsure, "Kettle"},
		"a logo for a heading":       {lacks, []visit{{"", headed("Desk lamp | Lumen", "<h1><a href=/>Lumen</a></h1>", "Sold out")}, {"/p/2", headed("Kettle | Lumen", "<h1><a href=/>Lumen</a></h1>", "Buy it")}}, unsure, "Kettle"},
		"another size of it":         {lacks, []visit{{"", titled("Steel cup 20 oz with lid", "Sold out")}, {"/p/2", titled("Steel cup 30 oz with lid", "Buy it")}}, unsure, "30 oz"},
		"another of the brand":       {lacks, []visit{{"", titled("Lumo desk lamp", "Sold out")}, {"/p/2", titled("Lumo floor lamp", "Buy it")}}, unsure, "floor"},
		"a name with no spaces":      {lacks, []visit{{"", titled("台灯", "Sold out")}, {"/p/2", titled("新款台灯", "Buy it")}}, met, ""},
		"always led elsewhere":       {lacks, []visit{{"/en/p/1", soldOut.page}, {"/en/p/2", titled("Kettle", "Buy it")}}, unsure, "Kettle"},
		"other data in its place":    {lacks, []visit{{"", noLamp.page + "Sold out"}, {"", offer("Kettle", "K1", "InStock") + "Buy it"}}, unsure, "Kettle"},
		"a series into a new year":   {changes, []visit{{"/2026/12/a", titled("Winter", long)}, {"/2027/01/b", titled("Spring", long)}}, met, ""},
		"soon leads on within":       {lacks, []visit{soon, {"/p/lamp/all", titled("Shop", long)}}, met, ""},
		"soon leads to another site": {append(lacks, "url", site.URL), []visit{soon, {elsewhere.URL + "/parked", titled("Domain for sale", long)}}, unsure, "Domain"},
		"new for less than used":     {below, []visit{priced("Used from $380"), priced("$250")}, met, ""},

		"its button gone":     {below, []visit{priced("$400"), {"", titled("Desk lamp", "<p class=price>$50</p><p>Hakuna tena")}}, unsure, "button to buy"},
		"its button reworded": {below, []visit{priced("$400"), {"", titled("Desk lamp", "<p class=price>$250</p><button>Grab the deal</button>")}}, met, ""},
		"a size":              {below, []visit{priced("$400"), priced("Size 42")}, unsure, "now a number, and was a price"},
		"by the month":        {below, []visit{priced("$1,900"), priced("$160/mo")}, unsure, "$160/mo"},
		"far less a month":    {below, []visit{priced("$1,900"), priced("$60/mo")}, unsure, "$60/mo"},
		"used":                {below, []visit{priced("$380"), priced("Used from $141")}, unsure, "second-hand"},
		"another currency":    {below, []visit{priced("449 SEK"), priced("42 EUR")}, unsure, "now in EUR, and was in SEK"},
		"another sign":        {below, []visit{priced("449 kr"), priced("42 €")}, unsure, "now in €"},
		"a sign for its code": {below, []visit{priced("449 USD"), priced("$250")}, met, ""},
		"a sale in new words": {below, []visit{priced("$400"), priced("Now $250")}, met, ""},
		"a cheaper plan":      {below, []visit{priced("$400/mo"), priced("$250/mo")}, met, "Desk lamp: $250/mo"},
		"its sign set apart":  {below, []visit{priced("$400"), priced("250")}, met, ""},

		"another product's tag": {[]string{"newer_than", "v3.2.0"}, []visit{{"", "<p>v3.2.0"}, {"", "<p>toolchain-v9.0.0"}}, unsure, "toolchain"},
		"a wait":                {[]string{"newer_than", "22"}, []visit{{"", "<p>22"}, {"", "<p>Back in 30 minutes"}}, unsure, `after "in"`},
		"a version reworded":    {[]string{"newer_than", "3.2.0"}, []visit{{"", "<p>Version 3.2.0"}, {"", "<p>Get v3.3.0 today"}}, met, ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := watch.NewDraft(append([]string{"id", "a"}, c.keys...)...)
			d.Set("url", cmp.Or(d.Get("url"), site.URL+"/p/lamp"))
			w, err := d.Watch(time.UTC)
			if err != nil {
				t.Fatal(err)
			}
			var r question.Result
			var memory question.Memory
			for i, v := range c.visits {
				if i > 0 && (r.Failure != nil || r.Met) {
					t.Fatalf("check %d gave %+v, %v", i, r, r.Failure)
				}
				now, memory = v, r.Memory
				r = checkOnce(t, w, memory)
			}
			got, said := map[bool]string{true: met}[r.Met], r.Seen+r.Evidence
			if r.Failure != nil {
				got, said = r.Failure.Class, said+r.Failure.Text()
			}
			if got != c.want || !strings.Contains(said, c.says) {
				t.Fatalf("got %s: %s", cmp.Or(got, "not yet"), said)
			}
			if got == unsure && c.says != "queue" {
				memory.Accepted = r.Failure.Doubt
				if r := checkOnce(t, w, memory); !r.Met {
					t.Errorf("once accepted, it gave %+v, %v", r, r.Failure)
				}
			}
		})
	}
}
