package dashboard

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
)

// boots has the sizes from 1 to n at one price, of which only those that are named are out of stock.
func boots(n, price int, gone ...int) string {
	var offers []string
	for size := 1; size <= n; size++ {
		stock := "InStock"
		if slices.Contains(gone, size) {
			stock = "OutOfStock"
		}
		offers = append(offers, fmt.Sprintf(`{"name":"Size %02d","price":"%d","priceCurrency":"EUR","availability":%q}`, size, price, stock))
	}
	return fmt.Sprintf(`<html><h1>Boots</h1><p>€%d</p><script type="application/ld+json">{"@type":"Product","name":"Boots","offers":[%s]}</script>`, price, strings.Join(offers, ","))
}

// save presses Save, and wants the last entry to end with these lines, which have | between them.
func (r *rig) save(tb *tab, want string) {
	r.t.Helper()
	tb.click("#save")
	tb.misses("#form")
	if want = strings.ReplaceAll(want, "|", "\n  ") + "\n"; !strings.HasSuffix(r.watches(), want) {
		r.t.Fatalf("saved\n%s\nwant it to end\n%s", r.watches(), want)
	}
}

// tells checks a watch on a new page, and wants one more message with all of the texts or, without any, none.
func (r *rig) tells(id, path, page string, texts ...string) {
	r.t.Helper()
	// Run would join a check of the old page that the agent had begun by itself.
	if w := r.detail(id); w.LastChecked == nil || w.Checking {
		r.do(dispatcher.Run, id)
	}
	before := len(r.messages())
	r.web.set(path, page)
	r.do(dispatcher.Run, id)
	got := r.messages()[before:]
	if len(got) != min(len(texts), 1) || r.detail(id).LastError != "" {
		r.t.Fatalf("sent %+v, with the error %q, for\n%s", got, r.detail(id).LastError, r.watches())
	}
	for _, m := range got {
		wantText(r.t, m.Body+"\n"+m.Link, texts...)
	}
}

func TestWhatIsRingedIsSaved(t *testing.T) {
	t.Parallel()
	const page = "<html><p id=ad>Offer %d<p id=pool>The pool is %s<p id=gym>The gym is %s"
	r := newRig(t, "", map[string]string{"/page": fmt.Sprintf(page, 1, "shut", "shut")})
	tb := r.open("/")
	for id, ring := range map[string]func(){
		"pool": func() { tb.press("pool"); tb.click("#chosen"); tb.misses("#outline") },
		"gym":  func() { tb.press(strings.Repeat(kb.ArrowDown, 3)) },
	} {
		tb.do(chromedp.Navigate(r.address("/add?condition=changes")))
		tb.fill("#url", r.web.URL+"/page")
		tb.fill("#title", id)
		tb.click("#choose")
		tb.sees("#outline", "gym")
		ring()
		r.save(tb, `select: "#`+id+`"|changes: true`)
		r.tells(id, "/page", fmt.Sprintf(page, 1, "shut", "shut"))
	}
	r.tells("pool", "/page", fmt.Sprintf(page, 2, "shut", "open"))
	r.tells("gym", "/page", fmt.Sprintf(page, 2, "shut", "open"), "gym is open")
}

func TestWhatWasFilledInGoesWithItsAddress(t *testing.T) {
	t.Parallel()
	const sofa = `<html><h1>Sofa</h1><p class="cost">$%d.00</p><button>Add to cart</button><aside><h2>Related</h2><a href=/c>Cushion <b class="price">$9.99</b></a></aside>`
	r := newRig(t, "", map[string]string{
		"/lamp": `<html><h1>Lamp</h1><p class="price">$329.00</p><button>Add to cart</button>`, "/sofa": fmt.Sprintf(sofa, 899), "/boots": boots(2, 900, 2),
	})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/boots")
	tb.takeOffer("Size 02")
	tb.holds("#variant", "Size 02")
	tb.do(chromedp.Reload())
	tb.sees("#proposal [aria-pressed=true]", "Size 02")

	tb.paste(r.web.URL + "/lamp")
	tb.holds("#variant", "")
	tb.holds("#title", "Lamp")
	tb.choose("#condition", "below")
	tb.fill("#value", "300")
	tb.click("#try")
	tb.holds("#select", "body .price")
	tb.click(".back")
	tb.sees("#add", "")
	tb.run("history.back()")
	tb.holds("#select", "body .price")

	tb.paste(r.web.URL + "/sofa")
	tb.holds("#title", "Sofa")
	r.save(tb, "title: Sofa|url: WEB/sofa|select: body .cost|below: 300")
	r.tells("sofa", "/sofa", fmt.Sprintf(sofa, 899))
	r.tells("sofa", "/sofa", fmt.Sprintf(sofa, 299), "$299.00")

	// What was typed stays.
	tb.do(chromedp.Navigate(r.address("/add")))
	tb.fill("#title", "Mine")
	tb.fill("#select", "h1")
	tb.paste(r.web.URL + "/lamp")
	tb.sees("#proposal", "Lamp")
	tb.holds("#title", "Mine")
	tb.holds("#select", "h1")
}

