package check

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"apollobar/internal/fake/modeltest"
	"apollobar/internal/model"
	"apollobar/internal/question"
	"apollobar/internal/system/home"
)

func expectHidden(t *testing.T, r question.Result, value string) {
	t.Helper()
	kept, _ := r.Baseline.KeptText()
	if text := strings.ToLower(asJSON(r) + kept); strings.Contains(text, strings.ToLower(value[:min(len(value), 8)])) {
		t.Errorf("the result gives away %s: %.2000s", value, text)
	}
}

func TestASecretThatThePageRepeatsIsHiddenInAllThatLeaves(t *testing.T) {
	server := modeltest.Start(t, modeltest.Finds("The parcel of ••• has left the depot."))
	settings := model.Defaults()
	settings.URL, settings.Name = server.URL, "test"
	options := question.Options{Model: func() (*model.Model, error) { return model.New(settings, home.Dir(t.TempDir())), nil }}
	for name, value := range map[string]string{"short": "zq7x", "in capitals": "wombatfeather", "a number": "90817263", "cut short": strings.Repeat("kw4", 100)} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("KEY", value)
			echo := func(more string) http.HandlerFunc {
				return page(fmt.Sprintf(`<title>For %[1]s</title><p>The parcel of %[1]s has left the depot.<ul><li><a href="/a">First</a>%s</ul>`, strings.ToUpper(value), more))
			}
			s := newSite(t, nil)
			for _, c := range [][3]string{{"contains", "parcel"}, {"lacks", "lost"}, {"matches", `of \S+`}, {"changes"}, {"new_item", "", "li"}, {"contains", "x", "#absent"}} {
				w := track(t, urlWatch(s.URL+"/?k=${env:KEY}", c[0], c[1]))
				w.watch.Set("select", c[2])
				s.serve(echo(""))
				expectHidden(t, w.check(), value)
				s.serve(echo(fmt.Sprintf(`<li><a href="/b?k=%[1]s">Second for %[1]s</a>`, value)))
				r := w.check()
				if expectHidden(t, r, value); !r.Met && c[2] != "#absent" || strings.Contains(r.Evidence, "- ") || r.Link != "" {
					t.Errorf("%s: got %s", c[0], asJSON(r))
				}
			}
			r := await(t, start(t, New("1"), Job{Watch: urlWatch(s.URL+"/?k=${env:KEY}", "ask", "Has it left?"), Options: options})[0])
			for _, call := range server.Calls() {
				expectHidden(t, question.Result{Seen: call.Prompt}, value)
			}
			expectHidden(t, r, value)
			expect(t, r, met)
		})
	}
}

func TestASecretAddressWhosePathIsATagsName(t *testing.T) {
	s := newSite(t, page(`<p>Boots</p><script>let a</script><p>Sold out</p>`))
	t.Setenv("ADDRESS", s.URL+"/script")
	expect(t, checkOnce(t, urlWatch("${env:ADDRESS}", "lacks", "Sold out")), notYet)
	w := track(t, urlWatch("${env:ADDRESS}", "changes", ""))
	expect(t, w.check(), notYet)
	s.serve(page(`<p>Boots</p><script>let a</script><p>In stock</p>`))
	expect(t, w.check(), met, "+ In stock")
}

func TestHidingLosesNoChange(t *testing.T) {
	t.Setenv("FROM", "staging")
	t.Setenv("TO", "production")
	filler := strings.Repeat("<p>A line that stays as it is</p>", 3000) // so that the baseline is packed
	s := newSite(t, page(filler+"<p>Now in staging</p>"))
	w := track(t, urlWatch(s.URL+"/?from=${env:FROM}&to=${env:TO}", "changes", ""))
	expectHidden(t, w.check(), "staging")
	s.serve(page(filler + "<p>Now in staging</p><!-- other bytes -->"))
	if r := w.check(); r.Met || r.NewBaseline {
		t.Errorf("the same text gave met %v, and a new baseline %v", r.Met, r.NewBaseline)
	}
	s.serve(page(filler + "<p>Now in production</p>"))
	expect(t, w.check(), met, "- Now in •••\n+ Now in •••")
}

func TestAPriceThatSpellsASecretStillDrops(t *testing.T) {
	t.Setenv("ID", "90817")
	s := newSite(t, page("<p>$90817</p>"))
	w := track(t, urlWatch(s.URL+"/?id=${env:ID}", "drops", ""))
	w.watch.Set("select", "p")
	expectHidden(t, w.check(), "90817")
	s.serve(page("<p>$90816</p>"))
	r := w.check()
	expect(t, r, met, "it was $•••")
	expectHidden(t, r, "90817")
}

