package dashboard

import (
	"strings"
	"testing"
)

func TestNoReferenceIsWrittenOrMoved(t *testing.T) {
	t.Setenv("TOKEN", "SECRET-value")
	const entry = "- id: a\n  url: WEB/page?k=${env:TOKEN}\n  contains: open\n- id: b\n  url: WEB/page\n  contains: open\n  headers: {X-Key: '${env:TOKEN}'}\n" +
		"- id: c\n  url: WEB/page\n  contains: open\n  body: 'k=${env:TOKEN}'\n"
	r := newRig(t, entry, nil)
	elsewhere := newWeb(t, nil)
	for _, path := range writes {
		if path = strings.Replace(path, "/shop/", "/a/", 1); strings.HasPrefix(path, "/add/") || strings.Contains(path, "/edit/") {
			for _, address := range []string{"/page?k=${env:TOKEN}", "/${ SECRET:x}"} {
				if o := r.post(path, r.editForm("a", "url="+elsewhere.URL+address)); !o.Failed || o.Field != "url" {
					t.Errorf("%s with %s gave %+v", path, address, o)
				}
			}
		}
	}
	shown := r.editForm("a").Get("url")
	for id, address := range map[string]string{"a": strings.Replace(shown, r.web.URL, elsewhere.URL, 1), "b": elsewhere.URL + "/page", "c": elsewhere.URL + "/page"} {
		for _, action := range []string{"try", "save"} {
			if o := r.post("/watch/"+id+"/edit/"+action, r.editForm(id, "url="+address)); !o.Failed {
				t.Errorf("%s of %s gave %+v", action, id, o)
			}
		}
	}
	if r.watches() != entry || len(elsewhere.received()) > 0 {
		t.Fatalf("the file is %q, and the other site got %d requests", r.watches(), len(elsewhere.received()))
	}

	if o := r.post("/watch/a/edit/save", r.editForm("a", "value=shut")); o.Failed || r.watches() != strings.Replace(entry, "open", "shut", 1) {
		t.Errorf("an edit beside a reference gave %+v and %q", o, r.watches())
	}
}
