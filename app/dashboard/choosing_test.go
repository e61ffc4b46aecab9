package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
)

// pointAt clicks the narrowest piece of the drawn page that shows these words.
func (tb *tab) pointAt(words string) {
	tb.t.Helper()
	tb.sees("#outline", words)
	tb.run(fmt.Sprintf(`[...document.querySelectorAll("[data-piece]")].findLast(p => p.textContent.includes(%s)).id = "target"`, literal(words)))
	tb.click("#target")
}

func (tb *tab) holdPicks() {
	tb.t.Helper()
	tb.run(`const held = new Promise((resolve) => window.release = resolve), ask = fetch;
		window.fetch = async (to, how) => (to.startsWith("/pick") && await held, ask(to, how)); undefined`)
}

func TestSaveWaitsForThePick(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/page": "<html><p>Welcome<p id=pool>It is shut"})
	tb := r.open("/add?condition=changes")
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#title", "x")
	tb.click("#choose")
	tb.holdPicks()
	tb.pointAt("shut")
	tb.click("#save")
	tb.run("window.release?.()")
	tb.sees("#watch-x", "")
	wantText(t, r.watches(), "pool")
}

// Each page has ADVERT where something unrelated will appear, and NOW where the news will.
func TestEachKindOfPickSurvivesAnUnrelatedChange(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page, advert, words    string
		wider                  int
		reads, condition, news string
	}{
		"a paragraph": {page: "<html>ADVERT<section><h2>Gym</h2><p>Open</section><section><h2>Pool</h2><p>It is NOW</section>",
			advert: "<section><h2>Spa</h2><p>New</section>", words: "It is"},
		"a section": {page: "<html><h2>Gym</h2><p>Open<h2 id=pool>Swimming pool</h2><p>It is NOW<h2>Spa</h2><p>Warm ADVERT",
			advert: "and cheap", words: "Swimming pool"},
		"a heading in parts": {page: "<html><h2>Gym</h2><p>Open ADVERT<h2><span id=pool>Swimming pool</span> <a>edit</a></h2><p>It is NOW",
			advert: "and cheap", words: "Swimming pool"},
		"a heading in a header": {page: "<html><p>Hi ADVERT<section><header><h2>Swimming pool</h2><p>Indoors</header><p>It is NOW</section>",
			advert: "there", words: "Swimming pool"},
		"a cell": {page: "<html><table><tr><th>Size<th>Stock ADVERT<tr><td>M<td>NOW<tr><td>L<td>Gone</table>",
			advert: "<tr><td>S<td>Plenty", words: "shut"},
		"a row": {page: "<html><table><tr><th>Size<th>Stock ADVERT<tr><td>Medium<td>NOW<tr><td>L<td>Gone</table>",
			advert: "<tr><td>S<td>Plenty", words: "Medium", wider: 1, reads: "Medium shut"},
		"a table": {page: "<html><p>Welcome</p>ADVERT<table><tr><th>Size<th>Stock<tr><td>Medium<td>NOW</table>",
			advert: "<table><tr><td>Buy more</table>", words: "Medium", wider: 2, reads: "Stock Medium"},
		"a short second paragraph": {page: "<html><h2>Gym</h2><p>Open<h2>Pool</h2><p>Our pool is heated. ADVERT<p>NOW<h2>Spa</h2><p>Warm", advert: "And deep.", words: "shut"},
		"a state":                  {page: "<html>ADVERT<h1>Lamp</h1><p class=NOW>NOW<p>Free returns", advert: "<p class=shut>Other", words: "shut"},
		"a shared price": {page: "<html><div class=related><b class=price>$1</b>ADVERT</div><div class=product><h1>Lamp</h1><b class=price>NOW</b></div>",
			advert: "<b class=price>$2</b>", words: "shut"},
		"a JSON value": {page: `{"items":[ADVERT{"id":7,"state":"NOW"},{"id":8,"state":"x"}]}`, advert: `{"id":6,"state":"y"},`, words: "shut"},
		"a list": {page: "<html><p>Hello ADVERT<h2>Jobs</h2><ul><li>Cook<li>NOW</ul>", advert: "<ul><li>Buy more</ul>", words: "Cook",
			reads: "2 items", condition: "new_item", news: "shut<li>open"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "", nil)
			serve := func(advert, now string) {
				r.web.set("/page", strings.NewReplacer("ADVERT", advert, "NOW", now).Replace(c.page))
			}
			serve("", "shut")
			tb := r.open("/add?condition=changes")
			if c.condition != "" {
				tb.choose("#condition", c.condition)
			}
			tb.fill("#url", r.web.URL+"/page")
			tb.fill("#title", "x")
			tb.click("#choose")
			// A pick may widen by itself when it is answered, so no answer comes until the last click.
			tb.holdPicks()
			tb.pointAt(c.words)
			for range c.wider {
				tb.click("#wider")
			}
			tb.run("release()")
			tb.sees("#pointed", "shut")
			tb.sees("#trial:not(.stale)", cmp.Or(c.reads, "shut"))
			tb.click("#save")
			tb.sees("#watch-x", "")

			serve(c.advert, "shut")
			if r.do(dispatcher.Run, "x"); len(r.messages()) > 0 || r.detail("x").LastError != "" {
				t.Fatalf("an advert gave %v, %q to\n%s", r.messages(), r.detail("x").LastError, r.watches())
			}
			serve(c.advert, cmp.Or(c.news, "open"))
			if r.do(dispatcher.Run, "x"); len(r.messages()) != 1 || !strings.Contains(r.messages()[0].Body, "open") {
				t.Errorf("the news gave %v to\n%s", r.messages(), r.watches())
			}
		})
	}
}

