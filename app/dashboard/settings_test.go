package dashboard

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/dispatcher"
	"apollobar/internal/document/markup"
	"apollobar/internal/fake/modeltest"
	"apollobar/internal/model"
)

func (r *rig) config() string { return r.file(r.dir.Config()) }

// entryForm is what a page of Settings would post, with changes.
func (r *rig) entryForm(path string, changes ...string) url.Values {
	r.t.Helper()
	root, err := html.Parse(strings.NewReader(r.get(path).body))
	if err != nil {
		r.t.Fatal(err)
	}
	form := url.Values{}
	for _, n := range cascadia.QueryAll(root, cascadia.MustCompile("input[name]:not([type=checkbox]), input[checked], option[selected]")) {
		form.Add(markup.Attr(n, "name")+markup.Attr(n.Parent, "name"), markup.Attr(n, "value"))
	}
	return r.changed(form, changes...)
}

func TestSettingsWritesNoCommandBrowserOrReference(t *testing.T) {
	r := newRig(t, "", nil)
	before, ran := r.config(), r.dir.File("ran")
	evil := []string{"run=touch " + ran, "type=command", "browser=/bin/sh"}
	for path, changes := range map[string][]string{
		"/settings/add/command":    {"channel=new"},
		"/settings/add/native":     {"channel=new"},
		"/settings/add/ntfy":       {"channel=log", "url=WEB/t"},
		"/settings/add/webhook":    {"url=WEB/${env:HOME}"},
		"/settings/channel/log":    nil,
		"/settings/channel/native": nil,
		"/settings/model":          nil,
	} {
		for _, action := range []string{"/test", "/save"} {
			if o := r.post(path+action, r.entryForm(path, append(changes, evil...)...)); !o.Failed {
				t.Errorf("%s gave %+v", path+action, o)
			}
		}
	}
	if o := r.post("/settings/channel/log/browser/on", nil); o.status != http.StatusNotFound {
		t.Errorf("browser as a role gave %+v", o)
	}
	if _, err := os.Stat(ran); err == nil || r.config() != before || len(r.web.received()) > 0 {
		t.Fatalf("a refused form had an effect: %s", r.config())
	}

	if o := r.post("/settings/model/save", r.entryForm("/settings/model", append(evil, "url=WEB/v1", "name=m, run: sh")...)); o.Failed {
		t.Fatal(o)
	}
	if want := before + `model: {url: "WEB/v1", name: "m, run: sh"}` + "\n"; r.config() != want {
		t.Errorf("saved %s", r.config())
	}
}

func TestSettingsShowsNoSecret(t *testing.T) {
	r := newRig(t, "", nil)
	r.write(r.dir.Config(), r.config()+`  push: {type: ntfy, url: "http://me:SECRET-pw@127.0.0.1:1/topic?auth=SECRET-q", token: SECRET-tk}
  mail: {type: email, to: a@example.com, server: "127.0.0.1:1", password: SECRET-mail}
  ring: {type: pushover, token: SECRET-a, user: SECRET-u, url: WEB}
  loud: {type: command, run: "echo SECRET-run"}
  bad: {type: ntfy, tokn: SECRET-typo}
model: {url: "http://me:SECRET-pw@127.0.0.1:1/v1", name: m, key: SECRET-key}
`)
	for _, path := range []string{"", "/model", "/channel/hook", "/channel/push", "/channel/mail", "/channel/ring", "/channel/loud", "/channel/bad"} {
		if a := r.get("/settings" + path); a.status != http.StatusOK || strings.Contains(a.body, "SECRET") {
			t.Errorf("/settings%s answered %d %s", path, a.status, a.body)
		}
	}
	wantText(t, r.get("/settings/channel/push").body, "<code>topic</code>", "Saved, and not shown")
	wantText(t, r.get("/settings").body, "Its secret is in config.yaml as plain text.", `did you mean &#34;token&#34;`)
}

func TestASavedTokenIsNotTestedOnAnotherHost(t *testing.T) {
	r, elsewhere := newRig(t, "", map[string]string{"/": "ok"}), newWeb(t, map[string]string{"/": "ok"})
	r.write(r.dir.Config(), `channels: {push: {type: ntfy, url: "WEB/topic", token: SECRET-tk}}`)
	const path = "/settings/channel/push"
	if o := r.post(path+"/test", r.entryForm(path, "url=WEB/other")); o.Failed || r.web.received()[0].Header.Get("Authorization") != "Bearer SECRET-tk" {
		t.Errorf("on its own host: %+v", o)
	}
	moved := r.entryForm(path, "url="+elsewhere.URL+"/topic")
	for _, action := range []string{"/test", "/save"} {
		wantText(t, r.post(path+action, moved).Text, "the saved “Access token” is left out")
	}
	if got := elsewhere.received(); len(got) != 1 || got[0].Header.Get("Authorization") != "" || strings.Contains(r.config(), "SECRET") {
		t.Errorf("the other host got %v, and the file is %s", got, r.config())
	}
}

