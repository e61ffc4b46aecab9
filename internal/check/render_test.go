package check

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/internal/source/render"
)

func rendered(address string, kind string, text string) watch.Watch {
	w := urlWatch(address, kind, text)
	w.Set("render", "true")
	return w
}

// useBrowser makes sure that the test's browsers talk to loopback alone and leave nothing
// behind. It returns the proxy that gets whatever they ask of any other host.
func useBrowser(t *testing.T) *site {
	if _, err := render.Find(""); err != nil {
		t.Skip("needs chromium")
	}
	// t.TempDir is too long a path for the browser's socket.
	folder, err := os.MkdirTemp("/tmp", "ab")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", folder)
	proxy := newSite(t, reply(http.StatusBadGateway, ""))
	setProxy(t, proxy.URL, "")
	t.Cleanup(func() {
		defer os.RemoveAll(folder)
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
		if processes, _ := exec.Command("ps", "axww").Output(); strings.Contains(string(processes), folder) {
			t.Errorf("a browser is still running:\n%s", processes)
		}
	})
	return proxy
}

func TestRender(t *testing.T) {
	proxy := useBrowser(t)
	other := newSite(t, page("<p>Elsewhere</p>"))
	closed := httptest.NewServer(nil)
	closed.Close()
	s := newSite(t, routes{
		"/app": page(`<meta charset=windows-1252><style>.off{display:none}</style>
			<p id=slot>Loading</p><p class=off>Sold out</p><x-price>9</x-price>
			<script src="`+other.URL+`/lib.js"></script><iframe src="/frame"></iframe>
			<script>
			alert("Hello");
			document.querySelector("x-price").attachShadow({mode: "open"}).innerHTML = "Only <slot></slot> left";
			fetch("/leave");
			setTimeout(() => fetch("/data").then(r => r.text()).then(text => slot.textContent = text), 900);
			</script>`, "Set-Cookie", "visit=1"),
		"/data":    after(700*time.Millisecond, page("Café is open")),
		"/leave":   redirectTo(other.URL + "/left"),
		"/ticker":  page(`<p id=p></p><script>(function tick() { p.textContent = "Open " + Date.now(); setTimeout(tick, 50) })()</script>`),
		"/gap":     page(`<p>Boots</p><script>fetch("/broken")</script>`),
		"/broken":  reply(503, ""),
		"/private": reply(401, "<p>Who?</p>", "WWW-Authenticate", "Basic realm=x"),
		"/absent":  reply(404, ""),
		"/away":    page(`<p>Moving</p><script>location = "` + other.URL + `/item"</script>`),
		"/routed":  page(`<p>Welcome</p><script>history.replaceState(null, "", "/login")</script>`),
		"/dead":    page(`<p>Moving</p><script>location = "` + closed.URL + `"</script>`),
		"/cut":     page("<p>Boots", "Content-Length", "100"),
		"/part":    reply(206, "<p>Boots</p>", "Content-Range", "bytes 0-11/1000", "Content-Type", "text/html"),
		"/whole":   reply(206, "<p>Boots</p>", "Content-Range", "bytes 0-11/12", "Content-Type", "text/html"),
		"/loop":    page(`<meta http-equiv=refresh content="0;url=/loop"><p>Wait</p>`),
		"/json":    page(`{"state": "ouvert é"}`, "Content-Type", "application/json"),
	}.handle)

	app := func(kind string, text string) watch.Watch {
		w := rendered(s.URL+"/app", kind, text)
		w.SetList("headers", setting.HeaderLines(http.Header{"X-Key": {"hunter2"}, "Cookie": {"id=hunter2"}}))
		return w
	}
	json := rendered(s.URL+"/json", "contains", "ouvert é")
	json.Set("jq", ".state")
	ticker := rendered(s.URL+"/ticker", "contains", "Open")
	ticker.Timeout = 21 * time.Second
	cases := []struct {
		watch watch.Watch
		want  string
	}{
		{ticker, met},
		{app("contains", "Café is open"), met},
		{app("contains", "Only 9 left"), met},
		{app("contains", "Sold out"), notYet},
		{json, met},
		{rendered(s.URL+"/gap", "lacks", "Sold out"), "incomplete"},
		{rendered(s.URL+"/gap", "contains", "Boots"), met},
		{rendered(s.URL+"/private", "lacks", "Sold out"), "status 401"},
		{rendered(s.URL+"/absent", "lacks", "Sold out"), "status 404"},
		{rendered(s.URL+"/absent", "exists", ""), notYet},
		{rendered(s.URL+"/away", "lacks", "Sold out"), "redirect to another site"},
		{rendered(s.URL+"/away", "exists", ""), notYet},
		{rendered(s.URL+"/routed", "lacks", "Sold out"), "redirect to sign-in"},
		{rendered(s.URL+"/dead", "lacks", "Sold out"), "connect"},
		{rendered(s.URL+"/cut", "lacks", "Sold out"), "incomplete"},
		{rendered(s.URL+"/part", "lacks", "Sold out"), "incomplete"},
		{rendered(s.URL+"/whole", "lacks", "Sold out"), met},
		{rendered(s.URL+"/loop", "lacks", "Sold out"), "redirects"},
	}
	var jobs []Job
	for _, c := range cases {
		jobs = append(jobs, Job{Watch: c.watch})
	}
	for i, result := range start(t, New("1.2.3"), jobs...) {
		w, r := cases[i].watch, await(t, result)
		t.Run(fmt.Sprint(filepath.Base(w.URL()), w.Conditions()), func(t *testing.T) { expect(t, r, cases[i].want) })
	}

	loads := 0
	for _, r := range s.drain() {
		if r.URL.Path == "/app" {
			loads++
		}
		if r.URL.Path == "/app" || r.URL.Path == "/data" {
			if r.Header.Get("X-Key") != "hunter2" || !strings.Contains(r.Header.Get("Cookie"), "id=hunter2") || !strings.HasSuffix(r.UserAgent(), " ApolloBar/1.2.3") {
				t.Errorf("%s got %v", r.URL, r.Header)
			}
		}
	}
	if loads != 1 {
		t.Errorf("three watches loaded their page %d times", loads)
	}
	for _, r := range other.drain() {
		if strings.Contains(fmt.Sprint(r.Header), "hunter2") {
			t.Errorf("another site's %s got %v", r.URL, r.Header)
		}
	}
	for _, r := range proxy.drain() {
		t.Errorf("the browser asked for %s of its own accord", r.Host)
	}
}

