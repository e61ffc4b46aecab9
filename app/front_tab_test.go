package app

import (
	"net/http"
	"strings"
	"testing"

	"apollobar/internal/fake/browsertest"
	"apollobar/internal/system/home"
)

func TestWatchThisPageOpensTheFormWithTheAddressOrTheReason(t *testing.T) {
	next := opener(t)
	chrome := browsertest.Mac{ID: "com.google.Chrome", Name: "Google Chrome", Tab: "active tab", Address: "http://localhost/lamp?size=2"}
	chrome.Use(t)
	b := startBar(t, home.Dir(t.TempDir()))
	b.await("[Watch This Page]")
	refusing := chrome
	refusing.Error = -1743
	for mac, want := range map[browsertest.Mac]string{
		chrome:                                   `value="http://localhost/lamp?size=2"`,
		refusing:                                 "Automation &gt; Apollo Bar &gt; Google Chrome",
		{ID: "com.apple.Notes", Name: "<Notes>"}: "&lt;Notes&gt; was in front",
	} {
		mac.Use(t)
		b.click("Watch This Page")
		link := next()
		if page := fetch(t, http.MethodGet, link); !strings.Contains(page, want) || strings.Contains(link, "lamp") {
			t.Errorf("%s: want %s in\n%s", link, want, page)
		}
	}
}
