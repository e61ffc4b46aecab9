package check

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

const challengePage = "<title>Just a moment...</title><p>Checking your browser</p>"

func TestPlainFetch(t *testing.T) {
	s := newSite(t, page("<p>Ultra 4 is here</p>"))
	expect(t, checkOnce(t, urlWatch(s.URL+"/a b?q=é x#part", "contains", "Ultra 4")), met, "Ultra 4")
	r := s.drain()[0]
	if r.UserAgent() != "ApolloBar/1.2.3" || r.RequestURI != "/a%20b?q=%C3%A9%20x" {
		t.Errorf("asked for %s as %s", r.RequestURI, r.UserAgent())
	}
	expect(t, checkOnce(t, urlWatch(s.URL, "contains", "Ultra 5")), notYet)
}

func TestStatuses(t *testing.T) {
	for status, cure := range map[int]string{
		300: "check the address", 302: "check the address", 304: "check the address", 401: "Authorization", 403: "apollo-watch sign-in",
		404: "exists: true", 410: "exists: true", 429: "less often", 500: "the site's", 599: "599;",
	} {
		s := newSite(t, reply(status, "<p>Nothing here</p>"))
		expect(t, checkOnce(t, urlWatch(s.URL, "lacks", "Sold out")), fmt.Sprintf("status %d", status), cure)
	}
}

func TestAnErrorDoesNotWaitForItsBody(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		reply(500, "<p>Oops")(w, r)
		w.(http.Flusher).Flush()
		hang(w, r)
	})
	expect(t, checkOnce(t, urlWatch(s.URL, "contains", "Oops")), "status 500")
}

func TestA404WhileWaitingForAPage(t *testing.T) {
	s := newSite(t, reply(404, "<p>Not found</p>"))
	exists, lacks := track(t, urlWatch(s.URL+"/results", "exists", "")), track(t, urlWatch(s.URL+"/results", "lacks", "Coming soon"))
	for range 5 {
		expect(t, exists.check(), notYet, "404 Not Found")
		expect(t, lacks.check(), "status 404", "exists")
	}
	s.serve(page("Results posted"))
	expect(t, exists.check(), met, "/results now answers 200 OK")
	expect(t, lacks.check(), met)
}

func TestABlockPageIsNotTheProduct(t *testing.T) {
	s := newSite(t, page("<p>Sold out</p>"))
	w := track(t, urlWatch(s.URL, "lacks", "Sold out"))
	expect(t, w.check(), notYet)
	s.serve(reply(403, "<h1>Access denied</h1>"))
	expect(t, w.check(), "status 403")
	s.serve(reply(202, "<p>One moment</p>", "X-Amzn-Waf-Action", "challenge"))
	expect(t, w.check(), "challenge")
	for _, handler := range []http.HandlerFunc{page(challengePage), page(""), reply(204, "")} {
		s.serve(handler)
		if r := w.check(); r.Failure == nil {
			t.Errorf("got %s", asJSON(r))
		}
	}
}

func endless(contentType string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for chunk := bytes.Repeat([]byte("more text "), 1000); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}
}

func TestExists(t *testing.T) {
	other := newSite(t, page("<p>Elsewhere</p>"))
	s := newSite(t, routes{
		"/":          page("<p>Home</p>"),
		"/empty":     reply(204, ""),
		"/gone":      reply(410, ""),
		"/broken":    reply(500, ""),
		"/private":   reply(403, ""),
		"/slash":     redirectTo("/slash/"),
		"/slash/":    page("<p>Here</p>"),
		"/lost":      redirectTo("/lost/"),
		"/soon":      redirectTo("/?from=soon&token=hunter2"),
		"/meta":      page(`<meta http-equiv="refresh" content="0; url=/">`),
		"/away":      redirectTo(other.URL + "/away"),
		"/download":  endless("application/octet-stream"),
		"/long":      endless("text/html"),
		"/cut":       page("<p>Here", "Content-Length", "100"),
		"/check":     page(challengePage),
		"/soft404":   page("<h1>Page not found</h1>"),
		"/check404":  reply(404, challengePage),
		"/to-check":  redirectTo("/check"),
		"/to-broken": redirectTo("/broken"),
	}.handle)
	challenge := outcome(checkOnce(t, urlWatch(s.URL+"/check", "contains", "x")))
	if challenge == met || challenge == notYet {
		t.Fatalf("a challenge page is %s", challenge)
	}
	for path, want := range map[string]string{
		"/": met, "/empty": met, "/slash": met, "/download": met, "/long": met,
		"/missing": notYet, "/gone": notYet, "/lost": notYet, "/soon": notYet, "/meta": notYet, "/away": notYet, "/soft404": notYet,
		"/broken": "status 500", "/to-broken": "status 500", "/private": "status 403", "/cut": "incomplete",
		"/check": challenge, "/check404": challenge, "/to-check": challenge,
	} {
		t.Run(path, func(t *testing.T) {
			r := checkOnce(t, urlWatch(s.URL+path, "exists", ""))
			expect(t, r, want)
			if strings.Contains(asJSON(r), "hunter2") {
				t.Errorf("a query in %s", asJSON(r))
			}
		})
	}

	results := start(t, New("1"), Job{Watch: urlWatch(s.URL+"/long", "exists", "")}, Job{Watch: urlWatch(s.URL+"/long", "contains", "more")})
	expect(t, await(t, results[0]), met)
	expect(t, await(t, results[1]), "too large")
}

