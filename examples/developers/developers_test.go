// Package developers_test runs each example as it is written, against a local stand-in for its service.
package developers_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func load(t *testing.T, file string) watch.Watch {
	t.Helper()
	entries, err := watch.Load(file, time.UTC)
	if err != nil || len(entries) != 1 || entries[0].Problem != nil {
		t.Fatalf("got %+v, %v", entries, err)
	}
	if advice := entries[0].Advice(); len(advice) > 0 {
		t.Errorf("add would warn: %q", advice)
	}
	return entries[0].Watch
}

func checkOnce(t *testing.T, w watch.Watch) question.Result {
	results := make(chan question.Result, 1)
	check.New("test").Begin([]check.Job{{Ctx: t.Context(), Watch: w, Done: func(r question.Result) { results <- r }}})
	return <-results
}

func TestServices(t *testing.T) {
	const (
		pullLink = "https://github.com/OWNER/REPO/pull/42"
		runLink  = "https://github.com/OWNER/REPO/actions/runs/30433642"
	)
	t.Setenv("TOKEN", "hunter2")
	for name, c := range map[string]struct {
		example, answer string
		// edits are pairs of what the answer says and what it says instead.
		edits         []string
		message, link string
	}{
		"open":   {"pull-request", "pull", nil, "", ""},
		"merged": {"pull-request", "pull", []string{`"open"`, `"closed"`, `"merged": false`, `"merged": true`}, "#42 was merged: Retry on a closed connection " + pullLink, pullLink},
		"closed": {"pull-request", "pull", []string{`"open"`, `"closed"`}, "#42 was closed without merging: Retry on a closed connection " + pullLink, pullLink},

		"queued":  {"ci-run", "run", nil, "", ""},
		"running": {"ci-run", "run", []string{"queued", "in_progress"}, "", ""},
		"passed":  {"ci-run", "run", []string{"queued", "completed", "null", `"success"`}, "Build on main ended in success: " + runLink, runLink},
		"failed":  {"ci-run", "run", []string{"queued", "completed", "null", `"failure"`}, "Build on main ended in failure: " + runLink, runLink},

		"same version": {"package", "pypi", nil, "", ""},
		"a candidate":  {"package", "pypi", []string{`"3.9",`, `"3.10rc1",`}, "", ""},
		"new version":  {"package", "pypi", []string{`"3.9",`, `"3.10",`}, "Version 3.10 is out, which is later than 3.9.", ""},

		"old record": {"dns", "dns", nil, "", ""},
		"no record":  {"dns", "dns", []string{`"Status": 0`, `"Status": 3`, `"Answer"`, `"Authority"`}, "", ""},
		"new record": {"dns", "dns", []string{"192.0.2.100", "192.0.2.10"}, "www.example.com. now points to 192.0.2.10", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := load(t, c.example+".yaml")
			answer := strings.NewReplacer(c.edits...).Replace(read(t, "testdata/"+c.answer+".json"))
			server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
				if c.example == "ci-run" && r.Header.Get("Authorization") != "Bearer hunter2" {
					rw.WriteHeader(http.StatusUnauthorized)
				}
				rw.Header().Set("Content-Type", "application/json; charset=utf-8")
				_, _ = io.WriteString(rw, answer)
			}))
			defer server.Close()
			address, _ := url.Parse(w.URL())
			w.Set("url", server.URL+address.RequestURI())
			headers := w.List("headers")
			for i := range headers {
				headers[i] = strings.Replace(headers[i], "${secret:github}", "${env:TOKEN}", 1)
			}
			w.SetList("headers", headers)
			if r := checkOnce(t, w); r.Failure != nil || r.Met != (c.message != "") || r.Evidence != c.message || r.Link != c.link {
				t.Errorf("got %+v, failure %+v", r, r.Failure)
			}
		})
	}
}

func serveCertificate(t *testing.T, expires time.Time) *httptest.Server {
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: []string{"example.com"}, NotBefore: expires.AddDate(-1, 0, 0), NotAfter: expires}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestCertificate(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("needs openssl")
	}
	against := func(server *httptest.Server) question.Result {
		w := load(t, "certificate.yaml")
		before, after, found := strings.Cut(w.Get("run"), "-connect example.com:443")
		if !found {
			t.Fatal("the example would reach another host")
		}
		w.Set("run", before+"-connect "+server.Listener.Addr().String()+after)
		return checkOnce(t, w)
	}
	for days, want := range map[int]bool{15: false, 13: true, -1: true} {
		expires := time.Now().UTC().AddDate(0, 0, days)
		r := against(serveCertificate(t, expires))
		if r.Failure != nil || r.Met != want || want && !strings.Contains(r.Evidence, "expires on "+expires.Format("Jan _2")) {
			t.Errorf("with %d days left: got %+v, failure %+v", days, r, r.Failure)
		}
	}
	down := serveCertificate(t, time.Now())
	down.Close()
	if r := against(down); r.Met || r.Failure == nil || !strings.Contains(r.Failure.Text(), "no certificate came") {
		t.Errorf("with the host down: got %+v, failure %+v", r, r.Failure)
	}
}

func TestTheManualQuotesEachExample(t *testing.T) {
	files, _ := filepath.Glob("*.yaml")
	for _, file := range files {
		if _, entry, _ := strings.Cut(read(t, file), "\n- id"); entry == "" || !strings.Contains(read(t, "../../docs/developers.md"), entry) {
			t.Errorf("docs/developers.md does not show %s as it is", file)
		}
	}
}
