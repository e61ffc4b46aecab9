package app

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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

// Menu is what the status bar shows.
type Menu struct {
	Icon    assets.Icon
	Tooltip string
	Items   []Item
}

// Item is one row: a command, a submenu, a line of text or a separator.
type Item struct {
	// Key identifies a row whose Label may change, such as a watch's.
	Key      string
	Label    string
	Click    Click
	Children []Item

	Separator          bool
	Checkable, Checked bool
}

// Enabled is false for a line of text.
func (i Item) Enabled() bool { return i.Click != Click{} || len(i.Children) > 0 }

// Click is what a row does. Pass it to Agent.Click.
type Click struct {
	command command
	request dispatcher.Request
	link    string
}

type command int

const (
	dispatch command = iota + 1
	openLink
	addWatch
	watchThisPage
	activeWatches
	showWatch
	editWatch
	choosePause
	editWatches
	editConfig
	notificationSettings
	openSettings
	openWelcome
	startAtLogin
	dontStartAtLogin
	quit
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

// watchRows puts what needs attention first, then unread news, then what is waiting.
func watchRows(s dispatcher.Snapshot) []Item {
	var attention, news, waiting []dispatcher.Watch
	for _, w := range s.Watches {
		switch {
		case w.NeedsAttention():
			attention = append(attention, w)
		case w.Unread:
			news = append(news, w)
		case w.Status != dispatcher.Retired:
			waiting = append(waiting, w)
		}
	}
	// However much is failing, news keeps its share of the rows.
	room := max(mostWatches-len(news), mostWatches/2)
	shown := slices.Concat(attention[:min(len(attention), room)], news, waiting)
	shown = shown[:min(len(shown), mostWatches)]

	var rows []Item
	for _, w := range shown {
		rows = append(rows, Item{Key: "watch " + w.ID, Label: watchLabel(w), Children: watchSubmenu(w, s)})
	}
	if more := len(attention) + len(news) + len(waiting) - len(shown); more > 0 {
		rows = append(rows, do(fmt.Sprintf("%d more in Active Watches…", more), activeWatches))
	}
	return rows
}

func watchLabel(w dispatcher.Watch) string {
	title, state := plain.Line(w.Title, titleWidth), present.State(w)
	if state == string(dispatcher.Waiting) {
		return title
	}
	return fmt.Sprintf("%s  (%s)", title, state)
}

func watchSubmenu(w dispatcher.Watch, s dispatcher.Snapshot) []Item {
	rows := text(w.LastError)
	if w.Unread {
		rows = append(rows, text(present.NewsBeside(w, *w.News), "Seen "+present.Clock(w.News.ObservedAt, s.Now))...)
	} else if w.LastError == "" && w.Seen != "" {
		rows = text("Last saw: " + w.Seen)
	}
	delays := present.Buttons.Delays(w, s.Now)
	rows = slices.Concat(rows, text(delays[:min(len(delays), mostDelays)]...), text(nextCheck(w, s)), offered(w, dispatcher.Run))
	if w.Unsure {
		rows = append(rows, offered(w, dispatcher.Revive)...)
	}
	rows = append(rows, offered(w, dispatcher.Pause, dispatcher.Resume, dispatcher.Retire)...)
	switch which := (dispatcher.Request{ID: w.ID}); w.Status {
	case dispatcher.Invalid:
		rows = append(rows, do("Edit Watches", editWatches))
	case dispatcher.Failing:
		rows = append(rows, Item{Label: "Edit…", Click: Click{command: editWatch, request: which}}, Item{Label: "Details…", Click: Click{command: showWatch, request: which}})
	}
	if link := present.Link(w); link != "" {
		rows = append(rows, Item{Label: "Open Link", Click: Click{
			command: openLink, link: link, request: dispatcher.Request{Action: dispatcher.MarkRead, ID: w.ID},
		}})
	}
	return append(rows, offered(w, dispatcher.Dismiss)...)
}

// offered has a row for each of the actions that applies to w.
func offered(w dispatcher.Watch, actions ...dispatcher.Action) (rows []Item) {
	for _, action := range actions {
		switch request := (dispatcher.Request{Action: action, ID: w.ID}); {
		case !present.Offers(w, action):
		case action == dispatcher.Pause:
			rows = append(rows, pauseRow(request))
		default:
			rows = append(rows, ask(present.LabelOn(w, action), request))
		}
	}
	return rows
}

func nextCheck(w dispatcher.Watch, s dispatcher.Snapshot) string {
	switch {
	case w.Checking:
		return "Checking now…"
	case w.Paused:
		return present.Paused(w, s.Now)
	case w.NextDue == nil, w.Overdue, !present.IsWatching(w):
		return ""
	}
	return "Next check " + present.Clock(*w.NextDue, s.Now)
}

func retiredRows(s dispatcher.Snapshot) []Item {
	retired := slices.DeleteFunc(slices.Clone(s.Watches), func(w dispatcher.Watch) bool {
		return w.Status != dispatcher.Retired || w.RetiredAt == nil
	})
	if len(retired) == 0 {
		return nil
	}
	slices.SortStableFunc(retired, func(a, b dispatcher.Watch) int { return b.RetiredAt.Compare(*a.RetiredAt) })
	var rows []Item
	for _, w := range retired[:min(len(retired), mostRetired)] {
		when := text(present.Capital(present.State(w)) + " " + present.Clock(*w.RetiredAt, s.Now))
		rows = append(rows, Item{
			Key: "watch " + w.ID, Label: plain.Line(w.Title, titleWidth), Children: append(when, offered(w, dispatcher.Revive)...),
		})
	}
	return []Item{{Key: "retired", Label: "Retired", Children: rows}}
}

func testRow(channels []dispatcher.Channel) Item {
	row := Item{Key: "test", Label: "Send Test"}
	for _, channel := range channels[:min(len(channels), mostWatches)] {
		row.Children = append(row.Children, ask(plain.Line(channel.Name, titleWidth), dispatcher.Request{Action: dispatcher.SendTest, Channel: channel.Name}))
	}
	return row
}

func do(label string, c command) Item { return Item{Label: label, Click: Click{command: c}} }

func ask(label string, request dispatcher.Request) Item {
	return Item{Label: label, Click: Click{command: dispatch, request: request}}
}

// text sets each paragraph as rows that fit the menu. An empty one gives none.
func text(paragraphs ...string) []Item {
	var rows []Item
	for _, paragraph := range paragraphs {
		lines := wrap(plain.Text(paragraph))
		if len(lines) > textRows {
			lines = append(lines[:textRows-1], "…")
		}
		for _, line := range lines {
			rows = append(rows, Item{Label: line})
		}
	}
	return rows
}

func wrap(paragraph string) []string {
	var lines []string
	for source := range strings.Lines(paragraph) {
		line := ""
		for word := range strings.FieldsSeq(source) {
			if line != "" && utf8.RuneCountInString(line+" "+word) > textWidth {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimSpace(line + " " + plain.Shorten(word, 2*textWidth))
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
