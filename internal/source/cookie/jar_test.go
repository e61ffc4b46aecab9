package cookie

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func address(t *testing.T, text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func sent(t *testing.T, j *Jar, to string) string {
	var pairs []string
	for _, c := range j.For(address(t, to)) {
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return strings.Join(pairs, " ")
}

func TestSiteOf(t *testing.T) {
	for text, want := range map[string]Site{
		"https://Shop.Example.co.uk./a": "example.co.uk", "https://me.github.io": "me.github.io", "http://bücher.test:80": "xn--bcher-kva.test",
		"http://localhost:8080": "localhost:8080", "http://127.0.0.1": "127.0.0.1", "http://[::1]:81": "[::1]:81",
	} {
		if got := SiteOf(address(t, text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestACookieGoesWhereABrowserSendsItButToNoOtherPort(t *testing.T) {
	j := NewJar("shop.test", nil, func([]Cookie) error { return nil })
	_ = j.Take(address(t, "https://www.shop.test/my/orders"), http.Header{"Set-Cookie": {
		`host={"a":"b c"}; Path=/`, "wide=1; Domain=SHOP.test; Path=/; Secure", "near=1",
		"suffix=1; Domain=test; Path=/", "foreign=1; Domain=other.test; Path=/", "sibling=1; Domain=cdn.shop.test; Path=/", "broken",
	}})
	_ = j.Take(address(t, "https://www.shop.test:8443/"), http.Header{"Set-Cookie": {"port=1"}})
	for to, want := range map[string]string{
		"https://www.shop.test/my/x": `near=1 host={"a":"b c"} wide=1`,
		"http://www.shop.test/myth":  `host={"a":"b c"}`,
		"https://cdn.shop.test":      "wide=1",
		"https://www.shop.test:8443": "", "https://myshop.test": "", "https://other.test": "",
	} {
		if got := sent(t, j, to); got != want {
			t.Errorf("%s got %q, want %q", to, got, want)
		}
	}
}

func TestACookieIsRenewedDeletedAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const site = "http://127.0.0.1:81/"
		saves := 0
		j := NewJar("127.0.0.1:81", nil, func([]Cookie) error { saves++; return nil })
		step := func(want string, wantSaves int, set ...string) {
			t.Helper()
			_ = j.Take(address(t, site), http.Header{"Set-Cookie": set})
			if got := sent(t, j, site); got != want || saves != wantSaves {
				t.Errorf("after %q: got %q and %d saves, want %q and %d", set, got, saves, want, wantSaves)
			}
		}
		step("a=1 b=1 c=1", 1, "a=1; Secure", "b=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "c=1")
		step("a=1 b=1 c=1", 1, "c=1")
		step("a=2 b=1", 2, "a=2; Domain=127.0.0.1", "c=; Expires=Thu, 01-Jan-1970 00:00:00 GMT")
		time.Sleep(time.Minute)
		step("a=2", 3)
		step("", 4, "a=2; Max-Age=0")
	})
}
