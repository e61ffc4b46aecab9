package dashboard

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"apollobar/dispatcher"
)

func TestNoCommandIsWritten(t *testing.T) {
	r := newRig(t, "", nil)
	ran, config := r.dir.File("ran"), r.file(r.dir.Config())
	command := "touch '" + ran + "'"
	for _, path := range []string{"/add/try", "/add/save", "/add/parts", "/add/look"} {
		for _, changes := range [][]string{{"run=" + command}, {"run=" + command, "url"}, {"dir=/"}, {"condition=run", "value=" + command, "url"}} {
			if o := r.post(path, r.formWith(changes...)); !o.Failed {
				t.Errorf("%s with %q gave %+v", path, changes, o)
			}
		}
	}
	if o := r.post("/add/save", r.formWith("condition=run", "value="+command)); o.Field != "condition" || r.watches() != "" {
		t.Fatalf("got %+v, and saved %q", o, r.watches())
	}

	// Text that looks like YAML stays text, and fields that the form lacks are not read.
	for _, field := range append([]string{"value", "every", "decimal", "notify", "id", "headers", "cron", "Run", "channels"}, textKeys()...) {
		r.post("/add/save", r.formWith(field+"=x\n  run: "+command+"\n- id: evil\n  run: "+command))
	}
	r.do(dispatcher.TickAll, "")
	for _, w := range r.dispatcher.Snapshot().Watches {
		if d := r.detail(w.ID).Draft; d.Get("run")+d.Get("headers")+d.Get("cron") != "" || w.Status == dispatcher.Invalid || w.ID == "evil" {
			t.Errorf("saved %+v", d)
		}
	}
	if _, err := os.Stat(ran); err == nil || r.file(r.dir.Config()) != config {
		t.Error("the command ran, or the channels changed")
	}
}

func TestWhatMayBeACommandIsNeitherEditedNorTried(t *testing.T) {
	for name, entry := range map[string]string{
		"a command":           "- id: x\n  run: exit 1\n",
		"both sources":        "- id: x\n  url: WEB/page\n  contains: a\n  run: exit 1\n",
		"a misspelt key":      "- id: x\n  url: WEB/page\n  every: 1s\n  command: exit 1\n",
		"an unreadable run":   "- id: x\n  url: WEB/page\n  run: ! grep a b\n",
		"an empty run":        "- id: x\n  url: WEB/page\n  contains: a\n  run:\n",
		"a swallowed run":     "- id: x\n  url: WEB/page\n  contains: \"a\n  run: exit 1\n",
		"an indented run":     "- id: x\n  url: WEB/page\n  contains: a\n    run: exit 1\n",
		"a lost run":          "- id: x\n  every: 1h\n",
		"a command's folder":  "- id: x\n  url: WEB/page\n  contains: a\n  dir: /\n",
		"a repeated url line": "- id: x\n  url: WEB/page\n  url: exit 1\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, entry, nil)
			if a := r.get("/watch/x/edit"); a.status != http.StatusForbidden || strings.Contains(r.get("/watch/x").body+r.get("/").body, "/edit") {
				t.Errorf("the form is on offer, and answers %d", a.status)
			}
			form := r.formWith("version=" + r.server.site.versionOf(new(r.detail("x").Draft)))
			for _, action := range []string{"try", "save", "parts"} {
				if o := r.post("/watch/x/edit/"+action, form); o.status != http.StatusForbidden {
					t.Errorf("%s gave %+v", action, o)
				}
			}
			if o := r.post("/add/save", r.formWith("id=x", "title=x")); o.Failed || !strings.HasPrefix(r.watches(), entry+"- id: x-2\n") {
				t.Errorf("got %+v, and the file is now %q", o, r.watches())
			}
		})
	}
}

