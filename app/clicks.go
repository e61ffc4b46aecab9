package app

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"apollobar/app/dashboard"
	"apollobar/app/launchd"
	"apollobar/internal/desktop"
	"apollobar/internal/home"
	"apollobar/internal/notifycenter"
	"apollobar/internal/present"
	"apollobar/internal/watch"
)

const (
	// redrawRest keeps a burst of results from redrawing the menu for each.
	redrawRest = 150 * time.Millisecond
	// redrawEvery catches what changes by itself, such as the day or the login item.
	redrawEvery      = time.Minute
	feedbackShownFor = 5 * time.Minute
)

// feedback holds the report on the last click that had one.
type feedback struct {
	mu      sync.Mutex
	text    string
	at      time.Time
	changed chan struct{}
}

func (f *feedback) post(text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.text, f.at = text, time.Now()
	select {
	case f.changed <- struct{}{}:
	default:
	}
}

func (f *feedback) current() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.at) > feedbackShownFor {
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
		if menu := menuOf(snapshot, loginNow(), a.feedback.current()); !reflect.DeepEqual(menu, shown) {
			show(menu)
			shown = menu
		}
		if !a.sleep(redrawRest) {
			return
		}
		select {
		case <-changed:
		case <-a.feedback.changed:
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
		a.feedback.post(text)
	}()
}

func (a *Agent) perform(c Click) (text string, err error) {
	switch c.command {
	case dispatch:
		reply, err := a.dispatcher.Do(a.ctx, c.request)
		if reply.Send != nil {
			text = present.TestedOn(c.request.Channel, *reply.Send)
		}
		return text, err
	case openLink:
		if err = desktop.OpenLink(a.ctx, c.link); err == nil {
			_, err = a.dispatcher.Do(a.ctx, c.request)
		}
	case addWatch:
		err = openPage(a.ctx, a.dashboard.AddAddress)
	case activeWatches:
		err = openPage(a.ctx, a.dashboard.Address)
	case showWatch:
		err = openPage(a.ctx, func() (string, error) { return a.dashboard.WatchAddress(c.request.ID) })
	case editWatch:
		err = openPage(a.ctx, func() (string, error) { return a.dashboard.EditAddress(c.request.ID) })
		if errors.Is(err, dashboard.ErrLocked) {
			err = desktop.EditText(a.ctx, a.dir.Watches())
		}
	case notificationSettings:
		err = desktop.OpenSettings(a.ctx, notifycenter.SettingsPane())
	case openSettings:
		err = openPage(a.ctx, a.dashboard.SettingsAddress)
	case openWelcome:
		err = openPage(a.ctx, a.dashboard.WelcomeAddress)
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

func openPage(ctx context.Context, address func() (string, error)) error {
	link, err := address()
	if err != nil {
		return err
	}
	return desktop.OpenLink(ctx, link)
}
