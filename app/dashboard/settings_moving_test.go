package dashboard

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

// told are the titles of the news that the channel "log" has had.
func (r *rig) told() (titles []string) {
	for _, m := range r.messages() {
		if m.Kind == notifiers.Resolved {
			titles = append(titles, m.Title)
		}
	}
	return titles
}

// withNewsStuck has the news of "tour" waiting for the only default, a webhook that refuses it.
func withNewsStuck(t *testing.T, moreWatches string) *rig {
	r := newRig(t, tour+moreWatches, map[string]string{"/in": "500"})
	r.useConfig("notify: [hook]\nfallback: []\n", "  hook: {type: webhook, url: WEB/in}  # at work\n")
	r.resolve("tour")
	if w := r.detail("tour"); len(w.Pending) != 1 || w.Pending[0].Error == "" {
		t.Fatalf("the news is not stuck: %+v", w.Pending)
	}
	return r
}

func (r *rig) wantToldOnce() {
	r.t.Helper()
	r.eventually("the watch retires", func() bool { return r.detail("tour").Status == dispatcher.Retired })
	if got := strings.Join(r.told(), ", "); got != "Tickets?" {
		r.t.Errorf("told %q", got)
	}
}

func TestWaitingNewsCanBeSentThroughAnotherChannel(t *testing.T) {
	t.Parallel()
	r := withNewsStuck(t, "")
	before := r.config()
	tb := r.open("/settings")
	tb.click(`#channel-hook [data-channel="log"]`)
	r.wantToldOnce()
	if tb.misses("#channel-hook .moving"); r.config() != before {
		t.Errorf("the file is %s", r.config())
	}
}

func TestNewsForAChannelThatWasDeletedByHandCanBeSentToo(t *testing.T) {
	t.Parallel()
	r := withNewsStuck(t, "")
	r.useConfig("notify: [log]\n", "")
	r.open("/settings").click(`#channel-hook [data-channel="log"]`)
	r.wantToldOnce()
}

func TestABrokenDefaultIsReplacedWithItsNewsAndWatches(t *testing.T) {
	t.Parallel()
	r := withNewsStuck(t, "- {id: boots, run: exit 1, notify: [Hook, log]}  # mine\n")
	tb := r.open("/settings/channel/hook")
	tb.click("#ask-remove")
	tb.sees(".removal", "1 watch has chosen it, and 1 message waits for it.")
	tb.run(element("#heir-to") + `.value = "log"`)
	tb.click("#remove")
	tb.sees("#saved", "Removed hook. Its news now goes to log.")
	r.wantToldOnce()
	wantText(t, r.config()+r.watches(), "notify: [log]\nfallback: []\n", `run: exit 1, notify: ["log"]}  # mine`)
	if faults := r.dispatcher.Snapshot().Faults; len(faults) > 0 {
		t.Errorf("faults: %+v", faults)
	}
}

func TestDefaultsWatchesAndWaitingNewsFollowARename(t *testing.T) {
	t.Parallel()
	r := withNewsStuck(t, "- id: boots\n  run: exit 1\n  notify: [Hook]  # mine\n")
	tb := r.open("/settings/channel/hook")
	tb.fill("#channel", "log")
	tb.click("#save")
	tb.sees(".field:has(#channel) .error", "already a channel named log")
	tb.fill("#channel", "Work Chat")
	tb.fill("#url", r.web.URL+"/mended")
	r.web.set("/mended", "ok")
	tb.click("#save")
	tb.sees("#saved", "Saved work chat.")
	tb.misses("#channel-hook")
	wantText(t, r.config(), `notify: ["work chat"]`, `"work chat": {type: webhook, url: "WEB/mended"}  # at work`)
	if got := r.detail("boots").Channels; len(got) != 1 || got[0] != "work chat" || !strings.Contains(r.watches(), "  # mine\n") {
		t.Errorf("boots tells %q, and is\n%s", got, r.watches())
	}
	r.eventually("the watch retires", func() bool { return r.detail("tour").Status == dispatcher.Retired })
	if got := len(r.posts("/mended")); got != 1 || len(r.messages()) > 0 || len(r.dispatcher.Snapshot().Faults) > 0 {
		t.Errorf("told %d times, with the messages %+v and the faults %+v", got, r.messages(), r.dispatcher.Snapshot().Faults)
	}
}

func TestACommandIsRenamedAndNothingMore(t *testing.T) {
	r := newRig(t, "", nil)
	want := strings.ReplaceAll(r.config(), "log", "diary")
	if o := r.post("/settings/channel/log/save", r.entryForm("/settings/channel/log", "channel=diary", "run=evil")); o.Failed || r.config() != want {
		t.Errorf("got %+v, and the file is\n%s", o, r.config())
	}
}

func TestARenameLeavesNoWatchBehindInSilence(t *testing.T) {
	r := newRig(t, "- {id: typo, run: exit 1, notify: [hook], every: often}\n", nil)
	wantText(t, r.post("/settings/channel/hook/save", r.entryForm("/settings/channel/hook", "channel=chat")).Text, "still names hook: typo.")

	before := r.config()
	if err := errors.Join(os.Remove(r.dir.Watches()), os.Mkdir(r.dir.Watches(), 0o700)); err != nil {
		t.Fatal(err)
	}
	r.dispatcher.Refresh()
	if o := r.post("/settings/channel/chat/save", r.entryForm("/settings/channel/chat", "channel=talk")); !o.Failed || r.config() != before {
		t.Errorf("got %+v, and the file is\n%s", o, r.config())
	}
}

func TestAMessageOfNoWatchCountsAsWaiting(t *testing.T) {
	r := newRig(t, "", nil)
	if _, err := r.dispatcher.Do(t.Context(), dispatcher.Request{
		Action: dispatcher.Tell, Channel: "dead", News: &dispatcher.News{Kind: notifiers.Resolved, Title: "make"},
	}); err != nil {
		t.Fatal(err)
	}
	wantText(t, r.get("/settings").body, "1 message waits for it")
	wantText(t, r.post("/settings/channel/dead/remove", nil).Text, "waiting for this channel")
	wantText(t, r.post("/settings/channel/dead/move", url.Values{"channel": {"log"}}).Text, "Moved 1 message to log.")
	r.eventually("it is told", func() bool { return len(r.told()) == 1 })
}