func TestRenderKeepsASecretToItsSite(t *testing.T) {
	useBrowser(t)
	t.Setenv("KEY", "hunter2")
	other := newSite(t, page("<p>Elsewhere</p>"))
	s := newSite(t, routes{
		"/counted": page(`<p>Open</p><script>fetch("` + other.URL + `/count" + location.search)</script>`),
		"/moved":   redirectTo(other.URL + "/?key=hunter2"),
	}.handle)
	expect(t, checkOnce(t, rendered(s.URL+"/counted?key=${env:KEY}", "contains", "Open")), met)
	expect(t, checkOnce(t, rendered(s.URL+"/moved?key=${env:KEY}", "contains", "Elsewhere")), "redirects", "with a secret in it")
	for _, r := range other.drain() {
		t.Errorf("another site was asked for %s", r.URL)
	}
}

func TestRenderThroughAProxyThatIsOffline(t *testing.T) {
	useBrowser(t)
	r := checkOnce(t, rendered("https://shop.example/?code=hunter2", "lacks", "Sold out"))
	expect(t, r, "connect")
	expectReach(t, r, "shop.example", "")
}

func TestCancellingAPageWhoseScriptNeverEnds(t *testing.T) {
	useBrowser(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := newSite(t, routes{
		"/":        page(`<script>const r = new XMLHttpRequest(); r.open("GET", "/running", false); r.send(); for (;;);</script>`),
		"/running": func(http.ResponseWriter, *http.Request) { time.AfterFunc(200*time.Millisecond, cancel) },
	}.handle)
	expect(t, await(t, start(t, New("1"), Job{Ctx: ctx, Watch: rendered(s.URL, "lacks", "x")})[0]), "cancelled")
}

func fakeBrowser(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(path, []byte("#!/bin/bash\n[ $# = 0 ] && exit\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	// macOS can take seconds over a new script's first run, which must not count against a timeout.
	if err := exec.Command(path).Run(); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBrowsersThatFail(t *testing.T) {
	w := rendered("http://localhost/", "lacks", "x")
	check := func(browser string) question.Result {
		return await(t, start(t, New("1"), Job{Watch: w, Browser: browser})[0])
	}
	expect(t, check("/no/such/browser"), "no browser", "/no/such/browser", "config.yaml")
	expect(t, check(fakeBrowser(t, "echo '[1:FATAL:main.cc] No usable sandbox' >&2; echo trace >&2")), "browser", "(No usable sandbox)")
	expect(t, check(fakeBrowser(t, "exit 3")), "browser", "exit status 3")

	script, pid := sleeper(t)
	w.Timeout = 100 * time.Millisecond
	expect(t, check(fakeBrowser(t, script)), "timeout")
	expectDead(t, pid())
}

func TestTwoBrowsersAtATime(t *testing.T) {
	folder := t.TempDir()
	browser := fakeBrowser(t, fmt.Sprintf(`cd %q; touch $$; sleep 0.2; ls | wc -l | tr -d ' ' >&2; rm $$`, folder))
	var jobs []Job
	for i := range 6 {
		jobs = append(jobs, Job{Watch: rendered(fmt.Sprintf("http://site%d.localhost/", i), "lacks", "x"), Browser: browser})
	}
	for _, result := range start(t, New("1"), jobs...) {
		if text := await(t, result).Failure.Text(); !strings.Contains(text, "(1)") && !strings.Contains(text, "(2)") {
			t.Errorf("want one or two running: %s", text)
		}
	}
}
