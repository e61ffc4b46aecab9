package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/dispatcher"
	markup "apollobar/internal/document/markup"
	"apollobar/internal/files/watch"
)

// editForm is what a browser would post from a watch's form, after the changes.
func (r *rig) editForm(id string, changes ...string) url.Values {
	r.t.Helper()
	root, err := html.Parse(strings.NewReader(r.get(watchPath(id) + "/edit").body))
	if err != nil {
		r.t.Fatal(err)
	}
	form := url.Values{}
	for _, n := range cascadia.QueryAll(root, cascadia.MustCompile("input[name]:not([type=checkbox]), input[checked], option[selected]")) {
		name := markup.Attr(n, "name") + markup.Attr(n.Parent, "name")
		form.Add(name, strings.ReplaceAll(markup.Attr(n, "value"), "\n", ""))
	}
	return r.changed(form, changes...)
}

func TestSave(t *testing.T) {
	for _, c := range []struct {
		changes []string
		want    string
	}{
		{nil, "id: 127-0-0-1-page|title: “open” on 127.0.0.1|url: WEB/page|contains: open"},
		{[]string{"title=  It's #1: café?  ", "condition=lacks", "value=no"}, `id: its-1-café|title: "It's #1: café?"|url: WEB/page|lacks: "no"`},
		{[]string{"title=t", "condition=below", "value=1.299,50", "decimal=,", "select=#p"}, `id: t|title: t|url: WEB/page|select: "#p"|below: 1.299,50|decimal: ","`},
		{[]string{"title=t", "condition=exists", "select=#hidden", "decimal=,"}, "id: t|title: t|url: WEB/page|exists: true"},
		{[]string{"title=t", "condition=new_item", "value="}, "id: t|title: t|url: WEB/page|new_item: true"},
		{[]string{"title=t", "condition=new_item", "value=beta"}, "id: t|title: t|url: WEB/page|new_item: beta"},
		{[]string{"title=🎉", "condition=in_stock"}, "id: 127-0-0-1-page|title: 🎉|url: WEB/page|in_stock: true"},
		{[]string{"title=t", "condition=changes", "every=5m", "repeat=on", "notify=dead", "until=2099-01-01"},
			"id: t|title: t|url: WEB/page|changes: true|every: 5m|until: 2099-01-01|repeat: true|notify: [dead]"},
	} {
		r := newRig(t, "", nil)
		o := r.post("/add/save", r.formWith(c.changes...))
		unquoted := strings.NewReplacer(`"`, "", `'`, "").Replace
		if want := "- " + strings.ReplaceAll(c.want, "|", "\n  ") + "\n"; o.Failed || unquoted(r.watches()) != unquoted(want) {
			t.Errorf("%q gave %+v and saved\n%s\nwant\n%s", c.changes, o, r.watches(), want)
		}
		if a := r.send(http.MethodGet, "http://"+r.server.site.host+o.Next, nil, nil); a.status != http.StatusOK {
			t.Errorf("%q leads to %s, which answers %d", c.changes, o.Next, a.status)
		}
	}
}

func TestErrorsNameTheirField(t *testing.T) {
	r := newRig(t, "", nil)
	form := r.get("/add").body
	for want, cases := range map[string][][]string{
		"url":       {{"url"}, {"url=ftp://example.com"}, {"url=javascript:alert(1)"}, {"url=two words"}},
		"condition": {{"condition"}},
		"value":     {{"value= "}, {"condition=below", "value=cheap"}, {"condition=matches", "value=("}, {"condition=new_item", "value=false"}},
		"select":    {{"select=<<"}},
		"ignore":    {{"ignore=<<"}},
		"jq":        {{"jq=.["}, {"jq=.a", "select=p"}},
		"decimal":   {{"condition=above", "value=1", "decimal=x"}},
		"every":     {{"every=1s"}},
		"after":     {{"after=soon"}},
		"until":     {{"until=later"}},
		"link":      {{"link=file:///etc/hosts"}},
		"timeout":   {{"timeout=long"}},
		"title":     {{"title=a\x00"}},
		"notify":    {{"notify"}, {"notify=nowhere"}},
	} {
		wantText(t, form, `id="`+want+`"`)
		for _, changes := range cases {
			for _, path := range []string{"/add/try", "/add/save"} {
				if o := r.post(path, r.formWith(changes...)); o.Field != want || o.status != http.StatusUnprocessableEntity || o.Text == "" {
					t.Errorf("%s with %q gave %+v, want an error in %s", path, changes, o, want)
				}
			}
		}
	}
	if r.watches() != "" {
		t.Errorf("saved %q", r.watches())
	}
}

