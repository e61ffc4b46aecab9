package question

import (
	"strings"
	"testing"

	"apollobar/internal/files/setting"
)

func TestAllConditionsMustHold(t *testing.T) {
	both := valid(t, "in_stock", "true", "below", "300")
	offer := func(price, stock string) string {
		return lamp(`{"price":` + price + `,"priceCurrency":"USD","availability":"` + stock + `"}`)
	}
	shown := func(price, stock string) string {
		return `<div class=offer><span class=price>` + price + `</span></div><div class=buy>` + stock + `</div>`
	}
	between, words := valid(t, "above", "5", "below", "10"), valid(t, "contains", "Tickets", "lacks", "sold out")
	try(t, map[string]example{
		"both":                       {both, lampPage(offer("250", "InStock")), met, "250 is below 300"},
		"dear":                       {both, lampPage(offer("400", "InStock")), notYet, "400 is not below 300"},
		"sold out":                   {both, lampPage(offer("250", "OutOfStock")), notYet, "no offer in stock"},
		"sold out, with no price":    {both, lampPage(lamp(`{"availability":"OutOfStock"}`)), notYet, "no price"},
		"in stock, with no price":    {both, lampPage(lamp(`{"availability":"InStock"}`)), "no structured data", "no price"},
		"no data":                    {both, lampPage(shown("$250", "<button>Add to cart</button>")), met, "250 is below 300"},
		"no data, sold out":          {both, lampPage(shown("$250", "<button disabled>Sold out</button>")), notYet, "Sold out"},
		"a part picked for one":      {both.in(".price"), lampPage(shown("$250", "<button>Add to cart</button>")), met, "In stock: Desk lamp $250\nThat is below 300"},
		"within a range":             {between, output("7"), met, "7 is above 5, and 7 is below 10"},
		"past a range":               {between, output("11"), notYet, "11 is not below 10"},
		"one phrase without another": {words, htmlPage("<p>Tickets here"), met, "Tickets here"},
		"one phrase with another":    {words, htmlPage("<p>Tickets sold out"), notYet, "still in"},
	})
}

func TestWhatWasFoundIsKeptWhileTheOthersDoNotHold(t *testing.T) {
	follow(t, valid(t, "changes", "true", "lacks", "draft"),
		step{htmlPage("<p>One"), notYet, "baseline"},
		step{htmlPage("<p>Two<p>draft"), notYet, "still in"},
		step{htmlPage("<p>Two"), met, "- One\n+ Two"},
		step{htmlPage("<p>Two"), notYet, "not changed"})
	offer := func(price, stock string) step {
		return step{lampPage(lamp(`{"price":` + price + `,"availability":"` + stock + `"}`)), notYet, ""}
	}
	back := offer("250", "InStock")
	back.want, back.says = met, "it was 400"
	follow(t, valid(t, "drops", "true", "in_stock", "true"), offer("400", "OutOfStock"), offer("250", "PreOrder"), back, offer("250", "InStock"))
}

func TestTheModelIsAskedLast(t *testing.T) {
	a := newAsker(t)
	a.question = valid(t, "ask", "Is there a date?", "contains", "Official").Question
	a.expect(htmlPage("<p>"+announcement), false, 0)
	if r, _ := a.expect(htmlPage("<p>Official<p>"+announcement), true, 2); !strings.Contains(r.Evidence, announcement) {
		t.Errorf("got %q", r.Evidence)
	}
}

func TestConditionsThatDoNotGoTogether(t *testing.T) {
	for says, pairs := range map[string][]string{
		"only one condition can compare": {"changes", "true", "drops", "true"},
		"stands alone":                   {"contains", "a", "exists", "true"},
		"no number is both":              {"below", "5", "above", "10"},
	} {
		if _, mistake := new(Parser).Parse(setting.ValuesOf(append(pairs, "url", pageURL)...)); mistake == nil || !strings.Contains(mistake.Cause, says) {
			t.Errorf("%v: got %v", pairs, mistake)
		}
	}
}

func TestTheOrderOfConditionsIsNotPartOfTheQuestion(t *testing.T) {
	one, other := valid(t, "in_stock", "true", "below", "300").Fingerprint(), valid(t, "below", "300", "in_stock", "true").Fingerprint()
	if one != other || one == valid(t, "below", "300").Fingerprint() || one == valid(t, "in_stock", "true").Fingerprint() {
		t.Errorf("got %s and %s", one, other)
	}
}
