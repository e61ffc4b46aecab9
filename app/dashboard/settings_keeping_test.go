package dashboard

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"apollobar/dispatcher"
	"apollobar/internal/fake/modeltest"
)

// posts are those that the web site has had at a path.
func (r *rig) posts(path string) (keys []string) {
	for _, request := range r.web.received() {
		if request.Method == http.MethodPost && request.URL.Path == path {
			keys = append(keys, request.Header.Get("X-Key")+request.Header.Get("Authorization"))
		}
	}
	return keys
}

// useConfig replaces config.yaml, and keeps the channel "log".
func (r *rig) useConfig(top, channels string) {
	r.write(r.dir.Config(), top+"channels:\n  log: {type: command, run: \"cat >> '"+r.dir.File("messages")+"'\"}\n"+channels)
	r.dispatcher.SettingsSaved()
}

// resolve makes the news of a watch that waits for "open" on /page.
func (r *rig) resolve(id string) {
	r.web.set("/page", "<p>Now open</p>")
	// Run Now may join the first check, which read the page as it was.
	r.eventually("there is news", func() bool {
		r.do(dispatcher.Run, id)
		return r.detail(id).News != nil
	})
}

const tour = "- {id: tour, title: Tickets?, url: WEB/page, contains: open}\n"

func TestMendingAChannelKeepsItsTokenAndComments(t *testing.T) {
	t.Parallel()
	const push = "  push:\n    type: ntfy\n    # on the phone\n    url: WEB/mine\n    token: tk_SECRET  # renew in May\n"
	r := newRig(t, tour, map[string]string{"/": "ok"})
	r.useConfig("notify: [push]\n", push+"    priorty: high\n    colour: red\n")
	tb := r.open("/settings")
	tb.click("#edit-push")
	tb.sees("main > .banner", "It takes out “colour”")
	tb.want(element("#url") + `.value.endsWith("/mine") && ` + element("#priority") + `.value === "high" && !document.documentElement.outerHTML.includes("SECRET")`)
	tb.click("#save")
	tb.sees("#saved", "Saved push.")
	if !strings.HasSuffix(r.config(), push+"    priority: high\n") {
		t.Errorf("the file is\n%s", r.config())
	}
	r.resolve("tour")
	r.eventually("the news goes with the token", func() bool { return slices.Equal(r.posts("/"), []string{"Bearer tk_SECRET"}) })
}

func TestChangingHeadersOrClearingAPriorityKeepsTheComments(t *testing.T) {
	t.Parallel()
	r := newRig(t, tour, map[string]string{"/in": "ok"})
	r.useConfig("notify: [hook]\n", `  hook:
    type: webhook
    url: WEB/in
    headers:  # for the gate
      # ask Ann
      X-Key: old  # yearly
  push:
    type: ntfy
    url: WEB/mine
    priority: high  # wakes me
`)
	tb := r.open("/settings/channel/hook")
	tb.fill("#headers", "X-Key: new")
	tb.click("#save")
	tb.click("#edit-push")
	tb.until(element("#priority"))
	tb.run(element("#priority") + `.value = ""`)
	tb.click("#save")
	tb.sees("#saved", "Saved push.")
	wantText(t, r.config(), "    headers:  # for the gate\n      # ask Ann\n      X-Key: \"new\"  # yearly\n", "WEB/mine\n    # wakes me\n")
	r.resolve("tour")
	r.eventually("the news goes with the new header", func() bool { return slices.Equal(r.posts("/in"), []string{"new"}) })
}

func TestReloadAndBackKeepWhatWasTypedButSecrets(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	tb := r.open("/settings/add/ntfy")
	tb.run(`sessionStorage.proposed = ` + element("#url") + `.value`)
	r.write(r.dir.Config(), r.config()+"# changed meanwhile\n")
	tb.do(chromedp.Reload())
	tb.want(element("#url") + `.value === sessionStorage.proposed`)

	tb.fill("#url", r.web.URL+"/mine")
	tb.click("#entry summary")
	tb.fill("#token", "tk_SECRET")
	tb.fill("#channel", "desk")
	tb.click("#notify")
	kept := func() {
		t.Helper()
		tb.sees("#topic code", "mine")
		tb.want(element("#url") + ".value === " + literal(r.web.URL+"/mine") + " && " + element("#channel") + `.value === "desk" && !` + element("#notify") + ".checked")
		tb.want(element("#token") + `.value === "" && !JSON.stringify(history.state).includes("SECRET")`)
	}
	tb.do(chromedp.Reload())
	kept()
	tb.click(".toolbar .back")
	tb.until(`location.pathname === "/"`)
	tb.run("history.back()")
	kept()
	tb.click("#save")
	tb.sees("#saved", "Saved desk.")
	wantText(t, r.config(), `desk: {type: ntfy, url: "WEB/mine"}`, "notify: [log]\n")
}