func TestPickingByKeyboard(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/page": "<html><p>Welcome<div id=hours><p>Monday: shut<p>Tuesday: open</div>"})
	tb := r.open("/add?condition=changes")
	tb.fill("#url", r.web.URL+"/page")
	tb.click("#choose")
	tb.sees("#outline", "Welcome")
	tb.press(strings.Repeat(kb.Tab, 4) + strings.Repeat(kb.ArrowDown, 3) + kb.ArrowLeft + kb.Enter)
	tb.sees("#trial", "Monday: shut Tuesday: open")
	tb.want(element("#select") + `.value === "#hours"`)
	tb.press(kb.ArrowRight + kb.Enter)
	tb.sees("#picked", "Tuesday")
	tb.want(element("#select") + `.value === ""`)
	tb.press(kb.Escape)
	tb.misses("#outline")
	tb.want(`document.activeElement.id === "try"`)
	tb.click("#unpick")
	tb.want(element("#xpath") + `.value === ""`)
}

func TestTheDrawnPageHasNothingOfItsOwn(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page": `<html><link rel=stylesheet href=/a.css><style>p{}</style><script src=/a.js>go()</script>` +
		`<p onclick=go() style="color:red" class=theirs>Hello <a href=/next>there</a><img src=/a.png><iframe src=/frame></iframe>`})
	drawn := string(r.post("/add/parts", r.formWith()).HTML)
	wantText(t, drawn, "Hello", "there")
	for _, theirs := range []string{"a.css", "a.js", "a.png", "go()", "color", "theirs", "/next", "/frame"} {
		if strings.Contains(drawn, theirs) {
			t.Errorf("%s is in %s", theirs, drawn)
		}
	}
	if n := len(r.web.received()); n != 1 {
		t.Errorf("%d requests", n)
	}
	page := captured(`data-page="([^"]*)"`, drawn)[0]
	for want, form := range map[int]url.Values{
		http.StatusConflict: {"page": {"other"}, "piece": {"1"}}, http.StatusUnprocessableEntity: {"page": {page}, "piece": {"99"}},
	} {
		if o := r.post("/pick", form); o.status != want || !strings.Contains(o.Text, "Choose…") {
			t.Errorf("%v gave %+v", form, o)
		}
	}
}

