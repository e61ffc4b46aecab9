package notifiers

import (
	"bytes"
	"encoding/json"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"apollobar/internal/plain"
)

// A title that cannot fit whole is cut to longTitle, which leaves room for the
// body, and as far as shortTitle to make room for the link.
const (
	longTitle  = 200
	shortTitle = 40
)

// fit cleans m of what no channel can carry and shortens it until fits agrees:
// first the body, then the title. A cut link would lead somewhere else, so one
// that cannot fit whole is left out.
func (m Message) fit(fits func(Message) bool) Message {
	m.Title, m.Body, m.Link = plain.Text(m.Title), plain.Text(m.Body), plain.Text(m.Link)
	if !fits(m.withBodyCut(0).withTitleCut(shortTitle)) {
		m.Link = ""
	}
	if bare := m.withBodyCut(0); !fits(bare) {
		m.Title = longest(longTitle, bare.withTitleCut, fits).Title
	}
	return longest(len(m.Body), m.withBodyCut, fits)
}

// longest returns cut(n) for the largest n up to most that fits.
func longest(most int, cut func(int) Message, fits func(Message) bool) Message {
	if whole := cut(most); fits(whole) {
		return whole
	}
	return cut(sort.Search(most, func(n int) bool { return !fits(cut(n + 1)) }))
}

func (m Message) withBodyCut(limit int) Message {
	m.Body = plain.Shorten(m.Body, limit)
	return m
}

// withTitleCut leaves RepeatLabel alone and does not count it.
func (m Message) withTitleCut(limit int) Message {
	title, labelled := strings.CutSuffix(m.Title, RepeatLabel)
	m.Title = plain.Shorten(title, limit)
	if labelled {
		m.Title += RepeatLabel
	}
	return m
}

// text is the whole message, for a channel with a single field.
func (m Message) text() string { return lines(m.Title, m.Body, m.Link) }

// details is what follows the title.
func (m Message) details() string {
	if strings.HasSuffix(m.Body, m.Link) {
		return m.Body
	}
	return lines(m.Body, m.Link)
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// characters counts as the strictest receivers do, for whom an emoji is two.
func characters(s string) int { return len(utf16.Encode([]rune(s))) }

// jsonLine encodes one of this package's payloads, leaving <, > and & readable.
func jsonLine(payload any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(payload) // only a time past the year 9999 could fail
	return line.Bytes()
}

// escapeMarkup is for Slack and Linux desktops, which know these three entities
// and would show those that html.EscapeString adds for quotes.
func escapeMarkup(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}
