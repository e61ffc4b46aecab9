package app

import (
	"fmt"
	"slices"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/present"
	"apollobar/internal/system/clock"
)

// macOS does not say when its switch is moved, so it is asked.
const (
	askWhileOn  = time.Minute
	askWhileOff = 3 * time.Second
)

// JoinNotificationCenter marks news read when its notification is clicked.
// Call it on the main goroutine, before the menu starts.
func (a *Agent) JoinNotificationCenter() {
	a.dispatcher.ReportFault("notification-center", notifycenter.Start(a.dir, func(key string) {
		a.Click(Click{command: dispatch, request: dispatcher.Request{Action: dispatcher.MarkRead, Key: key}})
	}))
}

// ServeNotifications asks for permission, posts for the senders, and shows a
// fault while notifications are off and needed. Call it once the menu has
// started. On a Mac it returns when the agent stops.
func (a *Agent) ServeNotifications() {
	if trouble := notifycenter.Launched(a.ctx, a.dir); trouble != nil {
		a.followPermission(trouble)
	}
}

func (a *Agent) followPermission(trouble func() error) {
	var shown error
	for {
		changed := a.dispatcher.Changed()
		off := trouble()
		var fault error
		if off != nil && needsNotifications(a.dispatcher.Snapshot()) {
			fault = off
		}
		if fmt.Sprint(fault) != fmt.Sprint(shown) {
			a.dispatcher.ReportFault("notifications", fault)
			shown = fault
		}
		wait := askWhileOff
		if off == nil {
			wait = askWhileOn
		}
		if !clock.Sleep(a.ctx, wait) {
			return
		}
		if off != nil && fault == nil { // that is no matter until the watches change
			select {
			case <-changed:
			case <-a.ctx.Done():
				return
			}
		}
	}
}

func needsNotifications(s dispatcher.Snapshot) bool {
	isNative := func(name string) bool {
		return slices.ContainsFunc(s.Channels, func(c dispatcher.Channel) bool { return c.Name == name && c.Type == "native" })
	}
	return slices.ContainsFunc(s.Watches, func(w dispatcher.Watch) bool {
		return (present.IsWatching(w) || present.IsUndelivered(w)) && slices.ContainsFunc(w.Channels, isNative)
	})
}
