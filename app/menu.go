package app

import (
	"slices"

	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

const (
	// mostWatches keeps the menu on one screen; Active Watches has the rest.
	mostWatches = 18
	mostRetired = 10
	mostFaults  = 3
	mostDelays  = 3
	titleWidth  = 48
	// A menu does not wrap, so longer text is set as several rows.
	textWidth = 64
	textRows  = 8
)

// host is what this computer adds to the menu.
type host struct {
	login login
	// frontTab says that a browser can be asked for its page.
	frontTab bool
}

// login is how Start at Login stands.
type login int

const (
	loginUnsupported login = iota
	loginOff
	loginOn
)

var separator = Item{Separator: true}

// menuOf is a pure function of its arguments. The feedback is on the last click.
func menuOf(s dispatcher.Snapshot, host host, feedback string) Menu {
	if s.Halted() {
		s.Watches = nil // without their state, even the retired would look armed
	}
	m := Menu{Icon: iconOf(s), Tooltip: "Apollo Bar: " + present.Summary(s)}
	if len(s.Watches) == 0 && len(s.Faults) == 0 {
		m.Items = text("Nothing is being watched yet.", "Choose Add Watch… to ask your first question.")
	} else {
		m.Items = text(present.Summary(s))
	}
	if s.Paused {
		m.Items = append(append(m.Items, text(present.AllPaused(s))...), askOfAll(dispatcher.ResumeAll))
	}
	if s.Gap != nil {
		m.Items = append(m.Items, text(present.Gap(*s.Gap, s.Now))...)
	}
	m.Items = append(m.Items, text(feedback)...)
	if rows := slices.Concat(faultRows(s.Faults), watchRows(s), retiredRows(s)); len(rows) > 0 {
		m.Items = append(append(m.Items, separator), rows...)
	}
	m.Items = append(m.Items, separator)
	if host.frontTab {
		m.Items = append(m.Items, do("Watch This Page", watchThisPage))
	}
	m.Items = append(m.Items, do("Add Watch…", addWatch), do("Active Watches…", activeWatches))
	m.Items = append(append(m.Items, rowsOfAll(s)...),
		do("Edit Watches", editWatches),
		testRow(s.Channels),
		separator,
		do("Settings…", openSettings),
	)
	switch host.login {
	case loginOn:
		m.Items = append(m.Items, Item{Label: "Start at Login", Click: Click{command: dontStartAtLogin}, Checkable: true, Checked: true})
	case loginOff:
		m.Items = append(m.Items, Item{Label: "Start at Login", Click: Click{command: startAtLogin}, Checkable: true})
	}
	m.Items = append(m.Items, do("Quit (stops watching)", quit))
	return m
}

func iconOf(s dispatcher.Snapshot) assets.Icon {
	switch unread := slices.ContainsFunc(s.Watches, func(w dispatcher.Watch) bool { return w.Unread }); {
	case s.Red():
		return assets.Alert
	case s.Paused && unread:
		return assets.PausedUnread
	case s.Paused:
		return assets.Paused
	case unread:
		return assets.Unread
	}
	return assets.Plain
}

// rowsOfAll act on every watch. Run All Now leaves out the paused, so it is dimmed if that is all of them.
func rowsOfAll(s dispatcher.Snapshot) []Item {
	rows := []Item{ask("Run All Now", dispatcher.Request{Action: dispatcher.TickAll})}
	if slices.ContainsFunc(s.Watches, present.IsChecked) {
		rows = append(rows, pauseRow(dispatcher.Request{Action: dispatcher.PauseAll}))
	} else if slices.ContainsFunc(s.Watches, present.IsPaused) {
		rows[0].Click = Click{}
	}
	if present.OffersMarkAllRead(s) {
		rows = append(rows, askOfAll(dispatcher.MarkAllRead))
	}
	return rows
}

// pauseRow offers the lengths of a Pause or a PauseAll. A menu cannot ask for a date, so the dashboard does.
func pauseRow(request dispatcher.Request) Item {
	row := Item{Key: "pause", Label: present.Label(request.Action)}
	for _, length := range present.PauseLengths() {
		timed := request
		timed.Until = length.Until
		row.Children = append(row.Children, ask(length.Label, timed))
	}
	row.Children = append(row.Children, Item{Label: "Until a Date…", Click: Click{command: choosePause, request: request}})
	return row
}

func askOfAll(action dispatcher.Action) Item {
	return ask(present.Label(action), dispatcher.Request{Action: action})
}

func faultRows(faults []dispatcher.Fault) []Item {
	var rows []Item
	for _, fault := range faults[:min(len(faults), mostFaults)] {
		children, cause := text(fault.Text), fault.Text
		if fault.Problem != nil {
			cause = fault.Problem.Cause
		}
		switch {
		case fault.Dismissible:
			children = append(children, ask("Dismiss", dispatcher.Request{Action: dispatcher.DismissFaults, Key: fault.Key}))
		case fault.Key == dispatcher.ConfigFault:
			children = append(children, do("Edit Channels", editConfig))
		case present.NotificationsOff(fault):
			children = append(children, do("Open Notification Settings", notificationSettings))
		}
		rows = append(rows, Item{Key: "fault " + fault.Key, Label: "Fault: " + plain.Line(cause, titleWidth), Children: children})
	}
	return rows
}

func testRow(channels []dispatcher.Channel) Item {
	row := Item{Key: "test", Label: "Send Test"}
	for _, channel := range channels[:min(len(channels), mostWatches)] {
		row.Children = append(row.Children, ask(plain.Line(channel.Name, titleWidth), dispatcher.Request{Action: dispatcher.SendTest, Channel: channel.Name}))
	}
	return row
}
