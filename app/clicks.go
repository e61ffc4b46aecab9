package app

import (
	"errors"
	"reflect"
	"time"

	"apollobar/app/dashboard"
	"apollobar/dispatcher"
	"apollobar/internal/files/watch"
	"apollobar/internal/mac/fronttab"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/present"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/desktop"
	"apollobar/internal/system/home"
)

const (
	// redrawRest keeps a burst of results from redrawing the menu for each.
	redrawRest = 150 * time.Millisecond
	// redrawEvery catches what changes by itself, such as the day or the login item.
	redrawEvery      = time.Minute
	feedbackShownFor = 5 * time.Minute
)

// feedback is the report on the last click.
type feedback struct {
	text string
	at   time.Time
}

func (f *feedback) current() string {
	if f == nil || time.Since(f.at) > feedbackShownFor {
		return ""
	}
	return f.text
}

// Menus calls show with the menu, and again whenever it differs, until the agent stops.
func (a *Agent) Menus(show func(Menu)) {
	var shown Menu
	for {
		changed := a.dispatcher.Changed()
		snapshot := a.dispatcher.Snapshot()
		snapshot.Channels = present.OfferedChannels(snapshot.Channels)
		if menu := menuOf(snapshot, host{loginNow(), fronttab.Supported()}, a.feedback.Load().current()); !reflect.DeepEqual(menu, shown) {
			show(menu)
			shown = menu
		}
		if !clock.Sleep(a.ctx, redrawRest) {
			return
		}
		select {
		case <-changed:
		case <-a.clicked:
		case <-time.After(redrawEvery):
		case <-a.ctx.Done():
			return
		}
	}
}

func loginNow() login {
	switch {
	case !launchd.Supported():
		return loginUnsupported
	case launchd.StartsAtLogin():
		return loginOn
	}
	return loginOff
}

// Click does what a row says, without waiting for it. Trouble shows at the top of the menu.
func (a *Agent) Click(c Click) {
	go func() {
		text, err := a.perform(c)
		if err != nil && a.ctx.Err() == nil {
			a.log.Error("a menu command failed", "error", err)
			text = "That did not work: " + err.Error()
		}
		a.feedback.Store(&feedback{text, time.Now()})
		select {
		case a.clicked <- struct{}{}:
		default:
		}
	}()
}

func (a *Agent) perform(c Click) (text string, err error) {
	switch c.command {
	case dispatch:
		reply, err := a.dispatcher.Do(a.ctx, c.request)
		if reply.Send != nil {
			text = "Test on " + c.request.Channel + ": " + present.Tested(*reply.Send, "")
		}
		if c.request.Action == dispatcher.TickAll {
			if n := present.CountWatches(a.dispatcher.Snapshot(), present.IsPaused); n > 0 {
				text = "Run All Now left out " + present.Count(n, "paused watch", "paused watches") + "."
			}
		}
		return text, err
	case openLink:
		if err = desktop.OpenLink(a.ctx, c.link); err == nil {
			_, err = a.dispatcher.Do(a.ctx, c.request)
		}
	case addWatch:
		err = a.openPage(a.dashboard.AddAddress())
	case watchThisPage:
		err = a.openPage(a.dashboard.FrontTabAddress(fronttab.Address(a.ctx)))
	case activeWatches:
		err = a.openPage(a.dashboard.Address())
	case showWatch:
		err = a.openPage(a.dashboard.WatchAddress(c.request.ID))
	case editWatch:
		err = a.openPage(a.dashboard.EditAddress(c.request.ID))
		if errors.Is(err, dashboard.ErrLocked) {
			err = desktop.EditText(a.ctx, a.dir.Watches())
		}
	case choosePause:
		err = a.openPage(a.dashboard.PauseAddress(c.request.ID))
	case notificationSettings:
		err = desktop.OpenSettings(a.ctx, notifycenter.SettingsPane())
	case openSettings:
		err = a.openPage(a.dashboard.SettingsAddress())
	case openWelcome:
		err = a.openPage(a.dashboard.WelcomeAddress())
	case editWatches:
		if err = home.WriteIfMissing(a.dir.Watches(), watch.Starter()); err == nil {
			err = desktop.EditText(a.ctx, a.dir.Watches())
		}
	case editConfig:
		err = desktop.EditText(a.ctx, a.dir.Config())
	case startAtLogin, dontStartAtLogin:
		err = launchd.SetStartAtLogin(a.dir, c.command == startAtLogin)
	case quit:
		a.cancel(nil)
	}
	return "", err
}

// openPage takes what one of the dashboard's Address methods returns.
func (a *Agent) openPage(link string, err error) error {
	if err != nil {
		return err
	}
	return desktop.OpenLink(a.ctx, link)
}
