package dashboard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"apollobar/dispatcher"
)

// clickLine clicks the first line of a diff with these words, and waits for the places.
func (tb *tab) clickLine(words string) {
	tb.t.Helper()
	tb.sees(".diff", words)
	tb.run(fmt.Sprintf(`[...document.querySelectorAll(".diff > *")].find(l => l.textContent.includes(%s)).click()`, literal(words)))
	tb.until(element("#confirm-ignore input, #confirm-ignore .error"))
}

func TestIgnoringADateHidesNoOther(t *testing.T) {
	t.Parallel()
	const page = `<html><nav><a href=/>Home</a></nav><main><h1>Course</h1><p class=stamp>%s<h2>Enrolment opens</h2><p>%s<h2>Fee</h2><p>%d<p>Seen by: Ann<br>Seen by: %s</main>`
	r := newRig(t, "- {id: x, url: WEB/page, changes: true} # mine\n", map[string]string{"/page": fmt.Sprintf(page, "3 May 2020", "1 June 2031", 250, "Bo")})
	r.do(dispatcher.Run, "x")
	r.tells("x", "/page", fmt.Sprintf(page, "4 May 2020", "1 June 2031", 250, "Cy"), "4 May")

	tb := r.open("/watch/x")
	tb.clickLine("3 May")
	tb.sees("#confirm-ignore label:has(:checked)", "4 May 2020")
	tb.sees("#confirm-ignore label:not(:has(:checked))", "Seen by: Ann\nSeen by: Cy")
	tb.want("!" + element("#confirm-ignore") + `.innerText.includes("June")`)
	tb.click("#confirm-ignore .primary")
	tb.sees("#toasts", "is watching again")
	wantText(t, r.watches(), ".stamp", "# mine")

	r.tells("x", "/page", fmt.Sprintf(page, "11 July 2020", "1 June 2031", 250, "Cy"))
	r.tells("x", "/page", fmt.Sprintf(page, "12 July 2020", "8 June 2031", 275, "Cy"), "+ 8 June 2031", "+ 275")
}

func TestIgnoringSeveralPlacesThatMoveAtEachLoad(t *testing.T) {
	t.Parallel()
	var loads atomic.Int64
	var state atomic.Value
	state.Store("closed")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n := loads.Add(1)
		fmt.Fprintf(w, "<html><nav><a href=/>Home</a></nav><main><p class=ticket>%d<p class=queue>%d", 100+n, 500+n)
		for name := range strings.FieldsSeq("views likes shares saves clicks visits votes stars") {
			fmt.Fprintf(w, "<p>%d %s", n, name)
		}
		fmt.Fprintf(w, "<p>The pool is %s.</main>", state.Load())
	}))
	t.Cleanup(site.Close)
	r := newRig(t, "- {id: x, url: '"+site.URL+"', changes: true, repeat: true}\n", nil)
	r.do(dispatcher.Run, "x")
	r.do(dispatcher.Run, "x")

	tb := r.open("/watch/x")
	tb.clickLine("likes")
	tb.want(`document.querySelectorAll("#confirm-ignore [name]").length === 10`)
	tb.click("#confirm-ignore .all input")
	tb.click("#confirm-ignore .primary")
	tb.sees("#toasts", "ignores that from now on")
	tb.want("!" + element("#toasts") + `.innerText.includes("other ways")`)
	r.tells("x", "/page", "")
	state.Store("open")
	r.tells("x", "/page", "", "- The pool is closed.\n+ The pool is open.\n")
}

func TestIgnoringTellsWhatElseHasChanged(t *testing.T) {
	rest := "<p>" + strings.Repeat("Some more words. ", 20) + "It is cold."
	for name, c := range map[string]struct{ repeat, page, want string }{
		"retired":      {"false", "<p>Open at last<p>9 views" + rest, "- Closed\n+ Open at last"},
		"watching":     {"true", "<p>Closed<p>9 views<p>Until May" + rest, "+ Until May"},
		"a line gone":  {"true", "<p>9 views" + rest, "- Closed"},
		"nothing else": {"false", "<p>Closed<p>9 views" + rest, ""},
		"a sentence":   {"true", "<p>Closed<p>9 views" + strings.Replace(rest, "cold", "warm", 1), "- It is cold.\n+ It is warm."},
	} {
		r := newRig(t, "- {id: x, url: WEB/page, changes: true, repeat: "+c.repeat+"}\n", map[string]string{"/page": "<p>Closed<p>7 views" + rest})
		r.do(dispatcher.Run, "x")
		r.tells("x", "/page", "<p>Closed<p>8 views"+rest, "8 views")
		r.web.set("/page", c.page)
		for range 2 {
			if o := r.post("/watch/x/ignore", url.Values{"ignore_lines": {`^\d+ views$`}}); o.Failed || strings.Count(r.watches(), "views") != 1 {
				t.Fatalf("%s: got %+v, and %q", name, o, r.watches())
			}
		}
		r.do(dispatcher.TickAll, "")
		var told []string
		for _, m := range r.messages()[1:] {
			told = append(told, m.Body)
		}
		if strings.Join(told, "|") != c.want || c.want != "" && r.detail("x").News.Body != c.want {
			t.Errorf("%s: told %q, want %q", name, told, c.want)
		}
	}
}

func TestIgnoringPromisesNothingFalse(t *testing.T) {
	page := "<p>" + strings.Repeat("Some more words. ", 20) + "Seen %d times.</p>"
	r := newRig(t, "- {id: x, url: WEB/page, changes: true}\n- {id: job, run: date, changes: true}\n", map[string]string{"/page": fmt.Sprintf(page, 3)})
	r.do(dispatcher.Run, "x")
	r.tells("x", "/page", fmt.Sprintf(page, 4), "Seen 4")
	before := r.watches()
	wantText(t, string(r.post("/watch/x/places?news="+r.detail("x").News.Key, url.Values{"line": {"1"}}).HTML), "only a part of one")
	wantText(t, r.post("/watch/x/ignore", url.Values{"ignore_lines": {"("}}).Text, "regular expression")
	wantText(t, r.post("/watch/job/ignore", url.Values{"ignore_lines": {"^a"}}).Text, "never writes")
	r.web.set("/page", "500")
	wantText(t, r.post("/watch/x/ignore", url.Values{"ignore": {"b"}}).Text, "500")
	if r.watches() != before {
		t.Errorf("left %q", r.watches())
	}
}

func TestAWatchWithAMistypedIDIsNotCalledGone(t *testing.T) {
	t.Parallel()
	const entry = "- %s: x\n  url: WEB/page\n  changes: true\n"
	r := newRig(t, fmt.Sprintf(entry, "id"), map[string]string{"/page": "<p>Closed<p>7 views"})
	r.do(dispatcher.Run, "x")
	r.tells("x", "/page", "<p>Closed<p>8 views", "8 views")
	r.write(r.dir.Watches(), fmt.Sprintf(entry, "idd"))
	r.dispatcher.Refresh()
	tb := r.open("/watch/x")
	tb.sees("#content", "may be the entry on line 1")

	r.write(r.dir.Watches(), fmt.Sprintf(entry, "id"))
	tb.clickLine("8 views")
	tb.click("#confirm-ignore .primary")
	tb.sees("#toasts", "ignores that")
	r.tells("x", "/page", "<p>Closed<p>9 views")
}