func TestSavingAnUntouchedFormChangesNoByte(t *testing.T) {
	const watches = `# mine
- id: a
  title: "  two  spaces "
  url: WEB/page
  jq: |
    .items[]
    | .price
  above: 1,5
  decimal: ","
  cron: "0 9 1 * *"
  repeat: yes
  render: no
  notify: [hook, log]
  after: 2099-01-01
- {id: b, url: WEB/page, new_item: On, select: ul, every: 90 minutes, notify: log, timeout: 5s, after: 2099-01-01}
- {id: c, url: WEB/page, contains: c, cron: "*/15  9-17 * * 1-5", after: 2099-01-01}
- {id: é.1, url: WEB/page, contains: "token=abc", every: hourly, link: "https://example.com/?key=1", after: 2099-01-01}
`
	r := newRig(t, watches, nil)
	for _, id := range []string{"a", "b", "c", "é.1"} {
		if o := r.post(watchPath(id)+"/edit/save", r.editForm(id)); o.Failed || r.watches() != watches {
			t.Errorf("%s gave %+v, and saved\n%s", id, o, r.watches())
		}
	}
	if r.post("/watch/a/edit/save", r.editForm("a", "every=1d")); r.detail("a").Draft.Get("cron") != "" || r.detail("a").Draft.Get("every") != "1d" {
		t.Errorf("an interval did not replace the cron in\n%s", r.watches())
	}
}

func TestAnInvalidPageWatchCanBeCorrected(t *testing.T) {
	for _, c := range []struct{ entry, id, change string }{
		{"- {id: x, url: WEB/page, contains: a, every: 1s}", "x", "every=1h"},
		{"- {id: x, url: WEB/page}", "x", "value=a"},
		{"- {id: x, url: WEB/page, contains: a, lacks: b}", "x", ""},
		{"- {url: WEB/page, contains: a}", "line-1", ""},
		{"- {id: two words, url: WEB/page, contains: a}", "line-1", ""},
	} {
		r := newRig(t, c.entry+"\n", nil)
		o := r.post("/watch/"+c.id+"/edit/save", r.editForm(c.id, c.change))
		if watches := r.dispatcher.Snapshot().Watches; o.Failed || len(watches) != 1 || watches[0].Status == dispatcher.Invalid {
			t.Errorf("%s gave %+v and %+v", c.entry, o, watches)
		}
	}
}

func TestAnEditMadeMeanwhileIsNotOverwritten(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, contains: a}\n", nil)
	form := r.editForm("x", "title=From the form")
	const byHand = "- {id: x, url: WEB/page, contains: by hand}\n"
	r.write(r.dir.Watches(), byHand)
	if o := r.post("/watch/x/edit/save", form); o.status != http.StatusConflict || r.watches() != byHand {
		t.Errorf("got %+v, and saved %q", o, r.watches())
	}
}

func TestWhatTrySawIsTheBaseline(t *testing.T) {
	r := newRig(t, "", nil)
	form := r.formWith("condition=changes", "title=same")
	wantText(t, string(r.post("/add/try", form).HTML), "Ready to compare", "compared with", "Closed for now")
	r.web.set("/page", "<p>Open at last</p>")
	r.post("/add/save", r.formWith("condition=changes", "title=other", "select=p"))
	r.post("/add/save", form)
	r.do(dispatcher.TickAll, "")
	if got := r.messages(); len(got) != 1 || got[0].ID != "same" {
		t.Errorf("sent %+v, want the change between Try and Save, of the question that was tried", got)
	}
}

func TestTryShowsAFailedCheck(t *testing.T) {
	r := newRig(t, "", nil)
	wantText(t, string(r.post("/add/try", r.formWith("url=WEB/missing")).HTML), "Could not check", "404")
}

func TestSavesAtOnceGetAnIDEach(t *testing.T) {
	r := newRig(t, "", nil)
	var saves sync.WaitGroup
	for i := range 8 {
		saves.Go(func() {
			if o := r.post("/add/save", r.formWith("title=same", fmt.Sprint("value=open ", i))); o.Failed {
				t.Error(o.Text)
			}
		})
	}
	saves.Wait()
	wantText(t, r.watches(), "id: same\n", "id: same-8\n")
}

func TestWithScheme(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com/a?b=c:d": "https://example.com/a?b=c:d", "localhost:8080": "https://localhost:8080", "//example.com": "https://example.com",
		"example.com/?next=https://other.example": "https://example.com/?next=https://other.example", "[::1]/a": "https://[::1]/a",
		"HTTP://example.com": "HTTP://example.com", "mailto:a@example.com": "mailto:a@example.com", "": "",
	} {
		if got := withScheme(typed); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestAnIDFromAnAddressHasNoCredentials(t *testing.T) {
	if got := watch.Slug(watch.AddressWords("https://me:secret@www.shop.example/a/boots/x9Kq2Lm7Zr4T.html?token=secret", 1)); got != "shop-example-boots" {
		t.Errorf("got %q", got)
	}
}

func TestChoosingUsesTheBrowserOfTheConfig(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page": "<p>Closed</p>"})
	r.write(r.dir.Config(), "browser: "+r.dir.File("no-such-browser")+"\n")
	wantText(t, r.post("/add/parts", r.formWith("render=true")).Text, "no-such-browser")
}
