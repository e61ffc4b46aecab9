package dashboard

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
)

const lamp = `<html><title>Desk lamp – Shop</title><h1>Desk lamp</h1><p>€329.00</p><script type="application/ld+json">{"@type":"Product","name":"Desk lamp","offers":[
{"name":"Small","price":"329.00","priceCurrency":"EUR","availability":"InStock"},
{"name":"Large","price":"399.00","priceCurrency":"EUR","availability":"OutOfStock"}]}</script>`

const blogFeed = `<?xml version="1.0"?><rss><channel><title>Our blog</title><item><title>Hello</title></item></channel></rss>`

func (tb *tab) paste(address string) {
	tb.t.Helper()
	tb.until(element("#url"))
	tb.run(fmt.Sprintf(`%[1]s.value = %s; %[1]s.dispatchEvent(new InputEvent("input", {bubbles: true, inputType: "insertFromPaste"}))`, element("#url"), literal(address)))
}

func (tb *tab) takeOffer(label string) {
	tb.t.Helper()
	tb.sees("#proposal", label)
	tb.run(fmt.Sprintf(`document.getElementById("offer")?.removeAttribute("id");
		[...document.querySelectorAll("[data-then]")].find(b => b.textContent.startsWith(%s)).id = "offer"`, literal(label)))
	tb.click("#offer")
}

func TestPasteAndItProposes(t *testing.T) {
	t.Parallel()
	pages := map[string]string{
		"/lamp": lamp, "/feed": blogFeed, "/search": blogFeed,
		"/plain": `<html><h1>Desk lamp</h1><p class="price">$329.00</p><button>Add to cart</button>`,
		"/pool":  `<html><h1>Pool</h1><p>Closed on Sundays<table><tr><td>Adult<td>£6</table>`,
		"/blog":  `<html><title>Notes</title><link rel=alternate type=application/rss+xml href=/feed><p>Some notes`,
	}
	for _, c := range []struct{ pasted, shows, offer, tried, want string }{
		{"WEB/lamp", "in stock", "Any drop", "329", "id: desk-lamp|title: Desk lamp|url: WEB/lamp|drops: true"},
		{"WEB/lamp", "out of stock", "Large", "Not yet", "id: desk-lamp|title: Desk lamp|url: WEB/lamp|in_stock: true|variant: Large"},
		{"WEB/plain", "$329.00", "Any drop", `It reads "$329.00" on`, "id: desk-lamp|title: Desk lamp|url: WEB/plain|select: body .price|drops: true"},
		{"WEB/feed", "Hello", "Any new item", "1 item", "id: our-blog|title: Our blog|url: WEB/feed|new_item: true"},
		{"WEB/blog", "Notes", "A new item in its feed", "1 item", "id: notes|title: Notes|url: WEB/feed|new_item: true"},
		{"WEB/blog", "Notes", "Any change", "Some notes", "id: notes|title: Notes|url: WEB/blog|changes: true"},
		{"WEB/pool", "Any drop in price", "Any change", "Closed", "id: pool|title: Pool|url: WEB/pool|changes: true"},
		{"WEB/soon", "no such page", "It goes live", "404", "id: 127-0-0-1-soon|title: The page is live on 127.0.0.1|url: WEB/soon|exists: true"},
		{"Ultra 4 event", "Search the news", "Any new article", "1 item", "id: ultra-4-event|title: Ultra 4 event|url: WEB/search?q=Ultra+4+event|new_item: true"},
	} {
		t.Run(c.offer, func(t *testing.T) {
			r := newRig(t, "", pages)
			r.write(r.dir.Config(), r.file(r.dir.Config())+"news_search: WEB/search?q=%s\n")
			tb := r.open("/add")
			tb.paste(strings.Replace(c.pasted, "WEB", r.web.URL, 1))
			tb.sees("#proposal", c.shows)
			tb.takeOffer(c.offer)
			tb.sees("#trial:not(.stale)", c.tried)
			tb.click("#save")
			tb.misses("#form")
			if want := "- " + strings.ReplaceAll(c.want, "|", "\n  ") + "\n"; r.watches() != want {
				t.Errorf("saved\n%s\nwant\n%s", r.watches(), want)
			}
		})
	}
}

