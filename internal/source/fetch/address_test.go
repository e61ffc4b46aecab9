package fetch

import (
	"net/url"
	"strings"
	"testing"
)

func parse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestWhereARedirectLed(t *testing.T) {
	for _, c := range []struct{ asked, final, want string }{
		{"http://example.com/a", "https://www.example.com/a/", "site page headers"},
		{"https://www.example.com/a/", "https://EXAMPLE.com.:443/A/index.html", "site page headers"},
		{"https://example.com/a", "http://example.com/a", "site page"},
		{"https://bücher.example/é", "https://xn--bcher-kva.example/%C3%A9", "site page headers"},
		{"https://example.com/a?id=1&utm_source=x", "https://example.com/a;jsessionid=9?lang=en&id=1", "site page headers"},
		{"https://example.com/a?id=1", "https://example.com/a?id=2", "site headers"},
		{"https://example.com/a", "https://example.com/b", "site headers"},
		{"https://example.com/a", "https://de.example.com/a", "site headers"},
		{"https://shop.example.com/a", "https://blog.example.com/a", "site"},
		{"https://example.com/a", "https://notexample.com/a", ""},
		{"https://example.com/a", "https://example.com.other.example/a", ""},
		{"https://example.com/a", "https://example.com:8443/a", ""},
		{"https://one.co.uk/a", "https://two.co.uk/a", ""},
		{"https://one.github.io/a", "https://two.github.io/a", ""},
		{"http://10.0.0.1/a", "http://10.1.0.1/a", ""},

		{"https://example.com/a", "https://example.com", "site headers home"},
		{"https://example.com/a", "https://example.com/index.php?gone=1", "site headers home"},
		{"https://example.com/a", "https://example.com/us/en/home", "site headers home"},
		{"https://example.com/?p=12", "https://example.com/", "site headers home"},
		{"https://example.com/", "https://example.com/en_GB/", "site headers"},
		{"http://example.com/?p=12", "https://example.com/?p=12", "site page headers"},
		{"https://example.com/a", "https://example.com/ok", "site headers"},
		{"https://example.com/", "https://example.com/en/?p=1", "site headers"},

		{"https://example.com/boots/42", "https://example.com/boots/", "site headers away"},
		{"https://example.com/a", "https://example.com/en/not-found.html", "site headers away"},
		{"https://example.com/search?q=a", "https://example.com/en/search?q=a", "site headers"},
		{"https://example.com/", "https://example.com/password", "site headers"},
		{"https://example.com/boots", "https://example.com/boots/42", "site headers"},

		{"https://example.com/a", "https://example.com/users/sign_in?next=/a", "site headers gate"},
		{"https://example.com/a", "https://example.com/Login.aspx", "site headers gate"},
		{"https://www.example.com/a", "https://consent.example.com/m", "site headers gate"},
		{"https://example.com/a", "https://login.other.example/x", "gate"},
		{"https://example.com/login", "https://example.com/en/login", "site headers"},
		{"https://example.com/a", "https://example.com/login-tips", "site headers"},
	} {
		asked, final := parse(t, c.asked), parse(t, c.final)
		var got []string
		for _, test := range []struct {
			name  string
			holds func(asked, final *url.URL) bool
		}{{"site", SameSite}, {"page", SamePage}, {"headers", maySendHeaders}, {"home", LedHome}, {"gate", LedToGate}, {"away", LedAway}} {
			if test.holds(asked, final) {
				got = append(got, test.name)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s to %s: got %v, want %q", c.asked, c.final, got, c.want)
		}
	}
}

func TestIsRemote(t *testing.T) {
	for want, hosts := range map[bool]string{
		true:  "example.com example.com. 203.0.113.9 [2001:db8::1] local.example.com",
		false: "localhost app.localhost 127.0.0.1 [::1] 0.0.0.0 10.1.2.3 192.168.1.9:8080 172.16.0.1 100.100.1.1 [fe80::1] [fd00::1] nas NAS.local. tv.lan printer.home.arpa",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if isRemote(parse(t, "http://"+host)) != want {
				t.Errorf("%s: want %v", host, want)
			}
		}
	}
}

func TestShow(t *testing.T) {
	if got := Show(parse(t, "https://me:pw@example.com/caf%C3%A9%1B[2J;jsessionid=9?key=1#x")); got != "example.com/café" {
		t.Errorf("got %q", got)
	}
}
