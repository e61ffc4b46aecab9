package notifycenter

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// TestMain doubles as a process of the app that comes to a bad end.
func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	if len(os.Args) == 4 && os.Args[1] == "die" {
		dieAt(mac(os.Args[2]), os.Args[3])
		return
	}
	m.Run()
}

func dieAt(m mac, step string) {
	die := func() {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		time.Sleep(time.Minute)
	}
	c, s := m.process(allowed)
	s.during = func(call string) {
		if call == step {
			die()
		}
	}
	switch step {
	case "symlink":
		c.executable = filepath.Join(string(m), "link")
		c.enterBundle()
	case "add":
		_ = c.post(context.Background(), tickets)
	case "after a post":
		_ = c.post(context.Background(), tickets)
		die()
	default:
		s.current = settings{}
		_ = c.start(ignoreClick)
		c.launched()
		s.click("k-1", "")
		time.Sleep(time.Minute)
	}
}

func (m mac) run(t *testing.T, step string) (string, error) {
	self, err := os.Executable()
	must(t, err)
	out, err := exec.Command(self, "die", string(m), step).CombinedOutput()
	return string(out), err
}

func (m mac) kill(t *testing.T, step string) {
	t.Helper()
	if out, err := m.run(t, step); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the process ended with %v: %s", err, out)
	}
}

// expectBridge starts the app and a sender, and checks whether they use the bridge.
func (m mac) expectBridge(t *testing.T, used bool) {
	t.Helper()
	agent, agentBridge := m.process(allowed)
	sender, senderBridge := m.process(allowed)
	for _, err := range []error{agent.start(ignoreClick), sender.post(t.Context(), tickets)} {
		if used {
			must(t, err)
		} else if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "delete "+agent.guard.record()) {
			t.Errorf("got %v, want the crash and its cure", err)
		}
	}
	agent.launched()
	if calls := agentBridge.called() + senderBridge.called(); (calls != "") != used {
		t.Errorf("the bridge got %q", calls)
	}
}

func TestDeathInTheBridgeTurnsItOff(t *testing.T) {
	for _, step := range []string{"load", "setDelegate", "refuseNap", "settings", "ask", "click", "add"} {
		t.Run(step, func(t *testing.T) {
			m := newMac(t)
			m.kill(t, step)
			m.expectBridge(t, false)
			m.expectBridge(t, false)
		})
	}
}

func TestDeathElsewhereIsNoCrash(t *testing.T) {
	m := newMac(t)
	m.kill(t, "after a post")
	m.expectBridge(t, true)
}

func TestPanicInTheBridgeIsSurvivedAndRemembered(t *testing.T) {
	for _, step := range []string{"load", "setDelegate", "settings", "click", "add"} {
		synctest.Test(t, func(t *testing.T) {
			m := newMac(t)
			c, s := m.process(allowed)
			s.during = func(call string) {
				if call == step {
					panic("purego: " + step)
				}
			}
			startErr := c.start(ignoreClick)
			if (startErr != nil) != (step == "load" || step == "setDelegate") {
				t.Errorf("%s: start returned %v", step, startErr)
			}
			c.launched()
			if startErr == nil {
				s.click("k-1", "")
			}
			want := ErrUnavailable
			if step == "add" {
				want = ErrUnconfirmed
			}
			if err := c.post(t.Context(), tickets); !errors.Is(err, want) {
				t.Errorf("%s: post returned %v", step, err)
			}
			if _, err := os.Stat(c.guard.record()); err != nil {
				t.Errorf("%s: %v", step, err)
			}
		})
	}
}

func TestSecondChance(t *testing.T) {
	for name, test := range map[string]struct {
		crash, program time.Duration
		used           bool
	}{
		"within the day":          {23 * time.Hour, 99 * time.Hour, false},
		"after a day":             {25 * time.Hour, 99 * time.Hour, true},
		"after an update":         {time.Hour, time.Minute, true},
		"program from the future": {time.Hour, -time.Hour, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			m.kill(t, "add")
			sender, _ := m.process(allowed)
			sender.guard.crashed()
			setAge(t, sender.guard.record(), test.crash)
			setAge(t, m.program(), test.program)
			if err := sender.post(t.Context(), tickets); !errors.Is(err, ErrUnavailable) {
				t.Errorf("a sender risked its message before any start: %v", err)
			}
			m.expectBridge(t, test.used)
		})
	}
}

func TestSendersSideBySideAreNoCrash(t *testing.T) {
	m := newMac(t)
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			for range 40 {
				c, _ := m.process(allowed)
				if err := c.post(t.Context(), tickets); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	senders.Wait()
}

func TestBridgeIsNotUsedUnguarded(t *testing.T) {
	c, s := newMac(t).process(allowed)
	must(t, os.WriteFile(string(c.guard.dir), nil, 0o600))
	for _, err := range []error{c.start(ignoreClick), c.post(t.Context(), tickets)} {
		if !errors.Is(err, ErrUnavailable) || s.called() != "" {
			t.Errorf("got %v, after %q", err, s.called())
		}
	}
}

func TestEnterBundleFollowsTheLink(t *testing.T) {
	m := newMac(t)
	must(t, os.WriteFile(m.program(), []byte("#!/bin/bash\necho \"$0 $1 $3\"\n"), 0o700))
	must(t, os.Symlink(m.program(), filepath.Join(string(m), "link")))
	if out, err := m.run(t, "symlink"); err != nil || out != m.program()+" die symlink\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
