package dashboard

import (
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

func TestAddWithTryThenSeeItResolve(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/tour": "<h1>Tour</h1><p>Dates to be announced</p>"})
	tb := r.open("/")
	tb.sees("#welcome", "What are you waiting for?")
	tb.click("#add")

	tb.fill("#url", r.web.URL+"/tour")
	tb.click("#try")
	tb.sees(".field:has(#value) .error", "Type the phrase")
	tb.want(`document.activeElement.id === "value" && document.activeElement.ariaInvalid`)
	tb.press("announced")
	tb.misses(".error")
	tb.click("#try")
	tb.sees("#trial", "Already true")

	tb.fill("#value", "Tickets on sale")
	tb.until(element("#trial.stale"))
	tb.click("#try")
	tb.sees("#trial:not(.stale)", "Not yet")
	tb.sees("#trial", "Dates to be announced")
	if r.watches() != "" || len(r.messages()) > 0 {
		t.Fatalf("Try saved %q and sent %v", r.watches(), r.messages())
	}

	tb.fill("#title", "Tickets yet?")
	tb.click("#save")
	tb.sees("#watch-tickets-yet", "Dates to be announced")
	if want := "- id: tickets-yet\n  title: Tickets yet?\n  url: WEB/tour\n  contains: Tickets on sale\n"; r.watches() != want {
		t.Errorf("saved %q, want %q", r.watches(), want)
	}
	tb.click(".back")
	tb.sees("#section-waiting", "Tickets yet?")

	r.web.set("/tour", "<p>Tickets on sale from Friday.</p>")
	r.do(dispatcher.Run, "tickets-yet")
	tb.sees("#section-news .evidence", "Tickets on sale from Friday.")
	tb.sees("#section-news .badge", "Resolved")
	if got := r.messages(); len(got) != 1 {
		t.Errorf("sent %v, want one message", got)
	}

	tb.click("#open-tickets-yet")
	r.eventually("the news is read", func() bool { return !r.detail("tickets-yet").Unread })
}

func TestFailingWatchTurnsRedAndClears(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: calm, run: exit 1}\n- {id: shop, url: WEB/page, contains: open}\n", nil)
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.sees("#section-waiting #watch-shop", "Closed for now")

	r.web.set("/page", "503")
	for range 3 {
		tb.click("#run-shop")
		tb.sees(".toast.failed", "could not be checked")
	}
	tb.sees("section:first-of-type#section-attention #watch-shop", "3 errors in a row")
	tb.sees("#watch-shop .badge", "Failing")
	tb.sees("#watch-shop .trouble strong", "503")
	tb.want(element("#watch-shop .trouble span") + `.innerText.length > 10`)
	tb.want(`(([r, g, b]) => r > g + 100 && r > b + 100)(getComputedStyle(` + element("#watch-shop .trouble strong") + `).color.match(/\d+/g).map(Number))`)
	tb.want(`document.activeElement.id === "run-shop"`)

	r.web.set("/page", "<p>Still closed</p>")
	tb.press(kb.Enter)
	tb.sees("#section-waiting #watch-shop", "Still closed")
	tb.misses("#section-attention")
	tb.sees("#toasts", "Not yet")
}

func TestRetireReviveAndRemove(t *testing.T) {
	t.Parallel()
	const other = "- {id: other, run: exit 1}\n"
	r := newRig(t, "- {id: job, title: The job, run: exit 1}\n"+other, nil)
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.click("#retire-job")
	tb.sees("#section-retired", "The job")
	tb.want(`document.activeElement.id === "title-job"`)

	tb.run(element("#retire-other") + `.dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 2}))`)
	tb.click("#revive-job")
	tb.sees("#section-waiting", "The job")
	if job, other := r.detail("job").Status, r.detail("other").Status; job != dispatcher.Waiting || other != dispatcher.Waiting {
		t.Fatalf("job is %s and other is %s after the second click of a pair", job, other)
	}

	tb.click("#title-job")
	tb.click("#remove-job")
	tb.sees("#confirm", "The job")
	tb.press(kb.Enter) // Cancel has the focus
	tb.until("!" + element("#confirm") + ".open")
	tb.click("#remove-job")
	tb.sees("#confirm", "The job")
	wantText(t, r.watches(), "The job")
	tb.click("#confirm .destructive")
	tb.sees("#summary", "1 watching")
	if r.watches() != other {
		t.Errorf("left %q", r.watches())
	}
}

// A dialog's close event comes late, by when the dialog may be asking again.
func TestRemoveStraightAfterCancel(t *testing.T) {
	t.Parallel()
	const other = "- {id: other, run: exit 1}\n"
	r := newRig(t, "- {id: job, run: exit 1}\n"+other, nil)
	tb := r.open("/")
	tb.click("#title-job")
	tb.click("#remove-job")
	tb.sees("#confirm", "job")
	tb.run(element("#confirm") + `.addEventListener("close", () => { window.closedOnce = true });` +
		element("#confirm button:not(.destructive)") + ".click();" + element("#remove-job") + ".click()")
	tb.until("window.closedOnce")
	tb.click("#confirm .destructive")
	tb.sees("#summary", "1 watching")
	if r.watches() != other {
		t.Errorf("left %q", r.watches())
	}
}

