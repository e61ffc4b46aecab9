package signin

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"apollobar/internal/fake/membertest"
	"apollobar/internal/fake/secrettest"
	"apollobar/internal/problem"
	"apollobar/internal/source/body"
	"apollobar/internal/source/cookie"
	"apollobar/internal/source/fetch"
	"apollobar/internal/source/render"
)

type getter func(context.Context, fetch.Request, *body.Buffer, *fetch.Progress) (*fetch.Response, error)

func read(ctx context.Context, s Store, u *url.URL, get getter) (string, error) {
	session, err := s.Open(ctx, u)
	if err != nil {
		return "", err
	}
	defer session.Close()
	page := body.NewStore().NewBuffer(ctx)
	defer page.Reset()
	_, err = get(ctx, fetch.Request{URL: u, Jar: session.Jar()}, page, new(fetch.Progress))
	return string(page.Bytes()), err
}

func expectError(t *testing.T, err error, class, words string) {
	t.Helper()
	if err == nil || problem.From(err).Class != class || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q of class %q", err, words, class)
	}
}

func expectNothingPrivate(t *testing.T, folder string) {
	t.Helper()
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.Type().IsRegular() {
			return nil
		}
		// A browser scrambles a cookie's value with a key that everyone knows, and leaves its name.
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(membertest.Private)) || entry.Name() == "Cookies" && bytes.Contains(data, []byte("session")) {
			t.Errorf("%s holds a cookie or the password", path)
		}
		return nil
	})
}

func TestASignInServesFetchesAndRenders(t *testing.T) {
	keychain, browser, site := secrettest.Use(t), membertest.Browser(t), membertest.Start(t)
	store := Store(t.TempDir())
	profiles, err := os.MkdirTemp("/tmp", "ab") // t.TempDir is too long a path for the browser's socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profiles)
	t.Setenv("TMPDIR", profiles)
	u, _ := url.Parse(site.URL + "/orders")
	client := fetch.NewClient("test", new(net.Dialer).DialContext)
	defer client.Close()
	rendered := render.Browser{Path: browser, Patience: 5 * time.Second}.Get
	expectMember := func(get getter) {
		t.Helper()
		if page, err := read(t.Context(), store, u, get); !strings.Contains(page, "Your order") {
			t.Errorf("got %q, %v", page, err)
		}
	}

	_, err = store.Open(t.Context(), u)
	expectError(t, err, fetch.SignedOutClass, "apollo-watch sign-in "+site.URL)
	site.Closes.Store(true)
	if err := store.SignIn(t.Context(), browser, u, nil); err != nil {
		t.Fatal(err)
	}
	starts, _ := os.ReadFile(browser + ".log")
	if window, _, _ := strings.Cut(string(starts), "\n"); !strings.HasSuffix(window, u.String()) || strings.Contains(window, "debugging") || strings.Contains(window, "--headless") {
		t.Errorf("the window was started with %s", window)
	}

	t.Log("the cookie has no expiry, and is good only once")
	var checks sync.WaitGroup
	for _, get := range []getter{client.Get, client.Get, rendered, client.Get, client.Get, client.Get} {
		checks.Go(func() { expectMember(get) })
	}
	checks.Wait()

	t.Log("another process has its turn first")
	lock := flock.New(strings.TrimSuffix(store.path(cookie.SiteOf(u)), extension) + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	_, err = store.Open(brief, u)
	expectError(t, err, class, "another Apollo Bar process")
	lock.Close()

	t.Log("another port gets no cookie, and a renewal outlasts a failure")
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.URL, r.Header), membertest.Private) || r.Header.Get("Cookie") != "" {
			t.Errorf("another site got %s with %v", r.URL, r.Header)
		}
	}))
	defer other.Close()
	for _, get := range []getter{client.Get, rendered} {
		site.Serve(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+"/?"+r.Header.Get("Cookie"), http.StatusFound)
		})
		_, err = read(t.Context(), store, u, get)
		expectError(t, err, fetch.SignedOutClass, "with one of its cookies")
	}
	site.Serve(http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	if _, err = read(t.Context(), store, u, client.Get); err != nil {
		t.Error(err)
	}
	site.Serve(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/data" {
			expectNothingPrivate(t, profiles)
		}
		fmt.Fprintf(w, `<p>Your order %s</p><script src="%s/count.js"></script><script>fetch("/data")</script>`, r.Header.Get("Cookie"), other.URL)
	})
	expectMember(rendered)
	if page, _ := read(t.Context(), store, u, client.Get); !strings.Contains(page, `theme={"dark":1}`) {
		t.Errorf("got %q", page)
	}

	expectNothingPrivate(t, string(store))
	if left, _ := os.ReadDir(profiles); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	copied, _ := os.ReadFile(store.path(cookie.SiteOf(u)))
	expectError(t, store.SignOut(t.Context(), "shop.test"), class, "name one of these: "+u.Host)
	if err := store.SignOut(t.Context(), cookie.SiteOf(u)); err != nil || keychain.Count() != 0 || len(store.sites()) > 0 {
		t.Errorf("signing out left %d keys and %q: %v", keychain.Count(), store.sites(), err)
	}
	for _, restored := range [][]byte{copied, copied[:20]} {
		if err := os.WriteFile(store.path(cookie.SiteOf(u)), restored, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err = store.Open(t.Context(), u)
		expectError(t, err, fetch.SignedOutClass, "its key is not in this keychain")
	}
}

func TestASignInThatFailsKeepsNothing(t *testing.T) {
	store, u := Store(t.TempDir()), &url.URL{Scheme: "http", Host: "127.0.0.1:1"}
	browser := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(browser, []byte("#!/bin/bash\ntouch \"$0.ran\"; echo '[1:ERROR:x.cc] Missing X server' >&2; exit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	secrettest.None(t)
	expectError(t, store.SignIn(t.Context(), browser, u, nil), "secret", "there is no keychain here")
	if _, err := os.Stat(browser + ".ran"); err == nil {
		t.Error("a window opened although nothing could be kept")
	}
	keychain := secrettest.Use(t)
	expectError(t, store.SignIn(t.Context(), browser, u, nil), "browser", "(Missing X server)")
	if keychain.Count() != 0 || len(store.sites()) > 0 {
		t.Errorf("it left %d keys and %q", keychain.Count(), store.sites())
	}
}
