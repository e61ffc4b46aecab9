package check

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/setting"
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

func TestRetryAfter(t *testing.T) {
	const date = "Tue, 01 Jan 2030 10:00:00 GMT"
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Tue, 01 Jan 2030 10:05:00 GMT": 5 * time.Minute, "Tue, 01 Jan 2030 09:00:00 GMT": 0,
		"99999999999999": 24 * time.Hour, "-5": 0, "soon": 0,
	} {
		s := newSite(t, reply(429, "", "Retry-After", value, "Date", date))
		if got := checkOnce(t, urlWatch(s.URL, "contains", "x")).Failure.RetryAfter; got != want {
			t.Errorf("Retry-After: %s gave %v, want %v", value, got, want)
		}
	}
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
		t.Run(c.path+" "+string(c.kind), func(t *testing.T) {
			r := checkOnce(t, urlWatch(s.URL+c.path, c.kind, "Sold out"))
			expect(t, r, c.want)
			if strings.Contains(asJSON(r), "hunter2") {
				t.Errorf("a query in %s", asJSON(r))
			}
		})
	}
}

func countdown(w http.ResponseWriter, r *http.Request) {
	var n int
	if _, err := fmt.Sscanf(r.URL.Path, "/hop/%d", &n); err == nil && n > 0 {
		redirectTo(fmt.Sprint(n-1))(w, r)
	} else {
		page("<p>Arrived</p>")(w, r)
	}
}

func TestTenRedirectsAndNoMore(t *testing.T) {
	s := newSite(t, countdown)
	expect(t, checkOnce(t, urlWatch(s.URL+"/hop/10", "contains", "Arrived")), met)
	expect(t, checkOnce(t, urlWatch(s.URL+"/hop/11", "contains", "Arrived")), "redirects", "limit of 10 redirects")
}

func TestHeadersStayWithTheirSite(t *testing.T) {
	other := newSite(t, page("<p>Arrived</p>"))
	s := newSite(t, routes{"/a": redirectTo("/b"), "/b": redirectTo(other.URL)}.handle)
	w := urlWatch(strings.Replace(s.URL, "://", "://me:hunter2@", 1)+"/a", "contains", "Arrived")
	w.SetList("headers", setting.HeaderLines(http.Header{"X-Key": {"hunter2"}, "Cookie": {"id=hunter2"}, "User-Agent": {"mine"}, "Accept-Encoding": {"br"}}))
	expect(t, checkOnce(t, w), met)
	for _, r := range s.drain() {
		_, password, _ := r.BasicAuth()
		if password != "hunter2" || r.Header.Get("X-Key") != "hunter2" || r.Header.Get("Cookie") != "id=hunter2" ||
			r.UserAgent() != "mine" || r.Header.Get("Accept-Encoding") != "gzip" {
			t.Errorf("its own site got %v", r.Header)
		}
	}
	if header := other.drain()[0].Header; strings.Contains(fmt.Sprint(header), "hunter2") || header.Get("Authorization") != "" {
		t.Errorf("another site got %v", header)
	}
}

func TestCookiesLastOneChain(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") == "seen=yes; mine=1" {
			page("<p>Arrived</p>")(w, r)
		} else {
			redirectTo("/item", "Set-Cookie", "seen=yes; Path=/")(w, r)
		}
	})
	w := track(t, urlWatch(s.URL+"/item", "contains", "Arrived"))
	w.watch.SetList("headers", setting.HeaderLines(http.Header{"Cookie": {"seen=no; mine=1"}}))
	for range 2 {
		expect(t, w.check(), met)
		if n := len(s.drain()); n != 2 {
			t.Errorf("%d requests, want 2", n)
		}
	}
}

func packed[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var out strings.Builder
	w := newWriter(&out)
	io.WriteString(w, text) //nolint:errcheck // a Builder cannot fail
	w.Close()
	return out.String()
}

func TestBodies(t *testing.T) {
	const text = "<p>In stock</p>"
	zipped := packed(gzip.NewWriter, text)
	bomb := strings.Repeat(packed(gzip.NewWriter, strings.Repeat(" ", 1<<20)), 4096)
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"gzip":             {page(zipped, "Content-Encoding", "gzip"), met},
		"x-gzip":           {page(zipped, "Content-Encoding", "x-gzip"), met},
		"deflate":          {page(packed(zlib.NewWriter, text), "Content-Encoding", "deflate"), met},
		"bare deflate":     {page(packed(zlib.NewWriter, text)[2:], "Content-Encoding", "deflate"), met},
		"cut deflate":      {page(packed(zlib.NewWriter, text)[2:10], "Content-Encoding", "deflate"), "incomplete"},
		"no real encoding": {page(text, "Content-Encoding", "UTF-8"), met},
		"brotli unasked":   {page(text, "Content-Encoding", "br"), "encoding"},
		"cut gzip":         {page(zipped[:len(zipped)-6], "Content-Encoding", "gzip"), "incomplete"},
		"not gzip":         {page(text, "Content-Encoding", "gzip"), "incomplete"},
		"short of length":  {page(text, "Content-Length", "1000"), "incomplete"},
		"a part unasked":   {reply(206, text, "Content-Range", "bytes 0-14/1000"), "incomplete"},
		"an unnamed part":  {reply(206, text), "incomplete"},
		"a part, all told": {reply(206, text, "Content-Range", "bytes 0-14/15"), met},
		"cut chunks": {func(w http.ResponseWriter, r *http.Request) {
			page(text)(w, r)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}, "incomplete"},
		"hung up":         {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "no answer"},
		"past the limit":  {page(text + strings.Repeat(" ", 16<<20-len(text)+1)), "too large"},
		"announced":       {page(text, "Content-Length", "9000000000"), "too large"},
		"unpacks to 4 GB": {page(bomb, "Content-Encoding", "gzip"), "too large"},
		"endless":         {endless("text/html"), "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, checkOnce(t, urlWatch(newSite(t, c.handler).URL, "lacks", "Sold out")), c.want)
		})
	}
}

func TestAPartThatWasAskedForIsRead(t *testing.T) {
	w := urlWatch(newSite(t, reply(206, "<p>In stock</p>", "Content-Range", "bytes 0-14/1000")).URL, "contains", "In stock")
	w.SetList("headers", setting.HeaderLines(http.Header{"Range": {"bytes=0-14"}}))
	expect(t, checkOnce(t, w), met)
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
