package fronttab

import (
	"strings"
	"testing"

	"apollobar/internal/fake/browsertest"
	"apollobar/internal/problem"
)

func TestMain(m *testing.M) {
	browsertest.Main()
	m.Run()
}

const page = `http://localhost/lamp?q="x" & (do shell script "y")&é=$(z)#-e`

func TestEachBrowserIsAskedInItsOwnWords(t *testing.T) {
	for id, tab := range map[string]string{
		"com.apple.Safari": "current tab", "com.google.Chrome": "active tab", "com.brave.Browser": "active tab",
		"com.microsoft.edgemac": "active tab", "com.vivaldi.Vivaldi": "active tab", "company.thebrowser.Browser": "active tab",
	} {
		browsertest.Mac{ID: id, Name: `A "browser"`, Tab: tab, Address: page}.Use(t)
		if got, err := Address(t.Context()); got != page || err != nil {
			t.Errorf("%s: got %q, %v", id, got, err)
		}
	}
}

func TestWhyThereIsNoAddress(t *testing.T) {
	safariWith := func(m browsertest.Mac) browsertest.Mac {
		m.ID, m.Name, m.Tab = "com.apple.Safari", "Safari", "current tab"
		return m
	}
	for mac, want := range map[browsertest.Mac]string{
		{ID: "com.apple.finder", Name: "Finder"}:              "Finder was in front",
		{ID: "com.google.Chrome.app.abc", Name: "Mail"}:       "Mail was in front",
		{ID: `com.apple.Safari" to quit`, Name: "\x1b[2JOdd"}: "Odd was in front",
		{}: "another app was in front",
		{ID: "org.mozilla.firefox", Name: "Firefox"}:                  "Firefox does not tell",
		safariWith(browsertest.Mac{NoWindow: true}):                   "Safari has no window",
		safariWith(browsertest.Mac{Quits: true}):                      "Safari has no window",
		safariWith(browsertest.Mac{Error: -1728}):                     "Safari has no window",
		safariWith(browsertest.Mac{Error: -1743}):                     "macOS does not let Apollo Bar ask Safari for its page; turn on",
		safariWith(browsertest.Mac{Error: -1712}):                     "Safari did not answer; if macOS is asking",
		safariWith(browsertest.Mac{Error: -609, Address: page}):       "Safari did not say which page it shows (error -609)",
		safariWith(browsertest.Mac{Address: "missing value"}):         "the front tab of Safari is not a web page",
		safariWith(browsertest.Mac{Address: "favorites://"}):          "the front tab of Safari is not a web page",
		safariWith(browsertest.Mac{Address: "file:///tmp/lamp.html"}): "the front tab of Safari is not a web page",
		safariWith(browsertest.Mac{Address: "javascript:alert(1)"}):   "the front tab of Safari is not a web page",
	} {
		mac.Use(t)
		got, err := Address(t.Context())
		if got != "" || err == nil || !strings.HasPrefix(err.Error(), want) || problem.From(err).Cure == "" || strings.Contains(err.Error(), "lamp") {
			t.Errorf("%+v: got %q, %v", mac, got, err)
		}
	}
}