func TestSettingsIsSafeToPressTwice(t *testing.T) {
	r := newRig(t, "", nil)
	before := r.config()
	twice := func(path string, form url.Values) string {
		t.Helper()
		first := r.post(path, form)
		once := r.config()
		if second := r.post(path, form); first.Failed || second != first || r.config() != once {
			t.Fatalf("%s gave %+v and then %+v", path, first, second)
		}
		return once
	}
	wantText(t, twice("/settings/add/ntfy/save", r.entryForm("/settings/add/ntfy", "url=WEB/a")), "notify: [log, push]", `push: {type: ntfy, url: "WEB/a"}`)
	stale := r.entryForm("/settings/channel/push", "priority=low")
	wantText(t, twice("/settings/channel/push/save", r.entryForm("/settings/channel/push", "url=WEB/b")), `url: "WEB/b"}`)
	if o := r.post("/settings/channel/push/save", stale); o.status != http.StatusConflict || strings.Contains(r.config(), "low") {
		t.Errorf("a stale form gave %+v", o)
	}
	wantText(t, twice("/settings/channel/push/fallback/on", nil), "fallback: [log, push]")
	if got := twice("/settings/channel/push/remove", nil); got != before {
		t.Errorf("after Remove the file is %s", got)
	}
}

func TestAChannelInUseIsNotRemoved(t *testing.T) {
	r := newRig(t, "- {id: a, title: Boots, run: exit 1, notify: [Hook]}\n- {id: b, run: 'true', notify: [dead]}\n", nil)
	r.do(dispatcher.Run, "b")
	before := r.config()
	wantText(t, r.post("/settings/channel/hook/remove", nil).Text, "chosen in 1 watch", "Boots")
	wantText(t, r.post("/settings/channel/dead/remove", nil).Text, "waiting for this channel")
	wantText(t, r.post("/settings/channel/log/notify/off", nil).Text, "Nobody would be told")
	if r.config() != before {
		t.Errorf("the file is %s", r.config())
	}
	wantText(t, r.post("/settings/channel/log/remove", nil).Text, "Removed log. News now comes as a notification")
}

func TestModelIsTestedExaminedAndSaved(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	server := modeltest.Start(t, func(modeltest.Call) string { return modeltest.No() })
	tb := r.open("/settings")
	tb.click("#edit-model")
	tb.fill("#url", server.URL)
	tb.click("#test")
	tb.sees(".field:has(#name) .error", "Model is missing")
	tb.fill("#name", "tiny")
	tb.click("#test")
	tb.sees("#tested .error", "missed the answer")
	tb.click("#exam")
	tb.sees("#marks", "It never said yes wrongly")
	tb.sees("#marks", "which you would not have been told")
	cases := model.Cases()
	trap := cases[slices.IndexFunc(cases, func(c model.Case) bool { return !c.Yes })]
	server.Follow(modeltest.Finds(strings.TrimSpace(trap.Text)))
	tb.click("#exam")
	tb.sees("#marks .error", "false yes")
	tb.sees("#marks li", trap.Question)
	if strings.Contains(r.config(), "model") {
		t.Fatalf("saved before Save: %s", r.config())
	}
	tb.click("#save")
	tb.sees("#saved", "Saved the model.")
	tb.sees("#model", "tiny at 127.0.0.1")
}

func TestTheModelsTroubleNamesNoFileOrCommand(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page/chat/completions": "<p>Hello"})
	server := modeltest.Start(t, func(modeltest.Call) string { return modeltest.No() })
	for address, want := range map[string]string{
		"": "Address is missing", "WEB/missing": "check “Address”, which", "WEB/page": "check “Address”, which", server.URL: "Take Exam",
	} {
		o := r.post("/settings/model/test", r.entryForm("/settings/model", "url="+address, "name=tiny"))
		if wantText(t, o.Text, want); strings.Contains(o.Text, "config.yaml") || strings.Contains(o.Text, "apollo-watch") {
			t.Errorf("%q gave %s", address, o.Text)
		}
	}
}

func TestAChannelThatIsOnlyNamedIsShownAndCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	r.write(r.dir.Config(), "notify: [native, ghost]\nfallback: [ghost]\n")
	tb := r.open("/settings")
	tb.want(`document.querySelectorAll("#channel-ghost").length === 1`)
	tb.sees("#channel-ghost .error", "no such channel")
	tb.click("#notify-ghost")
	r.eventually("it is no default", func() bool { return strings.HasPrefix(r.config(), "notify: [native]\n") })
}