func TestRedirects(t *testing.T) {
	other := newSite(t, page("<p>Welcome</p>"))
	s := newSite(t, routes{
		"/":              page("<p>Welcome</p>"),
		"/en-gb/":        page("<p>Welcome</p>"),
		"/new":           page("<p>Welcome</p>"),
		"/account/login": page("<p>Welcome</p>"),
		"/moved":         redirectTo("/new"),
		"/away":          redirectTo(other.URL + "/item?session=hunter2"),
		"/away-meta":     page(`<META HTTP-EQUIV="Refresh" CONTENT="0;URL='` + other.URL + `/item'"><p>Moved</p>`),
		"/away-header":   page("<p>Moved</p>", "Refresh", "0; url="+other.URL+"/item"),
		"/new/boots":     redirectTo("/new"),
		"/dropped":       redirectTo("/"),
		"/local":         redirectTo("/en-gb/"),
		"/members":       redirectTo("/account/login?next=/members"),
		"/loop":          redirectTo("/loop"),
		"/meta-loop":     page(`<meta http-equiv=refresh content="0;url=/meta-loop"><p>Wait</p>`),
		"/file":          redirectTo("file:///etc/hosts"),
		"/later":         page(`<meta http-equiv="refresh" content="900; url=/"><p>Sold out</p>`),
		"/noscript":      page(`<noscript><meta http-equiv="refresh" content="0; url=/"></noscript><p>Sold out</p>`),
	}.handle)
	for _, c := range []struct {
		path string
		kind string
		want string
	}{
		{"/moved", "lacks", met},
		{"/away", "lacks", "redirect to another site"},
		{"/away", "changes", "redirect to another site"},
		{"/away", "contains", notYet},
		{"/away-meta", "lacks", "redirect to another site"},
		{"/away-header", "lacks", "redirect to another site"},
		{"/dropped", "lacks", "redirect to home page"},
		{"/dropped", "changes", "redirect to home page"},
		{"/dropped", "below", "redirect to home page"},
		{"/dropped", "contains", notYet},
		{"/new/boots", "lacks", "redirect to another page"},
		{"/new/boots", "contains", notYet},
		{"/local", "lacks", "redirect to home page"},
		{"/members", "lacks", "redirect to sign-in"},
		{"/members", "contains", "redirect to sign-in"},
		{"/account/login", "lacks", met},
		{"/loop", "contains", "redirects"},
		{"/meta-loop", "contains", "redirects"},
		{"/file", "lacks", "redirects"},
		{"/later", "lacks", notYet},
		{"/noscript", "lacks", notYet},
	} {
		t.Run(c.path+" "+c.kind, func(t *testing.T) {
			r := checkOnce(t, urlWatch(s.URL+c.path, c.kind, "Sold out"))
			expect(t, r, c.want)
			if strings.Contains(asJSON(r), "hunter2") {
				t.Errorf("a query in %s", asJSON(r))
			}
		})
	}
}

func TestWhatAFetchFindsReachesTheResult(t *testing.T) {
	s := newSite(t, routes{
		"/busy": reply(429, "", "Retry-After", "120"),
		"/cut":  page("<p>In stock</p>", "Content-Length", "1000"),
		"/part": reply(206, "<p>In stock</p>", "Content-Range", "bytes 0-14/1000"),
	}.handle)
	if got := checkOnce(t, urlWatch(s.URL+"/busy", "contains", "x")).Failure.RetryAfter; got != 2*time.Minute {
		t.Errorf("Retry-After gave %v", got)
	}
	expect(t, checkOnce(t, urlWatch(s.URL+"/cut", "lacks", "Sold out")), "incomplete")
	part := urlWatch(s.URL+"/part", "contains", "In stock")
	part.SetList("headers", []string{"Range: bytes=0-14"})
	expect(t, checkOnce(t, part), met)
}

func TestPageTimeouts(t *testing.T) {
	s := newSite(t, routes{"/silent": hang, "/stalls": func(w http.ResponseWriter, r *http.Request) {
		page("<p>In stock</p>")(w, r)
		w.(http.Flusher).Flush()
		hang(w, r)
	}}.handle)
	silent, stalls := urlWatch(s.URL+"/silent", "lacks", "Sold out"), urlWatch(s.URL+"/stalls", "lacks", "Sold out")
	silent.Timeout, stalls.Timeout = time.Second, time.Second
	results := start(t, New("1"), Job{Watch: silent}, Job{Watch: stalls})
	expect(t, await(t, results[0]), "timeout", "timed out after 1s waiting for")
	expect(t, await(t, results[1]), "timeout", "was complete")
}
