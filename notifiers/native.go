package notifiers

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"unicode"

	"github.com/gen2brain/beeep"

	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/plain"
	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
)

// A banner shows far less, but these leave something to read when it is expanded.
const (
	nativeTitleLimit = 250
	nativeTextLimit  = 1000
)

const (
	appName   = "Apollo Bar"
	outOfTime = "time ran out before the notification was sent; raise the channel's timeout"
)

// native shows a notification on this computer.
type native struct{}

func (*native) about() About {
	return About{lookFor: "Look for a banner on this computer. Focus or Do Not Disturb hides it without an error, so look in the list of notifications too."}
}

func (*native) Validate() error { return nil }

func (*native) Send(ctx context.Context, m Message) Result {
	// The link is not counted: no desktop has a limit that it could break.
	m = m.fit(func(m Message) bool {
		return characters(m.Title) <= nativeTitleLimit && characters(m.Body) <= nativeTextLimit
	})
	if runtime.GOOS != "darwin" {
		return notifyDesktop(ctx, m)
	}
	err := notifycenter.ErrUnavailable
	if dir, findErr := home.Find(""); findErr == nil {
		err = notifycenter.Post(ctx, dir, notifycenter.Notification{Key: m.Key, Title: m.Title, Body: m.Body, Link: m.Link})
	}
	return afterCenter(ctx, m, err, notifyByBeeep)
}

// afterCenter turns Notification Center's answer into a Result, or goes on without it.
func afterCenter(ctx context.Context, m Message, err error, fallback func(ctx context.Context, title, body string) error) Result {
	switch {
	case err == nil:
		return sent(0, Accepted)
	case errors.Is(err, notifycenter.ErrUnconfirmed):
		return unknown(NoRC, "%v", err)
	case !errors.Is(err, notifycenter.ErrUnavailable):
		return failed(NoRC, "%v", err)
	case ctx.Err() != nil:
		return failed(NoRC, outOfTime)
	}
	switch err := fallback(ctx, printable(m.Title), printable(m.details())); {
	case err == nil:
		return sent(0, Accepted)
	case ctx.Err() != nil:
		return unknown(NoRC, "timed out showing the notification; look for it in Notification Center")
	default:
		return failed(NoRC, "macOS did not show the notification%s; log in to the desktop and start Apollo Bar.app", plain.Aside(err.Error()))
	}
}

// printable is for beeep's last resort on macOS, which writes text into
// AppleScript with %q. AppleScript shares \", \\, \n and \t with Go, but an
// escape such as \u00a0 is a syntax error.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsPrint(r), r == '\n', r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, s)
}

var nameBeeep = sync.OnceFunc(func() { beeep.AppName = appName })

// notifyByBeeep gives up when ctx ends, which beeep cannot do by itself. Its last resort is a program, which it starts with fork.
func notifyByBeeep(ctx context.Context, title, body string) error {
	nameBeeep()
	return process.Guard(ctx, func() error { return beeep.Notify(title, body, "") })
}

func (*native) examine(ctx context.Context) []Finding {
	if runtime.GOOS != "darwin" {
		return []Finding{examineDesktop(ctx)}
	}
	dir, err := home.Find("")
	if err == nil {
		err = notifycenter.Check(ctx, dir)
	}
	return []Finding{centerFinding(err)}
}

func centerFinding(err error) Finding {
	finding := Finding{Subject: "notifications", OK: true, Text: "allowed in Notification Center"}
	if err != nil {
		finding.OK, finding.Text = false, err.Error()
		finding.Optional = errors.Is(err, notifycenter.ErrUnavailable) || errors.Is(err, notifycenter.ErrQuiet)
	}
	return finding
}
