package notifycenter

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"apollobar/internal/problem"
)

const switchPlace = "System Settings > Notifications > Apollo Bar"

// ClassOff is the class of each problem whose cure is in SettingsPane.
const ClassOff = "notifications off"

var (
	// ErrQuiet is Check's error when notifications are listed but raise no banner.
	ErrQuiet = errors.New("notifications arrive without a banner; choose an alert style in " + switchPlace)

	// macOS asks once. A prompt that is missed is stored as a refusal, and no restart brings it back.
	errDenied = problem.New(ClassOff, "notifications are turned off").
			WithCure("turn on Allow Notifications in %s; if it shows as on, turn it off and on", switchPlace)
	errHidden = problem.New(ClassOff, "notifications are allowed but shown nowhere").
			WithCure("choose an alert style in %s", switchPlace)
	errUndecided = problem.New(ClassOff, "notifications are not allowed yet").
			WithCure("macOS asks when Apollo Bar first starts with its icon: point at that banner and choose Allow, or turn them on in %s", switchPlace)
	errTemporary = problem.New("notifications refused", "macOS refuses notifications to an app in a temporary folder").
			WithCure("quit Apollo Bar, move it to Applications in Finder, and open it there")
)

// permission holds what only the process that asked can know: why macOS would not ask the person.
type permission struct {
	refusal atomic.Pointer[problem.Problem]
}

// explain prefers the refusal, since the settings show it as they show a person's "no".
func (p *permission) explain(otherwise error) error {
	if refusal := p.refusal.Load(); refusal != nil {
		return refusal
	}
	return otherwise
}

// askOnce has macOS ask the person, unless it has before. There is one chance,
// so it is not spent where the answer is known to be no.
func (c center) askOnce(ctx context.Context) {
	bundle := bundleOf(c.executable)
	if c.isTemporary(bundle) {
		c.permission.refusal.Store(errTemporary)
		return
	}
	if err := c.register(ctx, bundle); err != nil {
		slog.Warn("cannot register the app with LaunchServices", "error", err) // which may well know it already
	}
	if s, err := await(ctx, c.guard, answerWait, c.bridge.settings); err != nil || s.authorization != undecided {
		return
	}
	_, _ = await(ctx, c.guard, promptWait, func(reply func(struct{})) {
		asked := time.Now()
		c.bridge.ask(func(refusal error) {
			c.noteAnswer(refusal, time.Since(asked))
			reply(struct{}{})
		})
	})
}

// noteAnswer tells a refused app from a refused permission by the time it took: both bring the same error.
func (c center) noteAnswer(refusal error, after time.Duration) {
	if refusal == nil {
		return
	}
	slog.Warn("macOS did not allow notifications", "error", refusal, "after", after)
	if after < answerWait {
		c.permission.refusal.Store(problem.New(ClassOff, "macOS refused notifications without asking you (%v), as it does when it does not accept an app's signature", refusal).
			WithCure("turn them on in %s; if it is not listed, install a signed copy, or rebuild with SIGN_IDENTITY set", switchPlace))
	}
}

// SettingsPane names Apollo Bar's row in the Notifications pane.
func SettingsPane() string {
	if _, err := os.Stat("/System/Applications/System Preferences.app"); err == nil { // macOS 12
		return "com.apple.preference.notifications?id=" + bundleID
	}
	return "com.apple.Notifications-Settings.extension?id=" + bundleID
}