func TestDismissMovesNewsToRetired(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: job, run: echo all done}\n", nil)
	tb := r.open("/")
	tb.sees("#section-news .badge", "Resolved")
	tb.click("#dismiss-job")
	tb.sees("#section-retired .badge", "Resolved")
	tb.click("#title-job")
	tb.sees("#last-news", "all done")
	tb.click("#details > summary")
	tb.sees("#markers tbody", "log\tresolved\t0\taccepted")
}

func TestCorrectAFailingWatchByChoosingAPart(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- id: boots # mine\n  url: WEB/boots\n  select: '#gone'\n  below: 300\n  every: 2 hours\n",
		map[string]string{"/boots": `<h1>Boots</h1><p class="fee">Shipping $5</p><p class="cost">Now $329</p>`})
	tb := r.open("/")
	tb.click("#edit-boots")
	tb.sees("main > .banner", "matched nothing")
	tb.click("#choose")
	tb.sees("#parts", "Shipping $5")
	tb.press("now" + kb.Enter)
	tb.sees("#trial", "Not yet")
	tb.sees("#trial", "329")
	tb.click("#save")
	tb.sees("#chart", "Threshold $300")
	if want := "- id: boots # mine\n  url: WEB/boots\n  select: .cost\n  below: 300\n  every: 2 hours\n"; r.watches() != want {
		t.Errorf("saved %q, want %q", r.watches(), want)
	}
}

func TestUpdatesKeepTheReadersPlace(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyWatches(1000), nil)
	tb := r.open("/")
	tb.sees(".more", "Showing 50 of 1000")
	tb.click("#more-waiting")
	tb.sees(".more", "Showing 100 of 1000")

	tb.run(`window.row = ` + element("#watch-w40") + `; row.scrollIntoView(); window.was = row.getBoundingClientRect().top;` +
		element("#run-w41") + `.focus(); getSelection().selectAllChildren(` + element("#title-w42") + `)`)
	r.do(dispatcher.Retire, "w3")
	r.do(dispatcher.Retire, "w39") // the first in sight, which the page must not follow
	tb.sees("#heading-retired", "2")
	tb.want(`document.activeElement.id === "run-w41"`)
	tb.want(`getSelection().toString() === "Watch 42"`)
	tb.want(`Math.abs(row.getBoundingClientRect().top - was) < 2`)

	tb.press("/")
	tb.want(`document.activeElement.id === "filter"`)
	tb.fill("#filter", "watch 99")
	tb.sees("#heading-waiting", "19")
	tb.run(element("#filter") + ".setSelectionRange(2, 4)")
	r.do(dispatcher.Retire, "w999")
	tb.sees("#section-retired", "Watch 999")
	tb.want(`(f => f.id === "filter" && f.value === "watch 99" && f.selectionStart === 2 && f.selectionEnd === 4)(document.activeElement)`)
	tb.do(chromedp.Reload())
	tb.sees("#heading-waiting", "18")
}

func TestUpdatesKeepAHalfTypedForm(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	tb := r.open("/add?condition=below")
	tb.sees("label[for=value]", "Number")
	tb.choose("#condition", "exists")
	tb.until("!" + element("#value") + ".checkVisibility() && !" + element("#select") + ".checkVisibility()")
	tb.click("#test-log")
	tb.sees("#tested-log", "Sent and accepted. See")
	tb.click("#test-dead")
	tb.sees("#tested-dead.error", "Not sent. The command exited with 7")
	tb.click("[value=dead]")
	tb.fill("#url", "https://exam")

	r.write(r.dir.Config(), "channels:\n  added: {type: command, run: cat}\n"+strings.SplitN(r.file(r.dir.Config()), "channels:\n", 2)[1])
	r.dispatcher.ReportFault("test", problem.Errorf("disk", "the disk is full; free some space"))
	tb.sees("#channel-added", "added")
	tb.sees("#faults", "The disk is full.")
	tb.want(`document.activeElement.value === "https://exam" && ` + element("[value=dead]") + ".checked")
	tb.sees("#tested-log", "Sent")
	if got := r.messages(); len(got) == 0 || got[0].Kind != notifiers.Test {
		t.Errorf("sent %v", got)
	}
}

// A browser has six connections to one server, for all its tabs.
func TestSlowChecksShowProgressAndHoldNoConnection(t *testing.T) {
	t.Parallel()
	const slow = 8
	var watches strings.Builder
	for i := range slow {
		fmt.Fprintf(&watches, "- {id: slow%d, url: WEB/slow, contains: open%[1]d}\n", i)
	}
	r := newRig(t, "- {id: quick, run: exit 1}\n"+watches.String(), map[string]string{"/slow": "hang"})
	tb := r.open("/")
	tb.run(`for (const button of document.querySelectorAll("[id^=run-slow]")) button.click()`)
	tb.click("#retire-quick")
	tb.sees("#section-retired", "quick")
	tb.want(fmt.Sprintf(`document.querySelectorAll("[id^=run-slow][aria-busy]").length === %d`, slow))
	tb.sees("#watch-slow0", "Checking now")

	r.web.set("/slow", "<p>Closed</p>")
	tb.misses("[aria-busy]")
	tb.sees("#toasts", "Not yet")
}