func TestASizeAndAPriceAddUp(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/boots": boots(60, 120, 43, 60)})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/boots")
	tb.takeOffer("Size 42")
	tb.sees("#trial:not(.stale)", "price to beat")
	tb.takeOffer("Size 43")
	tb.sees("#trial:not(.stale)", "Not yet")
	tb.takeOffer("A price below")
	tb.press("100")
	tb.do(chromedp.Reload())
	tb.until(`document.querySelectorAll("#proposal [aria-pressed=true]").length === 2`)
	r.save(tb, "in_stock: true|below: 100|variant: Size 43")

	tb.do(chromedp.Navigate(r.address("/add")))
	tb.paste(r.web.URL + "/boots")
	tb.takeOffer("A price below")
	tb.press("100")
	tb.takeOffer("Size 60")
	tb.sees("#trial:not(.stale)", "Not yet")
	r.save(tb, "below: 100|in_stock: true|variant: Size 60")

	r.tells("boots", "/boots", boots(60, 120, 60))
	r.tells("boots", "/boots", boots(60, 90, 43, 60))
	r.tells("boots", "/boots", boots(60, 90, 60), "Size 43", "90")
	r.tells("boots-2", "/boots", boots(60, 90, 60))
}

func TestConditionsAreAddedAndTakenAway(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	tb := r.open("/add?condition=contains")
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#title", "x")
	tb.fill("#value", "Gone")
	tb.click("[data-and]:not([hidden])")
	tb.click("#try")
	tb.sees(".field:has(#value-2) .error", "Type the phrase")
	tb.press("Sold out")
	tb.click("[data-and]:not([hidden])")
	tb.fill("#value-3", "Tickets")
	tb.click("[data-drop]")
	r.save(tb, "lacks: Sold out|matches: Tickets")
	r.tells("x", "/page", "<p>Tickets: Sold out")

	tb.click("#edit-x")
	tb.holds("#value-2", "Tickets")
	tb.fill("#value-2", "Seats")
	r.save(tb, "lacks: Sold out|matches: Seats")
	r.tells("x", "/page", "<p>Seats are on sale", "Seats")
}

func TestSaveFindsThePriceOfASlowOrAbsentShop(t *testing.T) {
	t.Parallel()
	const page = `<html><h1>Lamp</h1><p class="price">$%d.00</p><button>Add to cart</button>`
	r := newRig(t, "- {id: broken, url: WEB/slow, select: '#gone', below: 100}\n", map[string]string{"/slow": "hang", "/down": fmt.Sprintf(page, 329)})
	tb := r.open("/add?condition=below")
	tb.fill("#url", r.web.URL+"/slow")
	tb.fill("#title", "slow")
	tb.fill("#value", "300")
	asked := len(r.web.received())
	tb.click("#save")
	r.eventually("the shop is asked", func() bool { return len(r.web.received()) > asked })
	time.Sleep(nameWait + time.Second/2)
	r.web.set("/slow", fmt.Sprintf(page, 329))
	tb.sees("#definition", "body .price")

	tb.do(chromedp.Navigate(r.address("/watch/broken/edit")))
	tb.fill("#select", " ")
	tb.click("#save")
	tb.sees("#definition", "body .price")
	r.tells("broken", "/slow", fmt.Sprintf(page, 329))
	r.tells("slow", "/slow", fmt.Sprintf(page, 299), "$299.00")

	tb.do(chromedp.Navigate(r.address("/add")))
	tb.paste(r.web.URL + "/down")
	tb.takeOffer("A price below")
	tb.press("300")
	r.web.set("/down", "500")
	r.save(tb, "url: WEB/down|select: body .price|below: 300")
}

func TestAPartIsNotCarriedToAnotherSiteUnseen(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, select: p, contains: open}\n", nil)
	form := r.editForm("x", "url="+strings.Replace(r.web.URL, "127.0.0.1", "localhost", 1)+"/page")
	o := r.post("/watch/x/edit/save", form)
	wantText(t, o.Text, "was chosen for 127.0.0.1", "Save again")
	if o = r.post("/watch/x/edit/save", r.changed(form, o.Set)); o.Failed {
		t.Errorf("the second Save gave %+v", o)
	}
}
