package notifycenter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/system/home"
)

var tickets = Notification{Key: "k-1", Title: "Tickets on sale?", Body: "Yes", Link: "http://localhost/a?b&c"}

func TestPermissionDecidesWhatIsPosted(t *testing.T) {
	for name, test := range map[string]struct {
		current     settings
		check, post error
	}{
		"allowed":       {allowed, nil, nil},
		"banners only":  {settings{authorized, enabled, disabled}, nil, nil},
		"list only":     {settings{authorized, disabled, enabled}, ErrQuiet, nil},
		"provisional":   {settings{provisional, unsupported, enabled}, ErrQuiet, nil},
		"shown nowhere": {settings{authorized, disabled, disabled}, errHidden, errHidden},
		"denied":        {settings{denied, enabled, enabled}, errDenied, errDenied},
		"undecided":     {settings{}, errUndecided, errUndecided},
	} {
		t.Run(name, func(t *testing.T) {
			c, s := newMac(t).process(test.current)
			if err := c.check(t.Context()); !errors.Is(err, test.check) || s.called() != "load settings" {
				t.Errorf("check: %v, after %s", err, s.called())
			}
			if err := c.post(t.Context(), tickets); !errors.Is(err, test.post) {
				t.Errorf("post: %v", err)
			}
			if slices.Equal(s.posted, []Notification{tickets}) != (test.post == nil) || strings.Contains(s.called(), "ask") {
				t.Errorf("posted %v, after %s", s.posted, s.called())
			}
		})
	}
}

func TestPostedText(t *testing.T) {
	c, s := newMac(t).process(allowed)
	for given, want := range map[Notification]Notification{
		{Title: "caf\xe9", Body: "a\x00b"}: {Title: "caf\uFFFD", Body: "ab"},
		{Link: tickets.Link}:               {Body: tickets.Link, Link: tickets.Link},
		{Body: "a", Link: "file:///b"}:     {Body: "a\nfile:///b", Link: "file:///b"},
	} {
		must(t, c.post(t.Context(), given))
		if got := s.posted[len(s.posted)-1]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestRefusalNamesTheSwitch(t *testing.T) {
	c, s := newMac(t).process(allowed)
	s.refusal = errors.New("not allowed for this application")
	err := c.post(t.Context(), tickets)
	if !errors.Is(err, s.refusal) || errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), switchPlace) {
		t.Errorf("got %v", err)
	}
}

func TestSilenceIsUnconfirmedOnlyOncePosted(t *testing.T) {
	for call, want := range map[string]error{"settings": ErrUnavailable, "add": ErrUnconfirmed} {
		synctest.Test(t, func(t *testing.T) {
			c, s := newMac(t).process(allowed)
			s.silent = call
			if err := c.post(t.Context(), tickets); !errors.Is(err, want) || c.guard.crashed() {
				t.Errorf("no reply to %s: %v, crashed: %t", call, err, c.guard.crashed())
			}
		})
	}
}

func TestOutsideTheBundleTheBridgeIsLeftAlone(t *testing.T) {
	c, s := newMac(t).process(allowed)
	c.executable = filepath.Join(t.TempDir(), "apollo-bar")
	must(t, c.start(ignoreClick))
	c.launched()
	if err := c.post(t.Context(), tickets); !errors.Is(err, ErrUnavailable) || s.called() != "" {
		t.Errorf("got %v, after %q", err, s.called())
	}

	dir := home.Dir(filepath.Join(t.TempDir(), "home"))
	EnterBundle()
	must(t, Start(dir, ignoreClick))
	if Launched(t.Context(), dir) != nil {
		t.Error("a test binary follows the permission")
	}
	for _, err := range []error{Post(t.Context(), dir, tickets), Check(t.Context(), dir)} {
		if !errors.Is(err, ErrUnavailable) {
			t.Errorf("a test binary got %v", err)
		}
	}
}

func TestProcessThatMacOSDoesNotKnowGoesNoFurther(t *testing.T) {
	m := newMac(t)
	c, s := m.process(allowed)
	s.id, c.executable = "", filepath.Join(string(m), "link")
	must(t, os.Symlink(m.program(), c.executable))
	for _, err := range []error{c.start(ignoreClick), c.post(t.Context(), tickets)} {
		if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), m.program()) {
			t.Errorf("got %v", err)
		}
	}
	if s.called() != "load load" {
		t.Errorf("called %s", s.called())
	}
}

func TestTheAppAsksOnceLaunchedAndOnlyIfUndecided(t *testing.T) {
	for current, want := range map[settings]string{
		{}:                      "load setDelegate load refuseNap settings ask",
		{authorization: denied}: "load setDelegate load refuseNap settings",
		allowed:                 "load setDelegate load refuseNap settings",
	} {
		synctest.Test(t, func(t *testing.T) {
			c, s := newMac(t).process(current)
			began := time.Now()
			must(t, c.start(ignoreClick))
			synctest.Wait()
			if waited := time.Since(began); waited > 0 || s.called() != "load setDelegate" {
				t.Errorf("start took %v, and called %s", waited, s.called())
			}
			c.launched()
			// The prompt is still up, and a kill now must not look like a crash.
			if left, _ := os.ReadDir(string(c.guard.dir)); s.called() != want || len(left) > 0 {
				t.Errorf("called %s and left %v, want %s", s.called(), left, want)
			}
		})
	}
}

func TestClickOpensOnlyWebLinks(t *testing.T) {
	bin := t.TempDir()
	opened := filepath.Join(bin, "opened")
	for _, name := range []string{"open", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/bash\necho \"$#:$1$APOLLO_LAUNCH_AGENT\" >> '%s'\n", opened), 0o700))
	}
	t.Setenv("APOLLO_LAUNCH_AGENT", "not for the browser")
	t.Setenv("PATH", bin)

	// The bubble ends only when every goroutine that a click started has.
	synctest.Test(t, func(t *testing.T) {
		c, s := newMac(t).process(allowed)
		keys := make(chan string) // unbuffered: clicked must not hold up macOS's thread
		must(t, c.start(func(key string) { keys <- key }))
		for i, link := range []string{"", "file:///Applications", "-aCalculator", "things:///add", tickets.Link} {
			s.click(fmt.Sprint(i), link)
			if key := <-keys; key != fmt.Sprint(i) {
				t.Errorf("click %d reported %q", i, key)
			}
		}
		synctest.Wait()
	})
	if got, _ := os.ReadFile(opened); string(got) != "1:"+tickets.Link+"\n" {
		t.Errorf("opened %q", got)
	}
}
