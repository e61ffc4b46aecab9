package app

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"apollobar/assets"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// opener stands in for the desktop. Each call of next waits for one more thing to be opened.
func opener(t *testing.T) (next func() string) {
	programs := t.TempDir()
	opened := filepath.Join(programs, "opened")
	for _, name := range []string{"open", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\nfor last; do :; done; echo \"$last\" >> '"+opened+"'\n"), 0o700))
	}
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	seen := 0
	return func() string {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			content, _ := os.ReadFile(opened)
			if lines := strings.Split(string(content), "\n"); len(lines) > seen+1 {
				seen++
				return lines[seen-1]
			}
		}
		t.Fatal("nothing was opened")
		return ""
	}
}

func fetch(t *testing.T, method, address string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	must(t, err)
	req.Header.Set("Origin", "http://"+req.Host)
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		t.Fatalf("%s, %v: %s", resp.Status, err, body)
	}
	return string(body)
}

func TestNotificationsThatAreOffAreAFaultOnlyWhileNeeded(t *testing.T) {
	dir, opened := home.Dir(t.TempDir()), opener(t)
	const byLog = "- {id: a, run: 'false'}\n"
	must(t, os.WriteFile(dir.Config(), []byte("notify: log\nfallback: log\nchannels:\n  log: {type: command, run: cat}\n"), 0o600))
	must(t, os.WriteFile(dir.Watches(), []byte(byLog), 0o600))
	b := startBar(t, dir)
	b.await("1 watching")
	if needsNotifications(b.dispatcher.Snapshot()) {
		t.Error("a watch that uses another channel needs notifications")
	}

	var allowed atomic.Bool
	go b.followPermission(func() error {
		if allowed.Load() {
			return nil
		}
		return problem.New(notifycenter.ClassOff, "notifications are turned off").WithCure("turn them on")
	})
	must(t, os.WriteFile(dir.Watches(), []byte(byLog+"- {id: b, run: 'false', notify: native}\n"), 0o600))
	b.await("[Open Notification Settings]")
	if b.menu.Icon != assets.Alert {
		t.Errorf("the icon is %v", b.menu.Icon)
	}
	b.click("Fault: notifications are turned off", "Open Notification Settings")
	const pane = "x-apple.systempreferences:com.apple.Notifications-Settings.extension?id=com.apollo.bar"
	if got := opened(); got != pane {
		t.Errorf("the menu opened %s", got)
	}

	address, err := b.dashboard.Address()
	must(t, err)
	if page := fetch(t, http.MethodGet, address); !strings.Contains(page, `data-post="/notification-settings?`) {
		t.Errorf("the dashboard has no button:\n%s", page)
	}
	fetch(t, http.MethodPost, strings.Replace(address, "/?", "/notification-settings?", 1))
	if got := opened(); got != pane {
		t.Errorf("the dashboard opened %s", got)
	}

	allowed.Store(true)
	b.await("2 watching\n")
}

func TestAFailingWatchLeadsToWhereItIsMended(t *testing.T) {
	dir, opened := home.Dir(t.TempDir()), opener(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }))
	defer site.Close()
	must(t, errors.Join(
		os.WriteFile(dir.Config(), []byte("notify: log\nchannels:\n  log: {type: command, run: cat}\n"), 0o600),
		os.WriteFile(dir.Watches(), []byte("- {id: job, run: 'exit 3'}\n- {id: shop, url: '"+site.URL+"', contains: Open}\n"), 0o600)))
	b := startBar(t, dir)
	b.await("2 need attention")

	b.click("job  (failing)", "Edit…")
	if got := opened(); got != dir.Watches() {
		t.Errorf("a command is edited in %s", got)
	}
	for label, want := range map[string]string{"Edit…": "/watch/shop/edit?", "Details…": "/watch/shop?"} {
		b.click("shop  (failing)", label)
		if got := opened(); !strings.Contains(got, want) || !strings.Contains(fetch(t, http.MethodGet, got), "500") {
			t.Errorf("%s opened %s, or its page lacks the error", label, got)
		}
	}
}