func TestAFeedThatNamesASecretIsNotOffered(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page": `<html><link rel=alternate type=application/rss+xml href="/feed?k=${env:HOME}"><p>Notes`})
	if o := r.post("/add/look", r.formWith()); !strings.Contains(string(o.HTML), "Any change") || strings.Contains(string(o.HTML), "HOME") {
		t.Errorf("got %+v", o)
	}
}

func TestWordsAreToldFromAnAddress(t *testing.T) {
	for text, want := range map[string]bool{
		"Apple Watch Ultra 4": true, "glastonbury": true, "Go 1.27 release": true, "Dune: Part Three": true,
		"example.com": false, "localhost": false, "localhost:80": false, "https://example.com/a b": false, "example.com/a b": false, "": false,
	} {
		if isWords(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestAHalfFilledFormSurvivesReloadAndBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	tb := r.open("/add")
	tb.fill("#url", r.web.URL+"/page")
	tb.press(kb.Enter)
	tb.takeOffer("A phrase")
	tb.press("On sale")
	tb.click("#repeat")
	kept := element("#value") + `?.value === "On sale" && ` + element("#repeat") + ".checked && " + element("#url") + `.value.endsWith("/page")`
	tb.do(chromedp.Reload())
	tb.until(kept)
	tb.click(".back")
	tb.sees("#add", "")
	tb.run("history.back()")
	tb.until(kept)
	tb.click(".back")
	tb.click("#add")
	tb.until(element("#value") + `?.value === ""`)
}

func TestTheSameQuestionIsNotSavedTwice(t *testing.T) {
	t.Parallel()
	const watches = "- {id: x, title: Mine, url: WEB/page, contains: open}\n- {id: y, url: WEB/page, contains: other}\n"
	r := newRig(t, watches, nil)
	if o := r.post("/watch/y/edit/save", r.editForm("y", "value=open")); !o.Failed {
		t.Errorf("an edit made a twin: %+v", o)
	}
	tb := r.open("/add")
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#value", "open")
	tb.click("#save")
	tb.sees(".error", "Already watched: Mine")
	tb.click(".error a")
	if tb.sees("#watch-x", ""); r.watches() != watches {
		t.Errorf("saved %q", r.watches())
	}
	r.do(dispatcher.Retire, "x")
	if o := r.post("/add/save", r.formWith()); o.Failed {
		t.Errorf("a retired watch stood in the way: %+v", o)
	}
}

func TestATitleThatWasNotTypedStaysTrue(t *testing.T) {
	r := newRig(t, "", map[string]string{"/lamp": lamp, "/number": "It is 329"})
	for id, want := range map[string]string{"desk-lamp": "Desk lamp", "127-0-0-1-number": "Below 310 on 127.0.0.1"} {
		r.post("/add/save", r.formWith("url=WEB/"+id[strings.LastIndex(id, "-")+1:], "condition=below", "value=300"))
		if r.post(watchPath(id)+"/edit/save", r.editForm(id, "value=310")); r.detail(id).Title != want {
			t.Errorf("saved %s", r.watches())
		}
	}
}

func TestTrySaysWhatSaveWillDo(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, contains: closed}\n", nil)
	r.do(dispatcher.Run, "x")
	for want, o := range map[string]outcome{
		"stays retired":        r.post("/watch/x/edit/try", r.editForm("x", "repeat=on")),
		"tell you at once":     r.post("/watch/x/edit/try", r.editForm("x", "value=for now")),
		"told before 4 May 20": r.post("/add/try", r.formWith("value=closed", "after=2099-05-04")),
	} {
		if wantText(t, string(o.HTML), want); len(captured(`(stays retired|at once|told before)`, string(o.HTML))) != 1 {
			t.Errorf("it also says otherwise: %s", o.HTML)
		}
	}
}

func TestAChangeBetweenTryAndSaveIsTold(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, contains: never}\n", nil)
	edit, add := r.editForm("x", "condition=changes"), r.formWith("condition=changes", "title=y", "select=p")
	r.post("/watch/x/edit/try", edit)
	r.post("/add/try", add)
	r.post("/add/try", r.formWith("condition=changes", "select=body")) // in another tab
	r.web.set("/page", "<p>Open at last</p>")
	r.post("/watch/x/edit/save", edit)
	r.post("/add/save", add)
	if r.do(dispatcher.TickAll, ""); len(r.messages()) != 2 {
		t.Errorf("sent %+v", r.messages())
	}
}

