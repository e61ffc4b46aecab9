package dashboard

import (
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"apollobar/assets"
	"apollobar/dispatcher"
)

const guarded = "- {id: shop, url: WEB/page, contains: open}\n"

var (
	reads = []string{
		"/", "/add", "/watch/shop", "/watch/shop/edit", "/watch/shop/link", "/jobs/x", "/static/style.css", "/static/live.js", "/nowhere",
		"/import", "/settings", "/welcome", "/settings/add/ntfy", "/settings/channel/hook", "/settings/model",
	}
	// Revive is left out, since it would undo Retire.
	writes = []string{
		"/add/try", "/add/save", "/add/parts", "/add/look", "/pick", "/watch/shop/edit/try", "/watch/shop/edit/save", "/watch/shop/edit/parts",
		"/watch/shop/run", "/watch/shop/retire", "/watch/shop/dismiss", "/watch/shop/mark-read", "/watch/shop/remove", "/fault/restored/dismiss", "/test",
		"/settings/add/webhook/test", "/settings/add/webhook/save", "/settings/channel/hook/test", "/settings/channel/hook/save", "/settings/channel/hook/remove",
		"/settings/channel/hook/notify/on", "/settings/channel/log/fallback/off", "/settings/model/test", "/settings/model/exam", "/settings/model/save",
		"/watch/shop/ignore", "/watch/shop/places", "/settings/model/remove", "/settings/login/on", "/settings/topic", "/watch/shop/sign-in", "/sign-in", "/sign-in/done", "/import?save",
	}
)

// refuses sends a form that each path would otherwise act on, and sees that nothing comes of it.
func (r *rig) refuses(status int, method string, paths []string, adjust func(*http.Request)) {
	r.t.Helper()
	r.do(dispatcher.Run, "shop")
	form, fetched := r.editForm("shop", "title=Changed", "channel=log"), len(r.web.received())
	config := r.file(r.dir.Config())
	for _, path := range paths {
		if a := r.send(method, r.address(path)+"&"+form.Encode(), form, adjust); a.status != status || strings.Contains(a.body, r.server.site.token) {
			r.t.Errorf("%s %s answered %d %q, want %d", method, path, a.status, a.body, status)
		}
	}
	if r.watches() != guarded || r.file(r.dir.Config()) != config || r.detail("shop").Status != dispatcher.Waiting || len(r.messages()) > 0 || len(r.web.received()) > fetched {
		r.t.Errorf("a refused %s had an effect", method)
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	r, other := newRig(t, guarded, nil), newRig(t, "", nil)
	r.address("/")
	other.address("/")
	token := r.server.site.token
	for _, wrong := range []string{"", token[1:], token + "x", other.server.site.token} {
		adjust := func(req *http.Request) {
			req.URL.RawQuery = "token=" + wrong
			req.AddCookie(&http.Cookie{Name: "token", Value: token})
		}
		r.refuses(http.StatusForbidden, http.MethodGet, reads, adjust)
		r.refuses(http.StatusForbidden, http.MethodPost, writes, adjust)
	}
}

func TestHostMustBeOurs(t *testing.T) {
	r := newRig(t, guarded, nil)
	address, _ := url.Parse(r.address("/"))
	for _, host := range []string{"rebound.example:" + address.Port(), "127.0.0.1.example:" + address.Port(), "127.0.0.1"} {
		adjust := func(req *http.Request) { req.Host = host }
		r.refuses(http.StatusForbidden, http.MethodGet, reads, adjust)
		r.refuses(http.StatusForbidden, http.MethodPost, writes, adjust)
	}
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	r := newRig(t, guarded, nil)
	for _, header := range [][2]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", r.web.URL}, {"Origin", "null"},
	} {
		r.refuses(http.StatusForbidden, http.MethodPost, writes, func(req *http.Request) { req.Header.Set(header[0], header[1]) })
	}
}

func TestGetChangesNothing(t *testing.T) {
	// To a GET, the address of an import is only its page.
	paths := slices.DeleteFunc(slices.Clone(writes), func(path string) bool { return strings.HasPrefix(path, importPath) })
	newRig(t, guarded, nil).refuses(http.StatusMethodNotAllowed, http.MethodGet, paths, nil)
}

func TestLargeBodiesAreRefused(t *testing.T) {
	r := newRig(t, "", nil)
	o := r.post("/add/save", r.formWith("title="+strings.Repeat("x", maxBody)))
	if o.status != http.StatusRequestEntityTooLarge || !strings.Contains(o.Text, "64 KiB") || r.watches() != "" {
		t.Errorf("got %+v", o)
	}
}

func TestOnlyListedActionsAreTaken(t *testing.T) {
	r := newRig(t, guarded, nil)
	for _, action := range []dispatcher.Action{dispatcher.Try, dispatcher.Add, dispatcher.Update, dispatcher.TickAll} {
		if o := r.post("/watch/shop/"+string(action), r.formWith()); o.status != http.StatusNotFound {
			t.Errorf("%s gave %+v", action, o)
		}
	}
}

func TestEveryAnswerCarriesThePolicy(t *testing.T) {
	r := newRig(t, guarded, nil)
	answers := []answer{r.send(http.MethodGet, r.address("/"), nil, func(req *http.Request) { req.URL.RawQuery = "" })}
	for _, path := range reads {
		answers = append(answers, r.get(path))
	}
	for _, a := range answers {
		policy := a.header.Get("Content-Security-Policy")
		wantText(t, policy, "default-src 'none'", "script-src 'self';", "style-src 'self';", "frame-ancestors 'none'", "base-uri 'none'")
		for name, want := range map[string]string{
			"Referrer-Policy": "no-referrer", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Set-Cookie": "", "Access-Control-Allow-Origin": "",
		} {
			if got := a.header.Get(name); got != want {
				t.Errorf("an answer with status %d has %s %q, want %q", a.status, name, got, want)
			}
		}
	}
}

func TestOnlyStaticFilesAreServed(t *testing.T) {
	r := newRig(t, "", nil)
	files, _ := fs.ReadDir(assets.Dashboard, "dashboard/static")
	for _, file := range files {
		if a := r.get("/static/" + file.Name()); a.status != http.StatusOK {
			t.Errorf("%s answered %d", file.Name(), a.status)
		}
	}
	for _, path := range []string{"/static/", "/static/..%2ftemplates%2fform.html", "/static/%2e%2e"} {
		if a := r.get(path); a.status == http.StatusOK {
			t.Errorf("%s answered %q", path, a.body)
		}
	}
}

func TestListensOnlyWhenAskedAndOnLoopback(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page": "hang"})
	if r.server.site != nil {
		t.Fatal("it started before it was asked")
	}
	home, err := r.server.Address()
	add, _ := r.server.AddAddress()
	if err != nil || !strings.HasPrefix(home, "http://127.0.0.1:") || add != strings.Replace(home, "/?", "/add?", 1) {
		t.Fatal(home, add, err)
	}

	if a := r.send(http.MethodPost, r.address("/add/try"), r.formWith(), nil); a.status != http.StatusAccepted {
		t.Fatalf("a slow Try answered %d", a.status)
	}
	r.eventually("the Try has reached the site", func() bool { return len(r.web.received()) == 1 })
	if err := r.server.Close(); err != nil {
		t.Fatal(err)
	}
	r.eventually("the Try is called off", func() bool { return r.web.received()[0].Context().Err() != nil })
	if conn, err := net.Dial("tcp", r.server.site.host); err == nil {
		conn.Close()
		t.Error("it still listens")
	}
	if address, err := r.server.Address(); err == nil {
		t.Errorf("it started again at %s", address)
	}
}