func TestABaselineThatAReleaseMadeOfAMaskedPage(t *testing.T) {
	t.Setenv("KEY", "hunter2")
	t.Setenv("PIN", "zq7x")
	list := func(key string, items ...string) http.HandlerFunc {
		text := []byte("<p>Pin zq7x</p>")
		for _, item := range items {
			text = fmt.Appendf(text, `<li><a href="/%s?k=%s">%[1]s for %[2]s</a></li>`, item, key)
		}
		return page(string(text))
	}
	s := newSite(t, nil)
	for kind, part := range map[string]string{"changes": "body", "new_item": "li"} {
		for _, changesMeanwhile := range []bool{false, true} {
			// Without a reference nothing is hidden, so this is what that release stored.
			s.serve(list("•••", "First"))
			w := track(t, urlWatch(s.URL, kind, ""))
			w.watch.Set("select", part)
			w.check()
			w.watch.SetList("headers", []string{"X-Key: ${env:KEY}", "X-Pin: ${env:PIN}"})
			if s.serve(list("hunter2", "First")); !changesMeanwhile {
				r := w.check()
				expect(t, r, notYet)
				if expectHidden(t, r, "zq7x"); !r.NewBaseline {
					t.Errorf("%s: the old baseline stays", kind)
				}
			}
			s.serve(list("hunter2", "First", "Second"))
			r := w.check()
			if expect(t, r, met, "Second for •••"); strings.Contains(r.Evidence, "First") || r.Link != "" {
				t.Errorf("%s: got %s", kind, asJSON(r))
			}
			w.memory.Last = question.Answer{}
			expect(t, w.check(), notYet)
		}
	}
}

func TestASecretThatComesBackGoesToNoOtherPort(t *testing.T) {
	expectNoLeakToAnotherPort(t, false)
}

func TestARenderTakesNoSecretToAnotherPort(t *testing.T) {
	useBrowser(t)
	expectNoLeakToAnotherPort(t, true)
}

func expectNoLeakToAnotherPort(t *testing.T, render bool) {
	t.Setenv("KEY", "zq7x")
	other := newSite(t, page("<p>Elsewhere</p>"))
	s := newSite(t, routes{
		"/cookie":  redirectTo(strings.Replace(other.URL, "127.0.0.1", "a.shop.localhost", 1), "Set-Cookie", "key=zq7x; Domain=shop.localhost"),
		"/address": redirectTo(other.URL + "/?key=zq7x"),
	}.handle)
	for _, address := range []string{strings.Replace(s.URL, "127.0.0.1", "a.shop.localhost", 1) + "/cookie", s.URL + "/address"} {
		w := urlWatch(address, "contains", "Elsewhere")
		w.SetList("headers", []string{"X-Key: ${env:KEY}"})
		if render {
			w.Set("render", "true")
		}
		r := await(t, start(t, onLoopback(), Job{Watch: w})[0])
		if !r.Met || strings.HasSuffix(address, "/address") {
			expect(t, r, "redirects", "with a secret in it")
		}
		for _, got := range other.drain() {
			if strings.Contains(fmt.Sprint(got.URL, got.Header), "zq7x") {
				t.Errorf("another port got %s with %v", got.URL, got.Header)
			}
		}
	}
}

// onLoopback returns a Checker for which every name is 127.0.0.1.
func onLoopback() *Checker {
	c := New("1")
	c.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		_, port, _ := net.SplitHostPort(address)
		return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
	}
	return c
}

func TestASecretInAPagesNameRaisesNoDoubt(t *testing.T) {
	t.Setenv("ORDER", "Wombatfeather")
	s := newSite(t, page("<title>Wombatfeather</title><p>Waiting</p>"))
	w := track(t, urlWatch(s.URL+"/${env:ORDER}", "lacks", "Waiting"))
	expectHidden(t, w.check(), "Wombatfeather")
	s.serve(page("<title>Wombatfeather</title><p>Shipped</p>"))
	expect(t, w.check(), met)
}

func TestANewValueOfASecretIsNoNews(t *testing.T) {
	items := []string{"First"}
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for _, item := range items {
			fmt.Fprintf(w, `<li><a href="/%s?k=%s">%[1]s for %[2]s</a></li>`, item, r.FormValue("k"))
		}
	})
	for kind, part := range map[string]string{"changes": "", "new_item": "li"} {
		w := track(t, urlWatch(s.URL+"/?k=${env:KEY}", kind, ""))
		w.watch.Set("select", part)
		step := func(value, news string, listed ...string) {
			t.Helper()
			t.Setenv("KEY", value)
			items = listed
			r := w.check()
			if expectHidden(t, r, "hunter"); r.Met != (news != "") || !strings.Contains(r.Evidence, news) || strings.Contains(r.Evidence, "First") {
				t.Errorf("%s with %s and %q: got %s", kind, value, listed, asJSON(r))
			}
		}
		step("hunter2", "", "First")
		step("hunter3", "", "First")
		step("hunter3", "Second for •••", "First", "Second")
		step("hunter4", "Third for •••", "First", "Second", "Third")
		step("hunter5", "", "First", "Second", "Third")
	}
}
