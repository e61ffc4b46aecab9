package dashboard

import (
	"net/url"
	"strings"
	"testing"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
)

// fromFrontTab is the path and query that Watch This Page opens, without the token.
func (r *rig) fromFrontTab(page string, why error) string {
	r.t.Helper()
	link, err := r.server.FrontTabAddress(page, why)
	if err != nil {
		r.t.Fatal(err)
	}
	_, name, _ := strings.Cut(link, "&tab=")
	return "/add?tab=" + name
}

func TestFromTheFrontTabToTheNews(t *testing.T) {
	t.Parallel()
	lamp := func(stock string) string {
		return `<title>Desk lamp</title><h1>Desk lamp</h1><script type="application/ld+json">{"@type": "Product", "name": "Desk lamp",
			"offers": {"@type": "Offer", "price": "80", "priceCurrency": "USD", "availability": "https://schema.org/` + stock + `"}}</script>`
	}
	r := newRig(t, "", map[string]string{"/lamp": lamp("OutOfStock")})
	address := r.web.URL + `/lamp?q="><b>x</b>&é=1`
	tb := r.open(r.fromFrontTab(address, nil))
	tb.sees("#proposal", "Desk lamp")
	tb.want(element("#url") + ".value === " + literal(address) + ` && !document.querySelector("main b")`)
	tb.click("#proposal button")
	tb.sees("#trial", "ot yet")
	tb.click("#save")
	r.eventually("the watch is saved", func() bool { return len(r.dispatcher.Snapshot().Watches) == 1 })

	r.web.set("/lamp", lamp("InStock")+"<button>Add to cart</button>")
	r.do(dispatcher.Run, r.dispatcher.Snapshot().Watches[0].ID)
	r.eventually("the news is told", func() bool { return len(r.messages()) == 1 })
}

func TestTheFormSaysWhyItHasNoAddress(t *testing.T) {
	r := newRig(t, "", nil)
	wantText(t, r.get(r.fromFrontTab("", problem.Of("", "Firefox does not tell; paste it here"))).body, "Firefox does not tell.", "Paste it here.")
	own := r.get(r.fromFrontTab(r.address("/settings"), nil)).body
	if wantText(t, own, "The page in front was Apollo Bar"); strings.Contains(own, "data-look") {
		t.Error("the dashboard would read itself")
	}
}

func TestALinkCannotFillInTheForm(t *testing.T) {
	r := newRig(t, "", nil)
	r.fromFrontTab(r.web.URL+"/page", nil)
	words := url.QueryEscape(r.web.URL + "/page")
	if page := r.get("/add?tab=" + words + "&url=" + words + "&why=" + words).body; strings.Contains(page, r.web.URL) || strings.Contains(page, "data-look") {
		t.Errorf("the form took words from its link:\n%s", page)
	}
}
