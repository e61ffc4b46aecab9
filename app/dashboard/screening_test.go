package dashboard

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
)

func TestNoSelectorHoldsASecret(t *testing.T) {
	t.Setenv("TOKEN", "swordfish")
	r := newRig(t, "- {id: a, url: 'WEB/page?k=${env:TOKEN}', contains: open}\n", map[string]string{"/page": `<html><h1>Orders</h1><main>` +
		`<p id=greeting>Welcome back</p><ul id=swordfish>` + strings.Repeat(`<li><a href=/order>An order that is on its way</a>`, 5) + `</ul></main>`})

	drawn := string(r.post("/watch/a/edit/parts", r.editForm("a")).HTML)
	var picks strings.Builder
	for _, piece := range captured(`data-piece="(\d+)"`, drawn) {
		fmt.Fprintf(&picks, "%+v\n", r.post("/pick", url.Values{"page": captured(`data-page="([^"]*)"`, drawn), "piece": {piece}}))
	}
	if wantText(t, picks.String(), "greeting", "has a secret in its name"); strings.Contains(picks.String(), "swordfish") {
		t.Errorf("the picks are %s", &picks)
	}

	p, err := readPage(t.Context(), r.server.site, watch.NewDraft("url", r.web.URL+"/page?k=${env:TOKEN}"), proposalFor)
	if all := fmt.Sprint(p.Offers, p.found); err != nil || len(p.Items) == 0 || strings.Contains(all, "swordfish") || strings.Contains(all, plain.Hidden) {
		t.Errorf("proposed %+v, %v", p, err)
	}
}
