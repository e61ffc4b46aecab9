package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"apollobar/internal/system/home"
)

func TestTheWelcomeOpensOnceAndOnlyForANewcomer(t *testing.T) {
	programs := t.TempDir()
	opened := filepath.Join(programs, "opened")
	for _, name := range []string{"open", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\nfor last; do :; done; echo \"$last\" >> '"+opened+"'\n"), 0o700))
	}
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	// launch ends with Settings…, so that it has something to wait for.
	launch := func(dir home.Dir, pages int) {
		t.Helper()
		must(t, os.WriteFile(opened, nil, 0o600))
		b := startBar(t, dir)
		b.Welcome()
		b.await("Settings…")
		b.click("Settings…")
		var got []byte
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if got, _ = os.ReadFile(opened); strings.Contains(string(got), "/settings?") && strings.Count(string(got), "\n") >= pages {
				break
			}
		}
		if strings.Count(string(got), "/settings?") != 1 || strings.Count(string(got), "/welcome?") != pages-1 {
			t.Errorf("opened %q, want %d pages", got, pages)
		}
		must(t, b.Stop())
	}
	newcomer, upgrader := home.Dir(t.TempDir()), home.Dir(t.TempDir())
	launch(newcomer, 2)
	launch(newcomer, 1)

	must(t, os.WriteFile(upgrader.Watches(), []byte("- {id: a, run: exit 1}\n"), 0o600))
	launch(upgrader, 1)
	must(t, os.WriteFile(upgrader.Watches(), []byte("[]\n"), 0o600))
	launch(upgrader, 1)
}
