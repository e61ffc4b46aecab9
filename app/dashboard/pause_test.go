package dashboard

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"apollobar/dispatcher"
)

const twoToPause = "- {id: a, title: <b>Tour</b>, url: WEB/page, contains: open}\n- {id: b, url: WEB/page, contains: sale}\n"

func TestPauseOneUntilADate(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoToPause, nil)
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.click("#pause-a")
	tb.sees("#how-long", "<b>Tour</b>")
	tb.click("#how-long [value=date]")
	tb.click("#how-long .primary")
	tb.sees("#pause-error", "Type when")
	tb.fill("#how-long [name=date]", "2001-01-01")
	tb.press(kb.Enter)
	tb.sees("#pause-error", "over already")
	tb.fill("#how-long [name=date]", "14 March 2099")
	tb.press(kb.Enter)
	tb.sees("#section-paused #watch-a", "Paused until 14 Mar 2099")

	r.web.set("/page", "<p>Now open</p>")
	if r.do(dispatcher.TickAll, ""); len(r.messages()) > 0 {
		t.Fatalf("sent %v", r.messages())
	}
	tb.click("#resume-a")
	tb.sees("#section-waiting #watch-a", "Next check")
	r.do(dispatcher.TickAll, "")
	tb.sees("#section-news #watch-a", "Now open")
}

func TestPauseAllFromTheMenu(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoToPause, nil)
	tb := r.open("/")
	tb.click("#pause-all")
	tb.click("#how-long [value=cancel]")
	if r.dispatcher.Snapshot().Paused {
		t.Fatal("Cancel paused them")
	}

	address, err := r.server.PauseAddress("")
	if err != nil {
		t.Fatal(err)
	}
	tb.do(chromedp.Navigate(address))
	tb.until(`document.activeElement.name === "date" && !location.search.includes("pause")`)
	tb.click(`#how-long [type=radio][value=""]`)
	tb.click("#how-long .primary")
	tb.sees("#all-paused", "All watches are paused until resumed")
	tb.click("#resume-b")
	tb.sees("#all-paused", "All but 1 watch")
	tb.click("#resume-all")
	tb.misses("#all-paused")
	tb.sees("#summary", "2 watching")
}

func TestMarkAllReadLeavesWhatIsUndelivered(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: a, url: WEB/page, contains: closed}\n- {id: b, url: WEB/page, contains: now, notify: dead}\n", nil)
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.click("#mark-all-read")
	tb.sees("#section-retired", "a")
	tb.sees("#toasts", "left unread: b")
	tb.misses("#mark-all-read")
	if b := r.detail("b"); !b.Unread || len(b.Pending) == 0 {
		t.Errorf("got %+v", b.Watch)
	}
}
