package fetch

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"apollobar/internal/problem"
	"apollobar/internal/source/body"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s.URL
}

// reply answers with HTML, and with the pairs of header names and values.
func reply(status int, text string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text) // the client may have gone
	}
}

func page(text string, header ...string) http.HandlerFunc {
	return reply(http.StatusOK, text, header...)
}

func redirectTo(target string, header ...string) http.HandlerFunc {
	return reply(http.StatusFound, "", append(header, "Location", target)...)
}

func endless(w http.ResponseWriter, _ *http.Request) {
	for chunk := bytes.Repeat([]byte("more text "), 1000); ; {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// testClient is shared, so that whatever one request left in it would show in the next.
var testClient = NewClient("test", new(net.Dialer).DialContext)

// get returns the answer and its body. The error may be that of the body.
func get(t *testing.T, address string, header http.Header) (*Response, string, error) {
	t.Helper()
	into := body.NewStore().NewBuffer(t.Context())
	defer into.Reset()
	defer testClient.Close()
	answer, err := testClient.Get(t.Context(), Request{URL: parse(t, address), Header: header}, into, new(Progress))
	if err != nil {
		return nil, "", err
	}
	return answer, string(into.Bytes()), answer.BodyErr
}

func expectPage(t *testing.T, address string, header http.Header, want string) {
	t.Helper()
	if answer, got, err := get(t, address, header); err != nil || !answer.OK() || got != want {
		t.Fatalf("got %+v with %q, %v; want %q", answer, got, err, want)
	}
}

func TestRetryAfter(t *testing.T) {
	const date = "Tue, 01 Jan 2030 10:00:00 GMT"
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Tue, 01 Jan 2030 10:05:00 GMT": 5 * time.Minute, "Tue, 01 Jan 2030 09:00:00 GMT": 0,
		"99999999999999": 24 * time.Hour, "-5": 0, "soon": 0,
	} {
		answer, _, err := get(t, serve(t, reply(429, "", "Retry-After", value, "Date", date)), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := answer.RetryAfter(); got != want {
			t.Errorf("Retry-After: %s gave %v, want %v", value, got, want)
		}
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
	site := serve(t, countdown)
	expectPage(t, site+"/hop/10", nil, "<p>Arrived</p>")
	if _, _, err := get(t, site+"/hop/11", nil); err == nil || problem.From(err).Class != "redirects" || !strings.Contains(err.Error(), "limit of 10 redirects") {
		t.Errorf("got %v", err)
	}
}

func TestHeadersStayWithTheirSite(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "hunter2") || r.Header.Get("Authorization") != "" {
			t.Errorf("another site got %v", r.Header)
		}
		page("<p>Arrived</p>")(w, r)
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if password != "hunter2" || r.Header.Get("X-Key") != "hunter2" || r.Header.Get("Cookie") != "id=hunter2" ||
			r.UserAgent() != "mine" || r.Header.Get("Accept-Encoding") != "gzip" {
			t.Errorf("its own site got %v", r.Header)
		}
		redirectTo(map[string]string{"/a": "/b", "/b": other}[r.URL.Path])(w, r)
	})
	header := http.Header{"X-Key": {"hunter2"}, "Cookie": {"id=hunter2"}, "User-Agent": {"mine"}, "Accept-Encoding": {"br"}}
	expectPage(t, strings.Replace(site, "://", "://me:hunter2@", 1)+"/a", header, "<p>Arrived</p>")
}

func TestCookiesLastOneChain(t *testing.T) {
	var requests atomic.Int32
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.Header.Get("Cookie") == "seen=yes; mine=1" {
			page("<p>Arrived</p>")(w, r)
		} else {
			redirectTo("/item", "Set-Cookie", "seen=yes; Path=/")(w, r)
		}
	})
	header := http.Header{"Cookie": {"seen=no; mine=1"}}
	for range 2 {
		expectPage(t, site+"/item", header, "<p>Arrived</p>")
		if n := requests.Swap(0); n != 2 {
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
		"gzip":             {page(zipped, "Content-Encoding", "gzip"), ""},
		"x-gzip":           {page(zipped, "Content-Encoding", "x-gzip"), ""},
		"deflate":          {page(packed(zlib.NewWriter, text), "Content-Encoding", "deflate"), ""},
		"bare deflate":     {page(packed(zlib.NewWriter, text)[2:], "Content-Encoding", "deflate"), ""},
		"cut deflate":      {page(packed(zlib.NewWriter, text)[2:10], "Content-Encoding", "deflate"), "incomplete"},
		"no real encoding": {page(text, "Content-Encoding", "UTF-8"), ""},
		"brotli unasked":   {page(text, "Content-Encoding", "br"), "encoding"},
		"cut gzip":         {page(zipped[:len(zipped)-6], "Content-Encoding", "gzip"), "incomplete"},
		"not gzip":         {page(text, "Content-Encoding", "gzip"), "incomplete"},
		"short of length":  {page(text, "Content-Length", "1000"), "incomplete"},
		"a part unasked":   {reply(206, text, "Content-Range", "bytes 0-14/1000"), "incomplete"},
		"an unnamed part":  {reply(206, text), "incomplete"},
		"a part, all told": {reply(206, text, "Content-Range", "bytes 0-14/15"), ""},
		"cut chunks": {func(w http.ResponseWriter, r *http.Request) {
			page(text)(w, r)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}, "incomplete"},
		"hung up":         {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "no answer"},
		"past the limit":  {page(text + strings.Repeat(" ", 16<<20-len(text)+1)), "too large"},
		"announced":       {page(text, "Content-Length", "9000000000"), "too large"},
		"unpacks to 4 GB": {page(bomb, "Content-Encoding", "gzip"), "too large"},
		"endless":         {endless, "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			_, got, err := get(t, serve(t, c.handler), nil)
			if err == nil && (c.want != "" || got != text) || err != nil && problem.From(err).Class != c.want {
				t.Errorf("got %.40q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestAPartThatWasAskedForIsRead(t *testing.T) {
	site := serve(t, reply(206, "<p>In stock</p>", "Content-Range", "bytes 0-14/1000"))
	expectPage(t, site, http.Header{"Range": {"bytes=0-14"}}, "<p>In stock</p>")
}
