package dashboard

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/fake/membertest"
	"apollobar/internal/fake/secrettest"
)

// useKeychainBesideTabs first starts the browser that all tests share, which would die with the keychain's bus.
func useKeychainBesideTabs(t *testing.T) {
	if browserPath() != "" {
		_, _ = browser() // open reports a failure
	}
	secrettest.Use(t)
}

func TestSignInFromAWatchThatMeetsASignInPage(t *testing.T) {
	useKeychainBesideTabs(t)
	browser, site := membertest.Browser(t), membertest.Start(t)
	r := newRig(t, "- id: order\n  url: "+site.URL+"/orders\n  lacks: waiting\n- {id: shop, url: WEB/page, contains: open}\n", map[string]string{"/page": "503"})
	r.write(r.dir.Config(), r.file(r.dir.Config())+"browser: "+browser+"\n")
	r.do(dispatcher.TickAll, "")
	tb := r.open("/")
	tb.sees("#watch-order .trouble", "never sees your password")
	tb.misses("#sign-in-shop")
	tb.click("#sign-in-order")
	tb.sees("#watch-order .trouble", "in the window that has opened")
	select {
	case <-site.Entered:
	case <-time.After(time.Minute):
		t.Fatal("the window never signed in")
	}
	tb.run(element("#signed-in-order") + ".click()")
	tb.sees("#section-waiting #watch-order", "Your order is waiting")
	wantText(t, r.watches(), "signed_in: true")

	site.End(http.RedirectHandler("/login", http.StatusFound).ServeHTTP)
	tb.run(element("#run-order") + ".click()")
	tb.sees("#watch-order .trouble", "has ended")
	tb.sees("#sign-in-order", "Sign In…")
	if page := r.get("/watch/order").body; !strings.Contains(page, "sign-in-order") || strings.Contains(page, membertest.Private) || len(r.messages()) > 0 {
		t.Errorf("sent %v, and the watch's page is %s", r.messages(), page)
	}
}

func TestSignInFromTheForm(t *testing.T) {
	useKeychainBesideTabs(t)
	browser, site, r := membertest.Browser(t), membertest.Start(t), newRig(t, "", nil)
	r.write(r.dir.Config(), r.file(r.dir.Config())+"browser: "+browser+"\n")
	site.Closes.Store(true)
	tb := r.open("/add")
	tb.fill("#url", site.URL+"/orders")
	tb.fill("#value", "shipped")
	tb.click("#try")
	tb.sees("#trial", "never sees your password")
	tb.click("#sign-in")
	tb.until(element("#signed_in") + ".checked")
	tb.click("#try")
	tb.sees("#trial", "Your order is waiting")
}
