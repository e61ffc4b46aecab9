package notifycenter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"apollobar/internal/system/home"
)

var allowed = settings{authorized, enabled, enabled}

// standIn answers as Notification Center does, from another thread, and panics
// where the real one would abort.
type standIn struct {
	id      string
	current settings
	refusal error
	// unsigned is an app that macOS refuses to ask about. missed is a prompt that nobody answers in its minute.
	unsigned, missed bool
	// silent names a call that never replies.
	silent string
	// during runs inside each call and callback.
	during func(call string)

	mu       sync.Mutex
	calls    []string
	delegate delegate
	posted   []Notification
	// registered is the bundle that LaunchServices knows.
	registered string
}

func (s *standIn) enter(call string) (replies bool) {
	s.mu.Lock()
	s.calls = append(s.calls, call)
	loaded := slices.Contains(s.calls, "load")
	s.mu.Unlock()
	if call != "load" && (!loaded || s.id == "") {
		panic("bundleProxyForCurrentProcess is nil")
	}
	if s.during != nil {
		s.during(call)
	}
	return call != s.silent
}

func (s *standIn) called() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.calls, " ")
}

func (s *standIn) load() string { s.enter("load"); return s.id }

func (s *standIn) setDelegate(d delegate) error {
	s.enter("setDelegate")
	s.delegate = d
	return nil
}

func (s *standIn) refuseNap() bool { return s.enter("refuseNap") }

func (s *standIn) settings(reply func(settings)) {
	if s.enter("settings") {
		s.mu.Lock()
		defer s.mu.Unlock()
		go reply(s.current)
	}
}

func (s *standIn) set(current settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = current
}

func (s *standIn) register(_ context.Context, bundle string) error {
	s.registered = bundle
	return nil
}

// ask stores a refusal, with one and the same error, whatever its reason.
func (s *standIn) ask(reply func(error)) {
	s.enter("ask")
	refuse := func() {
		s.set(settings{authorization: denied})
		reply(errors.New("UNErrorDomain 1: Notifications are not allowed for this application"))
	}
	if s.unsigned || !strings.HasSuffix(s.registered, "/Apollo Bar.app") {
		go refuse()
	} else if s.missed {
		time.AfterFunc(time.Minute, refuse)
	}
}

func (s *standIn) add(n Notification, reply func(error)) {
	if all := n.Key + n.Title + n.Body + n.Link; !utf8.ValidString(all) || strings.Contains(all, "\x00") {
		panic("attempt to insert nil object")
	}
	s.mu.Lock()
	s.posted = append(s.posted, n)
	s.mu.Unlock()
	if s.enter("add") {
		go reply(s.refusal)
	}
}

func (s *standIn) click(key, link string) {
	s.delegate.guarded(func() {
		s.enter("click")
		s.delegate.clicked(key, link)
	})
}

// A mac is a folder with the app and its home in it.
type mac string

func newMac(t *testing.T) mac {
	dir, err := os.MkdirTemp("", "") // t.TempDir can be too long for a socket
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	m := mac(dir)
	must(t, os.MkdirAll(filepath.Dir(m.program()), 0o700))
	must(t, os.WriteFile(m.program(), nil, 0o700))
	setAge(t, m.program(), 30*24*time.Hour)
	return m
}

func (m mac) program() string {
	return filepath.Join(string(m), "Apollo Bar.app", "Contents", "MacOS", "apollo-bar")
}

// process is a newly started program of the app.
func (m mac) process(current settings) (center, *standIn) {
	s := &standIn{id: bundleID, current: current}
	return center{s, m.program(), guard{home.Dir(filepath.Join(string(m), "home"))}, new(permission), s.register, func(string) bool { return false }}, s
}

func setAge(t *testing.T, path string, age time.Duration) {
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ignoreClick(string) {}
