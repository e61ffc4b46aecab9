package dashboard

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
)

// pressesAgain keeps the page's clock still, so that however slow the test is, the second press comes at once.
func (tb *tab) pressesAgain() {
	tb.run(`performance.now = () => 1e6; window.posts = 0; const ask = fetch; window.fetch = (to, how) => (posts += how?.method === "POST", ask(to, how))`)
}

func TestEnterTwiceDoesOneThing(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: job, run: exit 1}\n- {id: done, run: echo done}\n- {id: listed, run: exit 1}\n", nil)
	r.do(dispatcher.TickAll, "")
	for path, button := range map[string]string{"/watch/job": "#retire-job", "/watch/done": "#dismiss-done", "/": "#retire-listed"} {
		tb := r.open(path)
		tb.pressesAgain()
		tb.run(element(button) + ".focus()")
		tb.press(kb.Enter)
		tb.misses(button)
		tb.until(element(".toast"))
		tb.press(kb.Enter)
		tb.run(`live.refresh().then(() => window.settled = true)`)
		tb.until("window.settled")
		tb.want("posts === 1 && location.pathname === " + literal(path))
	}
	if got := r.messages(); len(got) != 1 {
		t.Errorf("sent %v", got)
	}
}

func TestASecondClickSparesTheRowThatSlidUnderThePointer(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyWatches(3), nil)
	tb := r.open("/")
	tb.pressesAgain()
	tb.run(`addEventListener("click", (e) => window.at ??= [e.clientX, e.clientY], true)`)
	tb.click("#retire-w0")
	tb.sees("#toasts", "Retired")
	tb.want(`document.elementFromPoint(...at).id === "retire-w1"`)
	tb.click("#retire-w1")
	tb.want("posts === 1")

	tb.run(`performance.now = () => 2e6`)
	tb.click("#retire-w1")
	tb.sees("#heading-retired", "2")
}

func TestTheFocusStaysInView(t *testing.T) {
	t.Parallel()
	tb := newRig(t, manyWatches(120), nil).open("/")
	const inView = `(({top, bottom}) => top >= 0 && bottom <= innerHeight)(document.activeElement.getBoundingClientRect())`
	tb.run(element("#more-waiting") + ".focus()")
	tb.press(kb.Enter)
	tb.sees(".more", "Showing 100")
	tb.want(inView + ` && document.activeElement.id === "title-w50"`)

	tb.press(kb.Tab)
	tb.run(element("#retire-w20") + ".focus()")
	tb.press(kb.Enter)
	tb.sees("#heading-retired", "1")
	tb.want(inView + ` && document.activeElement.id === "title-w21"`)
}

