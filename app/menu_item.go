package app

import (
	"strings"
	"unicode/utf8"

	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/internal/plain"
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
