package render

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/http/httpproxy"
)

func install(t *testing.T, parts ...string) string {
	path := filepath.Join(parts...)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFind(t *testing.T) {
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", bin)
	folders := []string{filepath.Join(home, "Applications")}
	expect := func(configured, want string) {
		t.Helper()
		if got, err := findIn(folders, configured); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", configured, got, err, want)
		}
	}
	if _, err := findIn(folders, ""); err == nil || !strings.Contains(err.Error(), "none is installed") {
		t.Errorf("got %v", err)
	}
	brave := install(t, folders[0], "Brave Browser.app/Contents/MacOS/Brave Browser")
	expect("", brave)
	chromium := install(t, bin, "chromium")
	expect("", chromium)
	expect("chromium", chromium)
	for _, configured := range []string{"", "chrome-headless-shell"} {
		if got, err := findWindowed(nil, configured); got != chromium {
			t.Errorf("for a window with %q configured, got %s, %v", configured, got, err)
		}
	}
	for _, configured := range []string{brave, "Brave Browser", "Brave Browser.app", "~/Applications/Brave Browser.app/"} {
		expect(configured, brave)
	}
	expect("firefox", "")
	expect(home, "")

	expect("", install(t, folders[0], "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"))
	older := install(t, home, ".cache/puppeteer/chrome-headless-shell/mac_arm-131.0.6778.204/chrome-headless-shell-mac-arm64/chrome-headless-shell")
	if err := os.Chtimes(filepath.Dir(older), time.Time{}, time.Unix(0, 0)); err != nil {
		t.Fatal(err)
	}
	expect("", older)
	expect("", install(t, home, "Library/Caches/ms-playwright/chromium_headless_shell-1228/chrome-headless-shell-mac-arm64/chrome-headless-shell"))
	expect("", install(t, bin, "chrome-headless-shell"))
	expect("chromium", chromium)
}

func TestTheSandboxIsOffOnlyForRoot(t *testing.T) {
	for _, isRoot := range []bool{false, true} {
		if slices.Contains(profileFlags("profile", isRoot), "--no-sandbox") != isRoot {
			t.Errorf("wrong when root is %v", isRoot)
		}
	}
}

func TestProxyFlags(t *testing.T) {
	got := proxyFlags(&httpproxy.Config{HTTPProxy: "me:pw@proxy:3128", HTTPSProxy: "socks5h://proxy:1080", NoProxy: "a.example, .b.example,10.0.0.0/8"})
	want := []string{"--proxy-server=http=http://proxy:3128;https=socks5://proxy:1080", "--proxy-bypass-list=a.example;.a.example;.b.example;10.0.0.0/8"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := proxyFlags(&httpproxy.Config{NoProxy: "a.example"}); got != nil {
		t.Errorf("got %q with no proxy", got)
	}
}