func TestNoPageShowsASecret(t *testing.T) {
	r := newRig(t, "", nil)
	host := strings.TrimPrefix(r.web.URL, "http://")
	r.write(r.dir.Watches(), `
- {id: login, url: "http://me:SECRET@`+host+`/page?a=1&token=SECRET", contains: closed, headers: {Authorization: SECRET, X-Other: SECRET}}
- {id: quote, url: "http://me:SECRET'SECRET@`+host+`/missing", contains: open}
- {id: slash, url: "http://me:SECRET/SECRET@`+host+`/page", contains: open}
- {id: linked, url: WEB/page, contains: open, link: "https://me:SECRET@example.com/?api_key=SECRET"}
- {id: command, run: "echo 'Authorization: Bearer SECRET' >&2; exit 2"}
- {id: output, run: "echo password=SECRET", notify: hook}
`)
	r.do(dispatcher.TickAll, "")
	pages := []string{r.get("/").body, r.get("/add").body, r.post("/test", r.formWith("channel=hook")).Text}
	for _, w := range r.dispatcher.Snapshot().Watches {
		path := watchPath(w.ID)
		form := r.editForm(w.ID)
		pages = append(pages, r.get(path).body, r.get(path+"/edit").body)
		for _, action := range []string{"/run", "/edit/try", "/edit/parts"} {
			o := r.post(path+action, form)
			pages = append(pages, o.Text+string(o.HTML))
		}
	}
	for _, page := range pages {
		if i := strings.Index(page, "SECRET"); i >= 0 {
			t.Errorf("a secret is shown after %q", page[max(i-60, 0):i])
		}
	}
	wantText(t, r.get("/watch/login").body, "Authorization: •••, X-Other: •••")
	if a := r.get("/watch/linked/link"); a.header.Get("Location") != "https://me:SECRET@example.com/?api_key=SECRET" {
		t.Errorf("the link leads to %q", a.header.Get("Location"))
	}
}

func TestSecretsSurviveASaveAndStayWithTheirHost(t *testing.T) {
	r, elsewhere := newRig(t, "", nil), newWeb(t, nil)
	entry := "- id: x\n  url: " + strings.Replace(r.web.URL, "//", "//me:SECRET@", 1) + "/page?token=SECRET\n  headers:\n    X-Key: SECRET\n  contains: open\n"
	r.write(r.dir.Watches(), entry)

	if o := r.post("/watch/x/edit/save", r.editForm("x", "value=shut")); o.Failed || r.watches() != strings.Replace(entry, "open", "shut", 1) {
		t.Fatalf("got %+v, and saved %q", o, r.watches())
	}
	shown := r.editForm("x").Get("url")
	for _, address := range []string{
		elsewhere.URL + "/page", r.web.URL + "@" + strings.TrimPrefix(elsewhere.URL, "http://") + "/page", strings.Replace(shown, "/page", "/other", 1),
	} {
		for _, action := range []string{"try", "save", "parts"} {
			if o := r.post("/watch/x/edit/"+action, r.editForm("x", "url="+address)); o.Field != "url" {
				t.Errorf("%s to %s gave %+v", action, address, o)
			}
		}
	}
	if got := elsewhere.received(); len(got) > 0 {
		t.Fatalf("the other site was sent %v", got[0].Header)
	}

	r.post("/watch/x/edit/try", r.editForm("x", "url=WEB/moved"))
	for _, req := range r.web.received() {
		if req.Header.Get("X-Key") != "SECRET" {
			t.Errorf("%s was asked for without the header", req.URL)
		}
	}
	if o := r.post("/watch/x/edit/save", r.editForm("x", "url="+elsewhere.URL+"/page", "drop_headers=on")); o.Failed || strings.Contains(r.watches(), "SECRET") {
		t.Errorf("got %+v, and saved %q", o, r.watches())
	}
}

func TestSameServer(t *testing.T) {
	for _, c := range []struct {
		was, now string
		want     bool
	}{
		{"https://shop.example/a", "https://SHOP.example/b?c", true},
		{"http://shop.example/", "https://shop.example/", true},
		{"https://shop.example/", "http://shop.example/", false},
		{"https://shop.example/", "https://a.shop.example/", false},
		{"https://shop.example/", "https://shop.example:8443/", false},
		{"https://shop.example/", "https://shop.example@other.example/", false},
		{"https://%zz/", "https://%zz/", false},
	} {
		if got := sameServer(c.was, c.now); got != c.want {
			t.Errorf("from %s to %s: %v", c.was, c.now, got)
		}
	}
}
