package dashboard

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/fake/secrettest"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

// patient bounds every wait in these tests. It is reached only when one fails.
const patient = 30 * time.Second

func TestMain(m *testing.M) {
	sender.Main()
	os.Setenv(secrettest.BusVariable, "unix:path=/nonexistent") // never the tester's own desktop or keychain
	code := m.Run()
	closeBrowser()
	os.Exit(code)
}

// rig is an agent's dispatcher and dashboard in a scratch home, and a web site to watch.
type rig struct {
	t          testing.TB
	dir        home.Dir
	dispatcher *dispatcher.Dispatcher
	server     *Server
	web        *web
}

// newRig writes watches with WEB standing for the site's address. The channel
// "log" keeps its messages, and "dead" always fails.
func newRig(t testing.TB, watches string, pages map[string]string) *rig {
	t.Helper()
	r := &rig{t: t, dir: home.Dir(t.TempDir()), web: newWeb(t, pages)}
	r.write(r.dir.Config(), `notify: [log]
fallback: [log]
channels:
  log: {type: command, run: "cat >> '`+r.dir.File("messages")+`'"}
  dead: {type: command, run: "echo no route >&2; exit 7"}
  hook: {type: webhook, url: "WEB/hook/SECRET-path", headers: {X-Key: SECRET-hook}}
`)
	if watches != "" {
		r.write(r.dir.Watches(), watches)
	}
	var err error
	if r.dispatcher, err = dispatcher.Open(r.dir, dispatcher.Options{Agent: true}); err != nil {
		t.Fatal(err)
	}
	r.server = New(r.dispatcher)
	t.Cleanup(func() {
		if err := r.server.Close(); err != nil {
			t.Error(err)
		}
		if err := r.dispatcher.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

func (r *rig) write(path, text string) {
	r.t.Helper()
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "WEB", r.web.URL)), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// file is empty if there is none.
func (r *rig) file(path string) string {
	data, _ := os.ReadFile(path)
	return strings.ReplaceAll(string(data), r.web.URL, "WEB")
}

func (r *rig) watches() string { return r.file(r.dir.Watches()) }

func (r *rig) messages() []notifiers.Message {
	r.t.Helper()
	var messages []notifiers.Message
	for line := range strings.Lines(r.file(r.dir.File("messages"))) {
		var m notifiers.Message
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			r.t.Fatal(err)
		}
		messages = append(messages, m)
	}
	return messages
}

func (r *rig) do(action dispatcher.Action, id string) {
	r.t.Helper()
	if _, err := r.dispatcher.Do(r.t.Context(), dispatcher.Request{Action: action, ID: id}); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) detail(id string) dispatcher.Detail {
	r.t.Helper()
	detail, err := r.dispatcher.Detail(id)
	if err != nil {
		r.t.Fatal(err)
	}
	return detail
}

// address gives a path the dashboard's host and token.
func (r *rig) address(path string) string {
	r.t.Helper()
	path, query, _ := strings.Cut(path, "?")
	address, err := r.server.address(path)
	if err != nil {
		r.t.Fatal(err)
	}
	return strings.TrimSuffix(address+"&"+query, "&")
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send follows no redirect.
func (r *rig) send(method, address string, form url.Values, adjust func(*http.Request)) answer {
	r.t.Helper()
	req, err := http.NewRequestWithContext(r.t.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		r.t.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if adjust != nil {
		adjust(req)
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		r.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return answer{resp.StatusCode, resp.Header, string(body)}
}

func (r *rig) get(path string) answer {
	r.t.Helper()
	return r.send(http.MethodGet, r.address(path), nil, nil)
}

// post waits for the outcome, as the page does.
func (r *rig) post(path string, form url.Values) outcome {
	r.t.Helper()
	a := r.send(http.MethodPost, r.address(path), form, nil)
	for {
		o := outcome{status: a.status}
		if err := json.Unmarshal([]byte(a.body), &o); err != nil {
			r.t.Fatalf("POST %s answered %d %q", path, a.status, a.body)
		}
		if o.Job == "" {
			return o
		}
		time.Sleep(20 * time.Millisecond)
		a = r.send(http.MethodGet, "http://"+r.server.site.host+o.Job, nil, nil)
	}
}

// formWith is a valid new watch, with each "name=value" set and each "name" left out.
func (r *rig) formWith(changes ...string) url.Values {
	form := url.Values{"url": {r.web.URL + "/page"}, "condition": {"contains"}, "value": {"open"}, "notify": {"log"}}
	return r.changed(form, changes...)
}

func (r *rig) changed(form url.Values, changes ...string) url.Values {
	for _, change := range changes {
		if name, value, set := strings.Cut(change, "="); set {
			form.Set(name, strings.ReplaceAll(value, "WEB", r.web.URL))
		} else {
			form.Del(name)
		}
	}
	return form
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patient); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// web serves pages that a test can change. A page that is just a number is that
// status, and "hang" gives no answer until the page is changed.
type web struct {
	*httptest.Server
	mu       sync.Mutex
	pages    map[string]string
	requests []*http.Request
}

func newWeb(t testing.TB, pages map[string]string) *web {
	w := &web{pages: map[string]string{"/page": "<p>Closed for now</p>"}}
	for path, page := range pages {
		w.set(path, page)
	}
	w.Server = httptest.NewServer(w)
	t.Cleanup(w.Close)
	return w
}

func (w *web) set(path, page string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages[path] = page
}

func (w *web) page(path string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pages[path]
}

func (w *web) received() []*http.Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return append([]*http.Request{}, w.requests...)
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.requests = append(w.requests, r)
	w.mu.Unlock()
	for w.page(r.URL.Path) == "hang" && r.Context().Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	page := w.page(r.URL.Path)
	if status, err := strconv.Atoi(page); err == nil {
		out.WriteHeader(status)
		return
	}
	if page == "" {
		http.NotFound(out, r)
		return
	}
	if strings.HasPrefix(page, "<") {
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
	}
	_, _ = io.WriteString(out, page) // a check that was cancelled has gone
}

// manyWatches are not due for years.
func manyWatches(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "- {id: w%d, title: Watch %[1]d, url: WEB/page, contains: open, after: 2099-01-01}\n", i)
	}
	return b.String()
}

// captured lists what the first group of pattern matches in text.
func captured(pattern, text string) []string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

func wantText(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