func TestHiddenPageAsksNothingAndStoppedAgentIsNoticed(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: job, run: exit 1}\n", nil)
	tb := r.open("/")
	tb.run(`window.asked = 0; const ask = fetch; window.fetch = (...args) => (asked++, ask(...args));
		window.away = true; Object.defineProperty(document, "hidden", {get: () => away});
		document.dispatchEvent(new Event("visibilitychange")); setTimeout(() => window.waited = true, 1500)`)
	tb.until("window.waited")
	tb.want("asked === 0 && " + element("#stopped") + ".hidden")

	if err := r.server.Close(); err != nil {
		t.Fatal(err)
	}
	tb.run(`away = false; document.dispatchEvent(new Event("visibilitychange"))`)
	tb.sees("#stopped", "Apollo Bar has stopped")
	tb.click("#retire-job")
	tb.sees(".toast.failed", "did not answer")
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `"'><img class=hostile src=x onerror=alert(1)></title><script class=hostile>alert(1)</script>{{.}}`
	page := `<p id="p">` + html.EscapeString(hostile) + "</p>"
	r := newRig(t, fmt.Sprintf(`
- {id: page, title: %[1]q, url: WEB/page, contains: onerror, link: %[2]q}
- {id: fails, title: %[3]q, run: %[4]q}
- {id: script, run: exit 1, link: "javascript:alert(1)"}
- {id: feed, url: WEB/feed, new_item: true}
`, hostile, `https://example.com/"onclick="alert(1)"><b/class=hostile>`, "\u202e"+strings.Repeat("W", 500), "echo '"+hostile[2:]+"' >&2; exit 3"),
		map[string]string{"/page": page, "/feed": `{"version": "https://jsonfeed.org/version/1.1", "title": "f", "items": [{"id": "0", "title": "old"}]}`})
	r.do(dispatcher.TickAll, "")
	r.web.set("/feed", `{"version": "https://jsonfeed.org/version/1.1", "title": "f", "items": [{"id": "1", "title": "new", "url": "javascript:alert(1)"}]}`)
	r.do(dispatcher.Run, "feed")

	tb := r.open("/")
	tb.do(chromedp.EmulateViewport(400, 800))
	harmless := func() {
		t.Helper()
		tb.want(`!document.querySelector(".hostile, [onclick], [onerror]")`)
		tb.want(`[...document.links].every(a => a.protocol === "http:" || a.protocol === "https:")`)
		tb.want(`document.documentElement.scrollWidth <= innerWidth && !document.body.innerText.includes("\u202e")`)
	}
	tb.sees("#title-page", hostile)
	tb.sees("#watch-page .evidence", "<img class=hostile")
	tb.sees("#watch-fails .trouble", "<img class=hostile")
	tb.sees("#watch-feed .evidence", "new")
	tb.click("#dismiss-page")
	tb.sees("#toasts", "<img class=hostile")
	tb.click("#remove-page")
	tb.sees("#confirm", "<img class=hostile")
	harmless()

	for _, id := range []string{"page", "fails", "script", "feed"} {
		tb.do(chromedp.Navigate(r.address("/watch/" + id)))
		harmless()
	}
	tb.do(chromedp.Navigate(r.address("/watch/page/edit")))
	tb.want(element("#title") + ".value === " + literal(hostile))
	tb.click("#try")
	tb.sees("#trial", "<img class=hostile")
	tb.click("#choose")
	tb.sees("#parts", "<img class=hostile")
	harmless()
	tb.do(chromedp.Navigate(r.address("/?filter=" + url.QueryEscape(hostile+" nowhere"))))
	tb.sees("#no-match", hostile)
	harmless()
}

// The other site is given the token, so that only the guards that a browser helps with stand in its way.
func TestAnotherSiteCannotWriteOrFrame(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: job, run: exit 1}\n", nil)
	r.web.set("/other", "<p>Another site</p>")
	tb := r.open("/")
	tb.do(chromedp.Navigate(r.web.URL + "/other"))
	tb.run(fmt.Sprintf(`fetch(%s, {method: "POST", mode: "no-cors"}).catch(() => {}).then(() => window.posted = true);
		document.body.append(Object.assign(document.createElement("iframe"), {src: %s, onload: () => window.framed = true}))`,
		literal(r.address("/watch/job/retire")), literal(r.address("/"))))
	tb.until("window.posted && window.framed")
	if status := r.detail("job").Status; status != dispatcher.Waiting {
		t.Errorf("another site left the watch %s", status)
	}
	r.eventually("the browser refuses the frame", func() bool { return tb.refusedFrame.Load() })
}
