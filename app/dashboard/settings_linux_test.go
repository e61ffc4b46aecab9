package dashboard

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"apollobar/dispatcher"
	"apollobar/internal/fake/launchdtest"
	"apollobar/internal/fake/secrettest"
	"apollobar/internal/files/config"
	"apollobar/internal/mac/launchd"
)

// phone is an ntfy server that wants a token, and passes on each message that it takes.
func phone(t *testing.T, token string) (address string, received chan string) {
	received = make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var m struct{ Topic, Title, Message string }
		if json.NewDecoder(r.Body).Decode(&m) != nil || r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		received <- m.Topic + ": " + m.Title + ": " + m.Message
		_, _ = io.WriteString(w, `{"event":"message"}`)
	}))
	t.Cleanup(server.Close)
	return server.URL, received
}

func TestFromSettingsToADelivery(t *testing.T) {
	address, received := phone(t, "tk_SECRET")
	r := newRig(t, "- {id: tour, title: Tickets?, url: WEB/page, contains: open}\n", nil)
	before := r.config()
	tb := r.open("/")
	keychain := secrettest.Use(t) // after the browser has started, which would use it too
	tb.click("#settings")
	tb.click("#add-ntfy")

	tb.until(`/^https:\/\/ntfy.sh\/apollo-\w{24}$/.test(` + element("#url") + `?.value)`)
	tb.want(element("#url") + ".value.endsWith(" + element("#topic code") + ".innerText) && " + element("#topic svg path"))
	tb.fill("#url", address+"/not a topic") // from here on, the real service is out of the form
	tb.click("#test")
	tb.sees(".field:has(#url) .error", "Topic address is not")
	tb.fill("#url", address+"/mine")
	tb.sees("#topic code", "mine")
	tb.click("#test")
	tb.sees("#tested .error", "check “Access token”")
	tb.click("#entry summary")
	tb.fill("#token", "tk_SECRET")
	tb.click("#test")
	tb.sees("#tested", "Sent and verified. Look in the ntfy app")
	if wantText(t, <-received, "mine: Apollo Bar test"); r.config() != before || keychain.Count() > 0 {
		t.Fatalf("Send Test saved something: %s", r.config())
	}

	tb.click("#save")
	tb.sees("#saved", "Saved push.")
	tb.until(element(`#notify-push[aria-checked="true"]`))
	tb.click("#notify-log")
	tb.until(element(`#notify-log[aria-checked="false"]`))
	if wantText(t, r.config(), "notify: [push]\n", `token: "${secret:settings.token.`); strings.Contains(r.config(), "tk_") || keychain.Count() != 1 {
		t.Errorf("the token is not in the keychain alone: %s", r.config())
	}

	r.web.set("/page", "<p>Now open</p>")
	r.do(dispatcher.Run, "tour")
	r.eventually("the news arrives", func() bool { return len(received) > 0 })
	wantText(t, <-received, "mine: Tickets?", "Now open")
	r.eventually("the watch retires", func() bool { return r.detail("tour").Status == dispatcher.Retired })

	tb.click("#edit-push")
	tb.until(element("#token") + `?.value === "" && !document.documentElement.outerHTML.includes("SECRET")`)
	tb.click("#ask-remove")
	tb.click("#remove")
	tb.sees("#saved", "Removed push.")
	if tb.misses("#channel-push"); keychain.Count() > 0 {
		t.Error("the token outlived its channel")
	}
}

func TestWithNoKeychainSaveSaysSo(t *testing.T) {
	r := newRig(t, "", nil)
	o := r.post("/settings/add/webhook/save", r.entryForm("/settings/add/webhook", "url=WEB/in"))
	wantText(t, o.Text+r.config(), "Its secret is in config.yaml as plain text", `chat: {type: webhook, url: "WEB/in"}`)
}

// pretendMac puts stand-ins for a Mac's programs on PATH, and returns a new home folder.
func pretendMac(t *testing.T) string {
	userHome := t.TempDir()
	t.Setenv("HOME", userHome)
	t.Setenv("PATH", userHome+":"+os.Getenv("PATH"))
	for name, script := range map[string]string{"osascript": `for last; do :; done; echo "$last" > "$HOME/imessage"`, "open": "exit 1"} {
		if err := os.WriteFile(filepath.Join(userHome, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := launchdtest.Link(userHome); err != nil {
		t.Fatal(err)
	}
	return userHome
}

func TestOnlyWhatCanWorkIsOffered(t *testing.T) {
	r := newRig(t, "", nil)
	offered := func() string {
		return strings.Join(captured(`<a id="add-(\w+)"`, r.get("/settings").body), " ")
	}
	if got := offered(); got != "ntfy email pushover telegram webhook" || r.get("/settings/add/things").status != http.StatusNotFound {
		t.Errorf("Linux is offered %s", got)
	}
	userHome := pretendMac(t)
	if got := offered(); got != "imessage ntfy email pushover telegram webhook" {
		t.Errorf("a Mac is offered %s", got)
	}
	if err := os.MkdirAll(filepath.Join(userHome, "Applications", "Things3.app"), 0o700); err != nil {
		t.Fatal(err)
	}
	wantText(t, r.get("/settings").body, `id="add-things"`, `id="channel-things"`)
}

func TestWelcome(t *testing.T) {
	r := newRig(t, "", nil)
	r.write(r.dir.Config(), string(config.Starter()))
	tb := r.open("/welcome")
	userHome := pretendMac(t) // after the browser has started, which would leave files there
	tb.click("#test-native")
	tb.sees("#tested-native.error", "another channel")

	tb.click("#add-imessage")
	tb.fill("#to", "555 0123")
	tb.click("#test")
	tb.sees(".field:has(#to) .error", "Phone number or Apple ID has no country code")
	tb.fill("#to", "+1 555 555 0123")
	tb.click("#test")
	tb.sees("#tested", "Sent and ")
	wantText(t, r.file(filepath.Join(userHome, "imessage")), "the channel phone works")
	tb.click("#save")
	tb.sees("#step-phone.done", "Your news also goes to")
	tb.sees("#step-phone.done", "phone (iMessage)")

	self, _ := os.Executable()
	bar := filepath.Join(filepath.Dir(self), "apollo-bar") // which a login item looks for beside us
	if err := os.Symlink(self, bar); err != nil {
		t.Fatal(err)
	}
	defer os.Remove(bar)
	tb.click("#login")
	tb.until(element("#step-login.done"))
	if !launchd.StartsAtLogin() {
		t.Error("it does not start at login")
	}
	tb.click("#first-watch")
	tb.until(`location.pathname === "/add"`)
}