func TestMistakesThatWouldShowOnlyLaterStandBesideTheirField(t *testing.T) {
	r := newRig(t, "", nil)
	bare := "url=" + strings.TrimPrefix(r.web.URL, "http://") + "/page"
	for _, c := range []struct{ path, change, field, says string }{
		{"/add/try", "until=2020-01-01", "until", "has passed"}, {"/add/save", "until=2020-01-01", "until", "has passed"},
		{"/add/try", bare, "url", "http://"}, {"/add/save", bare, "url", "http://"}, {"/add/look", bare, "url", "http://"},
	} {
		if o := r.post(c.path, r.formWith(c.change)); o.status != http.StatusUnprocessableEntity || o.Field != c.field || !strings.Contains(o.Text, c.says) {
			t.Errorf("%v gave %+v", c, o)
		}
	}
}

func TestAnEndBeforeTheStartNamesBothFields(t *testing.T) {
	r := newRig(t, "", nil)
	wantText(t, r.post("/add/try", r.formWith("after=2099-02-01", "until=2099-01-01")).Text, "“Give up after”", "“Start on”")
}

func TestAnInlineCommentOutlivesItsKey(t *testing.T) {
	r := newRig(t, "- id: x\n  url: WEB/page\n  select: p  # the notice\n  contains: open  # for the trip\n  every: 2h\n", nil)
	r.post("/watch/x/edit/save", r.editForm("x", "condition=lacks", "value=closed", "select=", "xpath=//p"))
	if want := "- id: x\n  url: WEB/page\n  xpath: \"//p\"  # the notice\n  lacks: \"closed\"  # for the trip\n  every: 2h\n"; r.watches() != want {
		t.Errorf("saved %q", r.watches())
	}
}

func TestAValueDoesNotFollowIntoAnotherKindOfCondition(t *testing.T) {
	t.Parallel()
	tb := newRig(t, "", nil).open("/add?condition=below")
	tb.fill("#value", "300")
	tb.choose("#condition", "above")
	tb.want(element("#value") + `.value === "300"`)
	tb.choose("#condition", "new_item")
	tb.want(element("#value") + `.value === ""`)
	tb.choose("#condition", "below")
	tb.want(element("#value") + `.value === "300"`)
}

func TestAPastedAddressIsTidied(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/a_(b)": "<p>Hello", "/inc.": "<p>Hello"})
	tb := r.open("/add")
	for pasted, want := range map[string]string{
		"Look at this lamp! WEB/page": "/page", "WEB/page.": "/page", `"WEB/page"`: "/page", "“WEB/page”.": "/page", "'WEB/page'": "/page",
		"See it (WEB/page).": "/page", "WEB/a_(b)": "/a_(b)", "<WEB/a_(b)>,": "/a_(b)",
	} {
		tb.paste(strings.Replace(pasted, "WEB", r.web.URL, 1))
		tb.sees("#proposal", "Any change")
		tb.holds("#url", r.web.URL+want)
	}
	tb.paste(r.web.URL + "/inc.")
	tb.sees("#proposal", "no such page")
	tb.fill("#url", r.web.URL+"/inc.")
	tb.click("#look")
	tb.sees("#proposal", "Any change")
}

func TestAPlaceOnThePageMakesNoNewQuestion(t *testing.T) {
	r := newRig(t, "- {id: x, url: 'WEB/page#top', contains: open}\n", nil)
	for _, address := range []string{"WEB/page", "WEB/page#reviews"} {
		wantText(t, r.post("/add/save", r.formWith("url="+address)).Text, "Already watched")
	}
}