func TestChoosingRefusesWhatIsNotThePage(t *testing.T) {
	r := newRig(t, "", map[string]string{
		"/challenge": "<title>Just a moment...</title><p>Checking your browser</p>", "/huge": `["` + strings.Repeat("a", 2<<20) + `"]`,
		"/shell": `<div id="root"></div><script src="app.js"></script>`,
	})
	for path, want := range map[string]string{"/missing": "404", "/challenge": "challenge", "/huge": "limit of 2 MiB", "/shell": "Render in Chrome"} {
		wantText(t, r.post("/add/parts", r.formWith("url=WEB"+path)).Text, want)
	}
}

func TestChoosingWaitsForARenderedPage(t *testing.T) {
	if browserPath() == "" {
		t.Skip("needs chromium")
	}
	r := newRig(t, "", map[string]string{"/price": "$12",
		"/page": `<html><b id="p"></b><script>fetch("/price").then(r => r.text()).then(text => p.append(text))</script>`})
	wantText(t, string(r.post("/add/parts", r.formWith("render=on")).HTML), "$12")
}

func TestAPartIsChosenAgainAsAList(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: x, url: WEB/page, select: '#jobs', contains: Vet}\n", map[string]string{"/page": "<html><p>Hi<ul id=jobs><li>Cook<li>Clerk</ul>"})
	tb := r.open("/watch/x/edit")
	tb.choose("#condition", "new_item")
	tb.pointAt("Cook")
	tb.sees("#trial", "2 items")
}

func TestAProductWithNoPriceFoundOffersTheNextStep(t *testing.T) {
	t.Parallel()
	const page = `<html><meta property="og:type" content="product"><script>0</script><h1>Skillet</h1><p id=cost>%d a piece<p>Pans of all kinds`
	r := newRig(t, "", map[string]string{"/page": fmt.Sprintf(page, 30)})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/page")
	tb.sees("#proposal", "price was not found")
	tb.sees("#proposal", "Render in Chrome")
	tb.takeOffer("Choose its price")
	tb.pointAt("a piece")
	tb.sees("#trial:not(.stale)", "30")
	r.save(tb, `select: "#cost"|drops: true`)
	r.tells("skillet", "/page", fmt.Sprintf(page, 25), "25")
}

func TestASizeThatIsOnlyShownIsWatchedByItsName(t *testing.T) {
	t.Parallel()
	const page = `<html><h1>Shirt</h1><p class=price>$20.00</p><label for=size>Size</label><select id=size name=size><option>S<option>M%s<option>L%s</select><button>Add to cart</button>`
	const gone = " - Sold out"
	r := newRig(t, "", map[string]string{"/page": fmt.Sprintf(page, gone, gone)})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/page")
	tb.takeOffer("M")
	r.save(tb, "in_stock: true|variant: M")

	tb.do(chromedp.Navigate(r.address("/add?condition=lacks")))
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#value", "Sold out")
	tb.click("#choose")
	tb.pointAt("M - Sold out")
	r.save(tb, "lacks: Sold out")
	for _, id := range []string{"shirt", "shirt-2"} {
		r.tells(id, "/page", fmt.Sprintf(page, gone, ""))
		r.tells(id, "/page", fmt.Sprintf(page, "", gone), "M")
	}
}

func TestPickingASizesNoteWatchesThatSize(t *testing.T) {
	t.Parallel()
	const page, gone = `<html><h1>Shirt</h1><ul class=sizes><li>S<li>M %s<li>L %s</ul>`, "<small>Sold out</small>"
	r := newRig(t, "", map[string]string{"/page": fmt.Sprintf(page, gone, gone)})
	tb := r.open("/add?condition=in_stock")
	tb.fill("#url", r.web.URL+"/page")
	tb.click("#choose")
	tb.sees("#outline", "Sold out")
	tb.press("sold out")
	tb.click("#save")
	tb.misses("#form")
	r.tells("shirt", "/page", fmt.Sprintf(page, gone, ""))
	r.tells("shirt", "/page", fmt.Sprintf(page, "", gone), "stock")
}
