package dashboard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"apollobar/dispatcher"
)

func TestRetireAsksBeforeItDropsNews(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: x, url: WEB/page, changes: true, repeat: true, notify: hook}\n", map[string]string{"/hook/SECRET-path": "503"})
	r.do(dispatcher.Run, "x")
	for i := range 3 {
		r.web.set("/page", fmt.Sprint("<p>Version ", i))
		r.do(dispatcher.Run, "x")
	}
	wantText(t, r.post("/watch/x/retire", nil).Text, "not delivered")

	tb := r.open("/")
	tb.sees("#watch-x .pending", "3 messages wait for hook")
	tb.want(`[...document.querySelectorAll(".pending")].filter(line => line.innerText.includes("The news")).length === 1`)
	tb.click("#retire-x")
	tb.sees("#confirm-retire", "Revive does not bring it back")
	if n := len(r.detail("x").Pending); n != 3 {
		t.Errorf("%d messages wait", n)
	}
	tb.click("#confirm-retire .destructive")
	tb.sees("#toasts", "will not be sent")
	tb.want(`!document.body.innerText.includes("To undo")`)
	tb.sees("#section-retired", "x")
}

func TestAPriceIsToldInThePersonsWords(t *testing.T) {
	const page = `<html><h1>Desk lamp</h1><p class="price">€%s</p><button>Add to cart</button>`
	r := newRig(t, "", map[string]string{"/page": fmt.Sprintf(page, "329.90")})
	r.post("/add/save", r.formWith("condition=below", "value=300"))
	r.tells("desk-lamp", "/page", fmt.Sprintf(page, "249.50"), "€249.50\nThat is below 300\nIt was €329.90 at")
	if m := r.messages()[0]; strings.Count(m.Title+m.Body, "Desk lamp") != 1 {
		t.Errorf("sent %+v", m)
	}
}

func TestAPriceOfNothingIsWarnedOf(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/page": lamp})
	tb := r.open("/add?condition=below")
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#value", "0")
	tb.click("#save")
	if tb.sees(".finish .error", "No price is ever below 0"); r.watches() != "" {
		t.Errorf("saved %q", r.watches())
	}
	r.save(tb, "below: 0")
}

func TestAFallIsKeptAndUnreadNewsIsCounted(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: x, url: WEB/page, select: p, drops: true, repeat: true}\n", map[string]string{"/page": "<p>€329"})
	for _, price := range append([]string{"329", "299", "249.50"}, slices.Repeat([]string{"310"}, 50)...) {
		r.web.set("/page", "<p>€"+price)
		r.do(dispatcher.Run, "x")
	}
	tb := r.open("/")
	tb.sees("#watch-x .unread", "2 pieces of unread news")
	tb.sees("#watch-x .evidence", "€249.50")
	r.eventually("a check is made in a later second", func() bool {
		r.do(dispatcher.Run, "x")
		return r.detail("x").LastChecked.After(r.detail("x").News.ObservedAt)
	})
	tb.sees("#watch-x .seen", "€310")
	tb.click("#watch-x .unread a")
	tb.sees("#earlier-news", "Unread")
	tb.sees("#chart dl", "Lowest\n€249.50")
}
