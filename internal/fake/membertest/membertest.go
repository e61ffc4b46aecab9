// Package membertest is a site with a sign-in, which renews its cookie with every page and takes each only once.
package membertest

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

const (
	// Password is what the sign-in form types into itself.
	Password = "PRIVATE-password"
	// Private starts the password and every cookie.
	Private = "PRIVATE"
)

// Site has the form at /login. Every other path is for members.
type Site struct {
	*httptest.Server
	// Entered is closed once a browser shows the page that follows the form.
	Entered chan struct{}
	// Closes has that page close its window, as a person would.
	Closes atomic.Bool

	mu       sync.Mutex
	current  string
	member   http.HandlerFunc
	stranger http.HandlerFunc
}

// Start returns a Site that tells members of their orders, and sends strangers to the form.
func Start(t testing.TB) *Site {
	s := &Site{Entered: make(chan struct{})}
	s.Serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Your order is waiting</p>") })
	s.stranger = http.RedirectHandler("/login", http.StatusFound).ServeHTTP
	mux := http.NewServeMux()
	mux.Handle("/favicon.ico", http.NotFoundHandler())
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<h1>Sign in</h1><form method=post><input type=password name=password></form>
			<script>document.forms[0].password.value = %q; document.forms[0].submit()</script>`, Password)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.PostFormValue("password") == Password {
			s.renew(w)
			w.Header().Add("Set-Cookie", `theme={"dark":1}; Path=/; Max-Age=3600`)
			fmt.Fprintf(w, `<p>Welcome</p><script>fetch("/entered").then(() => %v && close())</script>`, s.Closes.Load())
		}
	})
	enter := sync.OnceFunc(func() { close(s.Entered) })
	mux.HandleFunc("/entered", func(http.ResponseWriter, *http.Request) { enter() })
	mux.HandleFunc("/", s.page)
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func (s *Site) renew(w http.ResponseWriter) {
	s.current = Private + rand.Text()
	http.SetCookie(w, &http.Cookie{Name: "session", Value: s.current, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
}

func (s *Site) page(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	s.mu.Lock()
	handler := s.stranger
	if c, err := r.Cookie("session"); err == nil && c.Value == s.current {
		s.renew(w)
		handler = s.member
	}
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	handler(w, r)
}

// Serve sets what a member gets.
func (s *Site) Serve(member http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.member = member
}

// End ends the session, and sets what a stranger gets.
func (s *Site) End(stranger http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current, s.stranger = "none", stranger
}

// Browser returns Chromium with a screen that nobody sees, and with no way off this machine.
// Each of its starts adds a line of its arguments to the file of its name with ".log".
func Browser(t testing.TB) string {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium")
	}
	path := filepath.Join(t.TempDir(), "browser")
	script := fmt.Sprintf("#!/bin/bash\necho \"$*\" >>\"$0.log\"\nexec %q --ozone-platform=headless --disable-gpu --no-proxy-server "+
		"'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \"$@\"\n", chromium)
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