func TestAChannelMayBeNamedAsAPersonWould(t *testing.T) {
	t.Parallel()
	r := newRig(t, "- {id: tour, url: WEB/page, contains: open}\n", map[string]string{"/in": "ok"})
	tb := r.open("/settings")
	for typed, name := range map[string]string{"My iPhone": "my iphone", "Ann’s iPhone 15": "anns iphone 15"} {
		tb.click("#add-webhook")
		tb.fill("#url", r.web.URL+"/in")
		tb.fill("#channel", typed)
		tb.click("#save")
		tb.sees("#saved", "Saved "+name+".")
		tb.click(`[id="fallback-` + name + `"]`)
		tb.until(element(`[id="fallback-` + name + `"][aria-checked="true"]`))
	}
	r.resolve("tour")
	r.eventually("both are told", func() bool { return len(r.posts("/in")) == 2 })
}

func TestSettingsSaysWhatIsFailingOrMissing(t *testing.T) {
	t.Parallel()
	server := modeltest.Start(t, nil)
	r := newRig(t, "- {id: a, url: WEB/page, contains: open, notify: [hook]}\n- {id: b, url: WEB/page, ask: Is there a date?}\n", map[string]string{"/hook/SECRET-path": "401"})
	r.write(r.dir.Config(), r.config()+"model: {url: "+server.URL+", name: tiny}\n")
	tb := r.open("/settings")
	tb.misses("#channel-hook .error, #no-fallback")
	r.resolve("a")
	tb.sees("#channel-hook .error", "It is failing. The server answered 401 Unauthorized; check “Webhook address” and “Headers”.")
	tb.sees("#channel-hook .moving", "1 message waits")
	r.do(dispatcher.Run, "b")
	tb.sees("#model .error", "see that the server works, and that “Address” and “Model” are right")
	if w := r.detail("b"); strings.Contains(w.LastError, "config.yaml") {
		t.Errorf("the watch says: %s", w.LastError)
	}

	tb.click("#fallback-log")
	tb.sees("#no-fallback", "No channel is a fallback")
	tb.click("#edit-model")
	tb.click("#ask-remove")
	tb.sees(".removal", "1 watch asks it")
	tb.click("#remove")
	tb.sees("#model .error", "1 watch asks a question, which cannot be answered")
}

func TestTheExamsScoreNamesItsModelAndOutlastsASave(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	server := modeltest.Start(t, func(modeltest.Call) string { return "Perhaps." })
	tb := r.open("/settings/model")
	tb.sees(".field:has(#exam) .hint", "of the day’s calls")
	tb.fill("#url", server.URL)
	tb.fill("#name", "vague")
	tb.click("#exam")
	tb.sees("#marks", "vague at 127.0.0.1: 0 of")
	tb.sees("#marks .error", "no answer that can be used")
	tb.want(`!` + element("#marks") + `.innerText.includes("never said yes")`)
	tb.fill("#name", "shy")
	tb.want(element("#marks") + `.innerText === ""`)

	answer := make(chan struct{})
	server.Follow(func(modeltest.Call) string {
		select {
		case <-answer:
		case <-t.Context().Done():
		}
		return modeltest.No()
	})
	server.Calls()
	tb.click("#exam")
	r.eventually("the exam starts", func() bool { return len(server.Calls()) > 0 })
	tb.click("#save")
	tb.sees("#score", "The exam of shy at 127.0.0.1 is under way")
	close(answer)
	tb.sees("#score", "It never said yes wrongly")

	server.Calls()
	tb.click("#edit-model")
	tb.sees("#marks", "shy at 127.0.0.1: ")
	tb.click("#entry summary")
	tb.fill("#calls_per_day", "90")
	tb.click("#exam")
	tb.sees("#marks .error", "raise “Calls a day”")
	if calls := len(server.Calls()); calls > 0 {
		t.Errorf("%d calls were spent on an exam that could not end", calls)
	}
}
