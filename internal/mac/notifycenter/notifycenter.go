// Package notifycenter shows notifications through macOS's Notification Center,
// which serves only the programs inside Apollo Bar.app.
//
// The menu-bar agent asks for permission, posts for the senders and receives
// clicks. A sender posts by itself only when there is no such agent.
// Every decision is made here, in portable code, above a thin bridge.
package notifycenter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/system/desktop"
	"apollobar/internal/system/home"
)

const (
	// answerWait bounds a call to which macOS answers by itself, normally at once.
	answerWait = 5 * time.Second
	// promptWait is how long the request for permission is watched for a crash.
	// The person's answer may take hours, in which any other end would look like one.
	promptWait   = time.Second
	registerWait = 10 * time.Second
)

var (
	// ErrUnavailable marks an error after which nothing was posted, and the
	// caller should show the notification in another way.
	ErrUnavailable = errors.New("notifications go without Notification Center")
	// ErrUnconfirmed is Post's error for a notification that may have been shown.
	ErrUnconfirmed = errors.New("no answer from Notification Center; look there to see whether the notification arrived")
)

// Notification is one banner. A second with the same Key replaces the first.
type Notification struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	Body  string `json:"body"`
	Link  string `json:"link"`
}

// Start makes this process the one that receives clicks. Call it once, before
// the app's run loop starts. A click opens the notification's link and calls
// clicked on a goroutine of its own.
//
// Outside the bundle Start does nothing. After an error the agent should go on.
func Start(dir home.Dir, clicked func(key string)) error {
	return system(dir).start(clicked)
}

// Launched keeps the app out of App Nap, has macOS ask for permission if it
// never has, and posts for the senders until ctx ends. It does not wait for the
// person. Call it once the run loop has started: until then, macOS does not
// count a program of launchd's as an app.
//
// Each call of trouble says what now keeps news from being seen. It is nil if
// this process goes without Notification Center.
func Launched(ctx context.Context, dir home.Dir) (trouble func() error) {
	c := system(dir)
	if !c.launched() {
		return nil
	}
	c.serve(ctx)
	return func() error { return c.trouble(ctx) }
}

// Post shows n and waits until macOS has taken it, so the process may then
// exit. It needs no run loop. Unless the error is ErrUnconfirmed, a
// notification that failed was certainly not shown.
func Post(ctx context.Context, dir home.Dir, n Notification) error {
	return system(dir).relay(ctx, request{Post: &n})
}

// Check returns what would keep a notification from being seen. It raises no prompt.
func Check(ctx context.Context, dir home.Dir) error {
	return system(dir).relay(ctx, request{})
}

// center is Notification Center as one process sees it.
type center struct {
	bridge     bridge // nil except on macOS
	executable string
	guard      guard
	permission *permission

	register    func(ctx context.Context, bundle string) error
	isTemporary func(bundle string) bool
}

func system(dir home.Dir) center {
	executable, _ := os.Executable() // no path counts as outside the bundle
	return center{systemBridge(), executable, guard{dir}, new(permission), Register, isTemporary}
}

func (c center) start(clicked func(key string)) error {
	if !c.bundled() {
		return nil
	}
	c.guard.forgive(c.executable)
	ctx := context.Background()
	if err := c.connect(ctx); err != nil {
		return err
	}
	d := delegate{
		guarded: c.guard.callback,
		clicked: func(key, link string) {
			go clicked(key)
			go openLink(link)
		},
	}
	problem, err := await(ctx, c.guard, answerWait, func(reply func(error)) { reply(c.bridge.setDelegate(d)) })
	if err := errors.Join(err, problem); err != nil {
		return fmt.Errorf("a click on a notification will not open its link (%w); restart Apollo Bar", err)
	}
	return nil
}

// launched is for the agent alone: macOS takes the prompt away when the
// process that raised it exits.
func (c center) launched() (connected bool) {
	ctx := context.Background()
	if c.connect(ctx) != nil {
		return false // start has said why
	}
	if ok, _ := await(ctx, c.guard, answerWait, func(reply func(bool)) { reply(c.bridge.refuseNap()) }); !ok {
		slog.Warn("cannot opt out of App Nap, so checks may run late")
	}
	c.askOnce(ctx)
	return true
}

// trouble leaves out what a notification gets past: a quiet style, or the way round the bridge.
func (c center) trouble(ctx context.Context) error {
	if err := c.check(ctx); !errors.Is(err, ErrQuiet) && !errors.Is(err, ErrUnavailable) {
		return err
	}
	return nil
}

func openLink(link string) {
	if !plain.IsWebLink(link) {
		return
	}
	if err := desktop.OpenLink(context.Background(), link); err != nil {
		slog.Error("cannot open a notification's link", "error", err)
	}
}

func (c center) post(ctx context.Context, n Notification) error {
	if err := c.check(ctx); err != nil && !errors.Is(err, ErrQuiet) {
		return err
	}
	// NSString has no room for a NUL or a bad byte, and nil raises an exception.
	n = Notification{Key: plain.Text(n.Key), Title: plain.Text(n.Title), Body: plain.Text(n.Body), Link: plain.Text(n.Link)}
	if n.Body == "" {
		n.Body = n.Link
	} else if n.Link != "" && !plain.IsWebLink(n.Link) {
		n.Body += "\n" + n.Link // no click will open it
	}
	refusal, err := await(ctx, c.guard, answerWait, func(reply func(error)) { c.bridge.add(n, reply) })
	switch {
	case errors.Is(err, errNoAnswer), errors.Is(err, errPanicked):
		return ErrUnconfirmed
	case err != nil:
		return unavailable(err)
	case refusal != nil:
		return fmt.Errorf("macOS refused the notification (%w); turn on Allow Notifications in %s", refusal, switchPlace)
	}
	return nil
}

// check comes before each post, since macOS may take a notification that it will not show.
func (c center) check(ctx context.Context) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	s, err := await(ctx, c.guard, answerWait, c.bridge.settings)
	switch {
	case err != nil:
		return unavailable(err)
	case s.authorization == undecided:
		return c.permission.explain(errUndecided)
	case s.authorization == denied:
		return c.permission.explain(errDenied)
	}
	c.permission.refusal.Store(nil) // from here on, a "no" is the person's
	switch {
	case s.banners == disabled && s.list == disabled:
		return errHidden
	case s.banners == disabled, s.authorization == provisional:
		return ErrQuiet
	}
	return nil
}

// connect loads the bridge if it is safe to use: asked by a process that it
// does not know as an app, Notification Center aborts that process.
func (c center) connect(ctx context.Context) error {
	if !c.bundled() {
		return fmt.Errorf("%w outside Apollo Bar.app, so macOS may drop them unseen; install the app with make install", ErrUnavailable)
	}
	if c.guard.crashed() {
		return fmt.Errorf("%w, which crashed Apollo Bar; it is tried again at the first start after a day or an update, "+
			"or delete %s and restart", ErrUnavailable, c.guard.record())
	}
	id, err := await(ctx, c.guard, answerWait, func(reply func(string)) { reply(c.bridge.load()) })
	if err != nil {
		return unavailable(err)
	}
	if id != bundleID {
		return fmt.Errorf("%w, as macOS does not know this process as %s; start it as %q, and reinstall the app if that fails",
			ErrUnavailable, bundleID, resolve(c.executable))
	}
	return nil
}

func unavailable(cause error) error {
	return fmt.Errorf("%w (%w); restart Apollo Bar in a desktop session", ErrUnavailable, cause)
}
