package notifycenter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/system/home"
)

// secondChance is how long a crash counts against the bridge.
const secondChance = 24 * time.Hour

const markerPrefix = "notification-center.busy."

var (
	errNoAnswer = errors.New("it did not answer")
	errPanicked = errors.New("its bridge failed")
)

// guard remembers a crash in the bridge, which Go cannot catch.
//
// A process holds a locked marker file for just the moments that it spends in
// the bridge. A marker that nobody holds was left by a process that died there.
// A kill at any other time leaves none, and as markers are never synced, a
// power cut is unlikely to leave one even then.
type guard struct{ dir home.Dir }

// record exists while the bridge is not to be used. Its time is that of the crash.
func (g guard) record() string { return g.dir.File("notification-center.crashed") }

// crashed turns abandoned markers into the record, and reports whether there is one.
func (g guard) crashed() bool {
	entries, _ := os.ReadDir(string(g.dir)) // no folder, no crash
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), markerPrefix) {
			g.recordIfAbandoned(g.dir.File(entry.Name()))
		}
	}
	_, err := os.Stat(g.record())
	return err == nil
}

func (g guard) recordIfAbandoned(path string) {
	marker, err := os.Open(path)
	if err != nil {
		return
	}
	defer marker.Close()
	if syscall.Flock(int(marker.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		_ = os.Rename(path, g.record()) // fails if its owner has only just removed it
	}
}

// forgive forgets a crash that is a day old, or older than the program.
func (g guard) forgive(executable string) {
	if !g.crashed() {
		return
	}
	crash, err := os.Stat(g.record())
	if err != nil {
		return
	}
	program, err := os.Stat(executable)
	updated := err == nil && program.ModTime().After(crash.ModTime()) && program.ModTime().Before(time.Now())
	if updated || time.Since(crash.ModTime()) >= secondChance {
		_ = os.Remove(g.record()) // if it stays, so does the fault that names it
	}
}

// enter sets a marker, which gets its name only once it is locked.
func (g guard) enter() (leave func(), err error) {
	if err := g.dir.Create(); err != nil {
		return nil, err
	}
	marker, err := os.CreateTemp(string(g.dir), ".marker.")
	if err != nil {
		return nil, err
	}
	path := g.dir.File(markerPrefix + marker.Name()[strings.LastIndexByte(marker.Name(), '.')+1:])
	if err = syscall.Flock(int(marker.Fd()), syscall.LOCK_EX); err == nil {
		err = os.Rename(marker.Name(), path)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(marker.Name()), marker.Close())
	}
	return func() {
		_ = os.Remove(path) // at worst, a day without the bridge
		marker.Close()
	}, nil
}

// survive runs call, and takes a panic in it for a crash that the process outlives.
func (g guard) survive(call func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			err := os.WriteFile(g.record(), fmt.Appendf(nil, "%v\n\n%s", cause, debug.Stack()), 0o600)
			slog.Error("the bridge to Notification Center panicked", "cause", cause, "recorded", err == nil)
		}
	}()
	call()
	return true
}

// callback guards a call from macOS, which needs its answer even with no marker.
func (g guard) callback(call func()) {
	if leave, err := g.enter(); err == nil {
		defer leave()
	}
	g.survive(call)
}

// await guards a call into the bridge until its reply, for at most limit.
func await[T any](ctx context.Context, g guard, limit time.Duration, call func(reply func(T))) (T, error) {
	var none T
	leave, err := g.enter()
	if err != nil {
		return none, err
	}
	defer leave()

	replies, panicked := make(chan T, 1), make(chan struct{})
	go func() {
		if !g.survive(func() { call(func(reply T) { replies <- reply }) }) {
			close(panicked)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	select {
	case reply := <-replies:
		return reply, nil
	case <-panicked:
		return none, errPanicked
	case <-ctx.Done():
		return none, errNoAnswer
	}
}
