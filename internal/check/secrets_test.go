package check

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

const secretValue = "s3cret+/value"

func withSecret(t *testing.T, address string, kind string, text string) watch.Watch {
	t.Setenv("TOKEN", secretValue)
	w := urlWatch(address, kind, text)
	w.SetList("headers", setting.HeaderLines(http.Header{"X-Key": {"key ${env:TOKEN}"}}))
	return w
}

func expectNoSecret(t *testing.T, r question.Result) {
	t.Helper()
	if strings.Contains(asJSON(r), "s3cr") {
		t.Errorf("the result gives away a secret: %s", asJSON(r))
	}
}

func TestASecretIsSentAndItsEchoHidden(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", `"`+r.Header.Get("X-Key")+`"`)
		fmt.Fprintf(w, "You sent %s to %s", r.Header.Get("X-Key"), r.RequestURI)
	})
	for kind, want := range map[string]string{"contains": met, "changes": notYet, "lacks": notYet} {
		r := checkOnce(t, withSecret(t, s.URL+"/?k=${env:TOKEN}", kind, "You sent"))
		expect(t, r, want, "You sent key ••• to /?k=•••")
		expectNoSecret(t, r)
		if got := s.drain()[0]; got.Header.Get("X-Key") != "key "+secretValue || got.FormValue("k") != secretValue {
			t.Errorf("the site got %s with %q", got.URL, got.Header)
		}
	}
}

func TestNoBaselineKeepsASecretThatOnlyReadingReveals(t *testing.T) {
	s := newSite(t, page(`<p>You sent &#115;3cret+/value</p>`, "Content-Type", "text/html"))
	r := checkOnce(t, withSecret(t, s.URL, "changes", ""))
	expect(t, r, notYet, "You sent •••")
	expectNoSecret(t, r)
}

func TestAPatternQuotesNoPartOfASecret(t *testing.T) {
	s := newSite(t, page("Your key is "+secretValue))
	r := checkOnce(t, withSecret(t, s.URL, "matches", `key is \w+`))
	expect(t, r, met, "Your key is •••")
	expectNoSecret(t, r)
}

func TestHidingChangesNoAnswer(t *testing.T) {
	s := newSite(t, page(`{"id": 12345678, "found": "No results for Widget"}`, "Content-Type", "application/json"))
	t.Setenv("ID", "12345678")
	t.Setenv("ITEM", "Widget")
	w := urlWatch(s.URL+"/${env:ID}?q=${env:ITEM}", "lacks", "no results for widget")
	w.Set("jq", ".found")
	expect(t, checkOnce(t, w), notYet)
}

func TestAnErrorHoldsNoPartOfASecret(t *testing.T) {
	long := "/login/" + strings.Repeat("x", 72) // so that an error cuts the address within the value
	s := newSite(t, routes{"/": redirectTo(long + secretValue), long + secretValue: page("Sign in")}.handle)
	r := checkOnce(t, withSecret(t, s.URL, "contains", "x"))
	expect(t, r, "redirect to sign-in")
	expectNoSecret(t, r)

	t.Setenv("ADDRESS", secretValue)
	r = checkOnce(t, urlWatch("${env:ADDRESS}", "contains", "x"))
	expect(t, r, "invalid", "with its secrets filled in, url is not")
	expectNoSecret(t, r)
	expect(t, checkOnce(t, urlWatch(s.URL+"/${env:APOLLO_UNSET}", "contains", "x")), "secret", "APOLLO_UNSET is not set")
}

func TestASecretFollowsNoRedirectToAnotherHost(t *testing.T) {
	s := newSite(t, routes{
		"/stay":  redirectTo("/end"),
		"/under": redirectTo("http://cdn.shop.test/end"),
		"/carry": redirectTo("http://other.test/end?k=" + url.QueryEscape(secretValue)),
		"/end":   page("Here"),
	}.handle)
	c := New("1.2.3")
	c.dial = func(ctx context.Context, network, _ string) (net.Conn, error) { // every name leads to s
		return new(net.Dialer).DialContext(ctx, network, s.Listener.Addr().String())
	}
	for path, want := range map[string]string{"/stay": "shop.test key " + secretValue, "/under": "cdn.shop.test ", "/carry": "shop.test key " + secretValue} {
		r := await(t, start(t, c, Job{Watch: withSecret(t, "http://shop.test"+path, "contains", "Here")})[0])
		requests := s.drain()
		if last := requests[len(requests)-1]; last.Host+" "+last.Header.Get("X-Key") != want {
			t.Errorf("%s: %s got %q", path, last.Host, last.Header)
		}
		if expectNoSecret(t, r); path == "/carry" {
			expect(t, r, "redirects", "other.test with a secret in it")
		}
	}
}