func TestTheFilterFindsWhatARowShows(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
- {id: a, title: Café Müller, run: exit 1}
- {id: b, title: Ben’s, run: exit 1}
- {id: c, run: exit 0, notify: hook}
- {id: d, run: exit 0}
- {id: e, url: "WEB/page?q=Wanderstiefel+Gr%C3%B6%C3%9Fe", link: WEB/cart, contains: open}
`, map[string]string{"/hook/SECRET-path": "503"})
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	for _, c := range [][2]string{{"cafe MULLER", "a"}, {"wanderstiefel größe", "e"}, {"ben's", "b"}, {"503", "c"}, {"unread", "c d"}, {"café", "a"}} {
		tb.fill("#filter", c[0])
		tb.until(`[...document.querySelectorAll(".watch")].map((row) => row.id.slice(6)).sort().join(" ") === ` + literal(c[1]))
	}
}

func TestOpenLinkOpensTheWatchedAddress(t *testing.T) {
	t.Parallel()
	const address = "/q?key=boots&session=morning"
	r := newRig(t, "- {id: x, url: 'WEB"+address+"', contains: open}\n", map[string]string{"/q": "<p>Open</p>"})
	r.do(dispatcher.Run, "x")
	tb := r.open("/")
	tb.want(`!document.body.innerHTML.includes("morning")`)
	tb.run(element("#open-x") + `.removeAttribute("target"); ` + element("#open-x") + ".click()")
	tb.until("location.href === " + literal(r.web.URL+address))
}

func TestAWatchThatCannotBeReadIsNotCalledGone(t *testing.T) {
	t.Parallel()
	for fault, damage := range map[string]func(*rig){
		"vanished": func(r *rig) { _ = os.Remove(r.dir.Watches()) },
		"damaged":  func(r *rig) { r.write(r.dir.State(), "{"); r.write(r.dir.Mirror(), "{") },
	} {
		r := newRig(t, "- {id: x, url: WEB/page, contains: open}\n", nil)
		r.do(dispatcher.Run, "x")
		r.restart(damage)
		for _, path := range []string{"/watch/x", "/watch/x/edit"} {
			tb := r.open(path)
			tb.sees("#faults", fault)
			tb.want(`!document.body.innerText.includes("removed")`)
		}
		wantText(t, r.post("/watch/x/run", nil).Text, fault)
	}
}

// restart stops the agent, does something to its files, and starts another.
func (r *rig) restart(meanwhile func(*rig)) {
	r.t.Helper()
	_, err := r.server.Close(), r.dispatcher.Close()
	if meanwhile(r); err == nil {
		r.dispatcher, err = dispatcher.Open(r.dir, dispatcher.Options{Agent: true})
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.server = New(r.dispatcher)
}

func TestAPageLeftByARestartSaysOnlyWhatItKnows(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyWatches(1), nil)
	tb := r.open("/")
	r.restart(func(*rig) {})
	tb.sees("#stopped", "Active Watches… in its menu")
	tb.sees("#stopped", "apollo-watch dashboard")
	tb.want("!" + element("#stopped") + `.innerText.includes("Nothing is checked")`)
}

func TestPricesOutlastAChangeOfThreshold(t *testing.T) {
	t.Parallel()
	entry := "- {id: x, url: WEB/page, select: %s, below: %d}\n"
	r := newRig(t, fmt.Sprintf(entry, "p", 280), map[string]string{"/page": "<p>$349.00</p>"})
	r.do(dispatcher.Run, "x")
	r.web.set("/page", "<p class=now>$289.90</p>")
	r.do(dispatcher.Run, "x")
	r.write(r.dir.Watches(), fmt.Sprintf(entry, "p", 250))
	r.do(dispatcher.Run, "x")
	tb := r.open("/watch/x")
	tb.sees("#chart", "Threshold $250")
	tb.sees("#chart dl", "289.90")
	tb.sees("#chart dl", "349.00")

	// Another part of the page is another price.
	r.write(r.dir.Watches(), fmt.Sprintf(entry, ".now", 250))
	r.do(dispatcher.Run, "x")
	tb.until(element("#chart dl") + `?.innerText.includes("349") === false`)
}

func TestAToastOfTroubleGoesWithTheTrouble(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: x, url: WEB/page, contains: open}\n", map[string]string{"/page": "503"})
	tb := r.open("/")
	tb.click("#run-x")
	tb.sees(".toast.failed", "503")
	r.web.set("/page", "<p>Closed</p>")
	r.do(dispatcher.Run, "x")
	tb.misses(".toast.failed")
}

func TestAnExpiryIsNotGoodNews(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: late, url: WEB/page, contains: open, until: 2001-01-01}\n- {id: good, run: exit 0}\n", nil)
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.sees("#section-news #watch-late", "Expired")
	sign := func(id string) string { return element("#watch-" + id + " > .icon") }
	tb.want(fmt.Sprintf(`%[1]s.innerHTML !== %[2]s.innerHTML && getComputedStyle(%[1]s).color !== getComputedStyle(%[2]s).color`, sign("late"), sign("good")))
	tb.click("#revive-late")
	tb.sees(".toast.failed", "“Give up after”")
}

func TestErrorsNameWhatIsOnTheScreen(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
- {id: part, url: WEB/page, select: "#gone", contains: open}
- {id: locked, url: WEB/locked, contains: open}
- {id: image, url: WEB/image, contains: open}
- {id: command, run: sleep 9, timeout: 50ms}
`, map[string]string{"/locked": "401", "/image": "\x89PNG\r\n\x00\x01"})
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.sees("#watch-part .trouble", "“Part to read”")
	tb.sees("#watch-locked .trouble", "Edit Watches")
	tb.sees("#watch-image .trouble", "Edit Watches")
	tb.sees("#watch-command .trouble", "raise timeout") // it has no form
	tb.want(`!/\bselect\b|render:|curl/.test(` + element("#content") + `.innerText)`)

	tb.do(chromedp.Navigate(r.address("/watch/part/edit")))
	for _, key := range []string{"url", "select", "render", "jq", "title", "every", "after", "until", "link", "timeout", "notify", "contains", "changes"} {
		label, quoted := strings.CutPrefix(terms.Key(key, ""), "“")
		if tb.want(element("form") + ".textContent.includes(" + literal(strings.TrimSuffix(label, "”")) + ")"); !quoted {
			t.Errorf("%s is called %s", key, label)
		}
	}
}

func TestMarkersAreUnderDetailsWhichStaysOpen(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: x, url: WEB/page, changes: true, repeat: true}\n", nil)
	change := func(text string) {
		r.web.set("/page", "<p>"+text+"</p>")
		r.do(dispatcher.Run, "x")
	}
	change("First")
	change("Second")
	tb := r.open("/watch/x")
	tb.want(`!/\brc\b|accepted/.test(document.body.innerText)`)
	tb.click("#details > summary")
	change("Third")
	tb.sees("#earlier-news ins", "Second")
	tb.sees("#markers", "accepted")
}
