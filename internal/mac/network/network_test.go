package network

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"apollobar/internal/fake/networktest"
)

const office = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
    2 : 192.168.*
    3 : Wiki.Example, 10/8
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 1
  HTTPPort : 3128
  HTTPProxy : web.example
  HTTPSEnable : 1
  HTTPSPort : 3129
  HTTPSProxy : secure.example
  ProxyAutoConfigEnable : 0
  __SCOPED__ : <dictionary> {
    en0 : <dictionary> {
      ExceptionsList : <array> {
        0 : shop.example
      }
      HTTPEnable : 0
      HTTPSProxy : scoped.example
      ProxyAutoConfigEnable : 1
    }
  }
  SOCKSEnable : 1
  SOCKSPort : 1081
  SOCKSProxy : ::1
}
`

func expectProxies(t *testing.T, want map[string]string) {
	t.Helper()
	for address, proxy := range want {
		u, _ := url.Parse(address)
		got, err := Proxy(&http.Request{URL: u})
		if err != nil || (got == nil) != (proxy == "") || got != nil && got.String() != proxy {
			t.Errorf("%s goes through %v (%v), want %q", address, got, err, proxy)
		}
	}
}

func TestTheSystemsProxyAndItsExceptions(t *testing.T) {
	networktest.Mac(t, office)
	expectProxies(t, map[string]string{
		"http://shop.example/":   "http://web.example:3128",
		"https://shop.example/":  "http://secure.example:3129",
		"http://[2001:db8::1]/":  "http://web.example:3128",
		"http://192.169.0.1/":    "http://web.example:3128",
		"http://NAS.local:5000/": "", "http://169.254.3.4/": "", "http://192.168.1.9/": "", "http://10.1.2.3/": "",
		"https://wiki.example/": "", "http://printer/": "", "http://127.0.0.1:11434/": "",
	})
	if p := CurrentProxies(); !p.System || p.PAC || p.Err != nil {
		t.Errorf("got %+v", p)
	}
}

func TestSOCKSServesWhatHasNoProxyOfItsOwn(t *testing.T) {
	networktest.Mac(t, strings.Replace(office, "HTTPSEnable : 1", "HTTPSEnable : 0", 1))
	expectProxies(t, map[string]string{"http://shop.example/": "http://web.example:3128", "https://shop.example/": "socks5://[::1]:1081"})
}

func TestAProxyScriptIsNoticedAndNotRead(t *testing.T) {
	for _, key := range []string{"ProxyAutoConfigEnable", "ProxyAutoDiscoveryEnable"} {
		networktest.Mac(t, "<dictionary> {\n  "+key+" : 1\n  HTTPEnable : 0\n  HTTPProxy : old.example\n}\n")
		expectProxies(t, map[string]string{"http://shop.example/": ""})
		if !CurrentProxies().PAC {
			t.Errorf("%s went unnoticed", key)
		}
	}
}

func TestVariablesComeFirst(t *testing.T) {
	networktest.Mac(t, office)
	t.Setenv("NO_PROXY", "shop.example")
	expectProxies(t, map[string]string{"http://shop.example/": "", "http://other.example/": "http://web.example:3128"})
	t.Setenv("HTTPS_PROXY", "mine.example:8080")
	expectProxies(t, map[string]string{"https://nas.local/": "http://mine.example:8080", "http://other.example/": ""})
}

func TestSettingsAreReadAgainAndAFailureKeepsTheLast(t *testing.T) {
	answer := networktest.Mac(t, office)
	later := func() { system.readAt = system.readAt.Add(-freshFor) }
	CurrentProxies()
	if err := os.Remove(answer); err != nil {
		t.Fatal(err)
	}
	system.readAt = time.Now()
	if err := CurrentProxies().Err; err != nil {
		t.Errorf("scutil was asked twice in a row: %v", err)
	}
	later()
	if p := CurrentProxies(); p.Err == nil || p.HTTPProxy != "http://web.example:3128" {
		t.Errorf("after a failure: %+v", p)
	}
	if err := os.WriteFile(answer, []byte("<dictionary> {\n}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	later()
	if p := CurrentProxies(); p.Err != nil || p.HTTPProxy != "" {
		t.Errorf("on another network: %+v", p)
	}
}

func TestLocalCure(t *testing.T) {
	dial := func(ip string, errno syscall.Errno) error {
		return &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.ParseIP(ip)}, Err: os.NewSyscallError("connect", errno)}
	}
	refused := dial("192.168.1.9", syscall.EHOSTUNREACH)
	networktest.Mac(t, office)
	for err, named := range map[error]bool{
		refused: true,
		fmt.Errorf("post: %w", &net.OpError{Op: "proxyconnect", Err: refused}): true,
		dial("fe80::1", syscall.EHOSTUNREACH):                                  true,
		dial("203.0.113.9", syscall.EHOSTUNREACH):                              false,
		dial("192.168.1.9", syscall.ECONNREFUSED):                              false,
	} {
		if got := LocalCure(err); strings.Contains(got, "Local Network") != named {
			t.Errorf("%v: got %q", err, got)
		}
	}
	t.Setenv("PATH", filepath.Join(t.TempDir(), "linux"))
	if got, p := LocalCure(refused), CurrentProxies(); got != "" || p != (Proxies{}) {
		t.Errorf("without scutil: %q, %+v", got, p)
	}
}

func TestTheAppAsksForTheLocalNetworkOnlyOnceAChildWasRefused(t *testing.T) {
	for complaint, want := range map[string]string{
		"cannot connect to the server (no route to host)":    "en0 en7 ",
		"ssh: connect to host nas port 22: No route to host": "en0 en7 ",
		"cannot connect to the server (connection refused)":  "",
		"": "",
	} {
		asked := ""
		askForChild(complaint, func() []string { return []string{"en0", "en7"} }, func(to netip.AddrPort) {
			if to.Addr().IsLinkLocalUnicast() && to.Port() != 0 {
				asked += to.Addr().Zone() + " "
			}
		})
		if asked != want {
			t.Errorf("%q: asked on %q", complaint, asked)
		}
	}
}
