package check

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"apollobar/internal/fake/membertest"
	"apollobar/internal/fake/secrettest"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/internal/signin"
)

func TestASignInThatHasEndedIsNeverNews(t *testing.T) {
	secrettest.Use(t)
	browser, site, store := membertest.Browser(t), membertest.Start(t), signin.Store(t.TempDir())
	orders := func(kind, text string) watch.Watch {
		w := urlWatch(site.URL+"/orders", kind, text)
		w.Set("signed_in", "true")
		return w
	}
	run := func(w watch.Watch, memory question.Memory) question.Result {
		r := await(t, start(t, New("1"), Job{Watch: w, Memory: memory, SignIns: store, Browser: browser})[0])
		expectHidden(t, r, membertest.Private)
		return r
	}
	expect(t, run(orders("lacks", "waiting"), question.Memory{}), "signed out", "no sign-in", "apollo-watch sign-in "+site.URL)
	address, _ := url.Parse(site.URL + "/orders")
	if err := store.SignIn(t.Context(), browser, address, site.Entered); err != nil {
		t.Fatal(err)
	}

	site.Serve(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<title>%s</title><p>Your order is waiting for %s</p><a href=/logout>Leave</a>`, w.Header().Get("Set-Cookie"), r.Header.Get("Cookie"))
	})
	jobs := []Job{{Watch: urlWatch(site.URL+"/orders", "contains", "waiting")}}
	for i := range 8 {
		jobs = append(jobs, Job{Watch: orders("contains", "waiting"), SignIns: store, Browser: browser})
		jobs[i+1].Watch.Set("url", fmt.Sprint(site.URL, "/orders/", i))
	}
	jobs[1].Watch.Set("render", "true")
	results := start(t, New("1"), jobs...)
	expect(t, await(t, results[0]), "redirect to sign-in", "apollo-watch sign-in", "signed_in: true")
	for _, result := range results[1:] {
		r := await(t, result)
		expect(t, r, met, "session=•••")
		expectHidden(t, r, membertest.Private)
	}

	site.Serve(page(`<p>Your order is waiting</p><a href=/logout>Leave</a>`))
	watches, memories := []watch.Watch{orders("lacks", "waiting"), orders("changes", ""), orders("exists", "")}, make([]question.Memory, 3)
	for i, want := range []string{notYet, notYet, met} {
		r := run(watches[i], question.Memory{})
		expect(t, r, want)
		memories[i] = r.Memory
	}
	site.Serve(reply(503, `<a href=/login>Sign in</a>`))
	expect(t, run(watches[0], memories[0]), "status 503")

	shop := "<p>" + strings.Repeat("We sell boots and hats. ", 200)
	for _, c := range []struct {
		sign     string
		stranger http.HandlerFunc
	}{
		{"redirects to", redirectTo("/login")},
		{"401", reply(401, "")},
		{"403", reply(403, "<p>Members only</p>")},
		{"asks to sign in", page(shop + `<input type=password>`)},
		{"asks to sign in", reply(404, `<p>Not found</p><a href=/login>Logga in</a>`)},
		{"no longer offers to sign out", page(shop)},
		{"withdrawn", page(`{"orders": []}`, "Content-Type", "application/json", "Set-Cookie", "session=; Path=/; Max-Age=0")},
	} {
		site.End(c.stranger)
		for i, w := range watches {
			expect(t, run(w, memories[i]), "signed out", c.sign, "apollo-watch sign-in")
		}
	}
}
