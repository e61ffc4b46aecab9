package app

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/fake/browsertest"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
)

func TestMain(m *testing.M) {
	sender.Main()
	browsertest.Main()
	m.Run()
}

// bar is an agent with a person looking at its menu.
type bar struct {
	*Agent
	t     *testing.T
	menus chan Menu
	menu  Menu
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startBar(t *testing.T, dir home.Dir) *bar {
	agent, err := Start(t.Context(), dir, io.Discard)
	must(t, err)
	t.Cleanup(func() { must(t, agent.Stop()) })
	b := &bar{Agent: agent, t: t, menus: make(chan Menu, 100)}
	go agent.Menus(func(m Menu) { b.menus <- m })
	return b
}

// await gives up before the dispatcher's own look at the files could hide a missed save.
func (b *bar) await(text string) {
	b.t.Helper()
	for deadline := time.After(20 * time.Second); !strings.Contains(draw(b.menu.Items, ""), text); {
		select {
		case b.menu = <-b.menus:
		case <-deadline:
			b.t.Fatalf("the menu never showed %q:\n%s", text, draw(b.menu.Items, ""))
		}
	}
}

func (b *bar) click(labels ...string) {
	b.t.Helper()
	item := Item{Children: b.menu.Items}
	for _, label := range labels {
		i := slices.IndexFunc(item.Children, func(child Item) bool { return child.Label == label })
		if i < 0 {
			b.t.Fatalf("no %q in\n%s", label, draw(item.Children, ""))
		}
		item = item.Children[i]
	}
	b.Click(item.Click)
}

func TestTheMenuFollowsEveryKindOfSave(t *testing.T) {
	dir, dotfile := home.Dir(t.TempDir()), filepath.Join(t.TempDir(), "watches.yaml")
	entry := func(id string) []byte { return []byte("- {id: " + id + ", run: 'false'}\n") }
	replace := func(path, id string) {
		must(t, errors.Join(os.WriteFile(path+"~", entry(id), 0o600), os.Rename(path+"~", path)))
	}
	b := startBar(t, dir)
	b.await("Nothing is being watched yet")

	must(t, os.WriteFile(dir.Watches(), entry("in-place"), 0o600))
	b.await("in-place")
	replace(dir.Watches(), "by-rename")
	b.await("by-rename")

	replace(dotfile, "linked")
	must(t, errors.Join(os.Remove(dir.Watches()), os.Symlink(dotfile, dir.Watches())))
	b.await("linked")
	for _, id := range []string{"target-once", "target-twice"} {
		replace(dotfile, id)
		b.await(id)
	}

	must(t, os.WriteFile(dir.Config(), []byte("channels:\n  added: {type: command, run: cat}\n"), 0o600))
	b.await("[added]")
}

func TestClicksOpenThingsAndReportTrouble(t *testing.T) {
	dir, programs := home.Dir(t.TempDir()), t.TempDir()
	opened := filepath.Join(programs, "opened")
	for _, name := range []string{"open", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\nfor last; do :; done; echo \"$last\" >> '"+opened+"'\n"), 0o700))
	}
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	must(t, os.WriteFile(dir.Watches(), []byte("- {id: a, run: 'true', link: 'https://a.example/?x=1&y=2'}\n"), 0o600))
	must(t, os.WriteFile(dir.Config(), []byte("notify: good\nchannels:\n  good: {type: command, run: cat}\n  bad: {type: command, run: exit 4}\n"), 0o600))
	b := startBar(t, dir)
	b.await("a  (resolved)")

	b.click("a  (resolved)", "Open Link")
	b.await("0 watching\n")
	b.click("Send Test", "bad")
	b.await("Test on bad: Not sent. The command exited with 4")
	b.click("Send Test", "good")
	b.await("Test on good: Sent and accepted.")

	b.click("Edit Watches")
	b.await("0 watching\n--")
	b.click("Send Test", "good")
	b.await("Sent and accepted")
	b.click("Add Watch…")
	b.await("0 watching\n--")
	content, err := os.ReadFile(opened)
	must(t, err)
	if got := strings.Fields(string(content)); len(got) != 3 || got[0] != "https://a.example/?x=1&y=2" || got[1] != dir.Watches() || !strings.HasPrefix(got[2], "http://127.0.0.1:") {
		t.Errorf("opened: %q", got)
	}

	must(t, errors.Join(os.WriteFile(filepath.Join(programs, "open"), []byte("#!/bin/sh\nexit 1\n"), 0o700), os.WriteFile(filepath.Join(programs, "xdg-open"), []byte("#!/bin/sh\nexit 1\n"), 0o700)))
	b.click("Active Watches…")
	b.await("That did not work")
	b.click("Quit (stops watching)")
	<-b.Done()
}

func TestTheLogIsCapped(t *testing.T) {
	dir := home.Dir(t.TempDir())
	b := startBar(t, dir)
	for range 500 {
		b.log.Info(strings.Repeat("x", 10_000))
	}
	size := func() (total int64) {
		logs, _ := filepath.Glob(dir.File("*.log"))
		for _, log := range logs {
			if info, err := os.Stat(log); err == nil {
				total += info.Size()
			}
		}
		return total
	}
	for deadline := time.Now().Add(20 * time.Second); size() == 0 || size() > 2*logMegabytes<<20; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the logs hold %d bytes", size())
		}
	}
}

func TestASecondAgentIsTurnedAway(t *testing.T) {
	dir := home.Dir(t.TempDir())
	first := startBar(t, dir)
	if _, err := Start(t.Context(), dir, io.Discard); !errors.Is(err, ErrRunning) {
		t.Fatalf("got %v", err)
	}
	must(t, first.Stop())
	startBar(t, dir)
}

// The dispatcher's own tests live a year with stand-ins; this repeats the real checks and senders.
func TestRealWorkLeavesNoFileOrGoroutineBehind(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<p>Open</p>") }))
	defer site.Close()
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.Config(), []byte("notify: log\nchannels:\n  log: {type: command, run: cat}\n"), 0o600))
	must(t, os.WriteFile(dir.Watches(), []byte("- {id: a, run: 'true'}\n- {id: b, url: '"+site.URL+"', contains: Open}\n"), 0o600))
	b := startBar(t, dir)
	heldAfter := func(rounds int) int {
		for range rounds {
			for _, req := range []dispatcher.Request{{Action: dispatcher.Revive, ID: "a"}, {Action: dispatcher.Revive, ID: "b"}, {Action: dispatcher.TickAll}} {
				_, err := b.dispatcher.Do(t.Context(), req)
				must(t, err)
			}
		}
		open, _ := filepath.Glob("/dev/fd/*") // on macOS, ReadDir fails once a kqueue is open
		if len(open) == 0 {
			t.Fatal("cannot count the open files")
		}
		return len(open) + runtime.NumGoroutine()
	}
	const rounds = 30
	if before, after := heldAfter(3), heldAfter(rounds); after-before > rounds/3 {
		t.Errorf("open files and goroutines went from %d to %d", before, after)
	}
	if detail, err := b.dispatcher.Detail("b"); err != nil || len(detail.Markers) < 10 {
		t.Errorf("too little was delivered: %+v, %v", detail.Markers, err)
	}
}
