package present

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
)

// PauseLength is a choice of the menu and the dashboard. Until is as a Request takes it.
type PauseLength struct{ Label, Until string }

// PauseLengths lists those that need no date.
func PauseLengths() []PauseLength {
	return []PauseLength{{"For an Hour", "1h"}, {"Until Tomorrow", "tomorrow"}, {"Until Resumed", ""}}
}

// Until says how long a pause lasts, such as "until 14:00", or is empty if there is none.
func Until(p dispatcher.Pausing, now time.Time) string {
	switch {
	case !p.Paused:
		return ""
	case p.PausedUntil == nil:
		return "until resumed"
	}
	return "until " + Clock(*p.PausedUntil, now)
}

// Paused is a line for a paused watch, and empty for any other.
func Paused(w dispatcher.Watch, now time.Time) string {
	if !w.Paused {
		return ""
	}
	return "Paused " + Until(w.Pausing, now)
}

// AllPaused is a line for a pause of all, or empty.
func AllPaused(s dispatcher.Snapshot) string {
	if !s.Paused {
		return ""
	}
	if n := CountWatches(s, IsChecked); n > 0 {
		return fmt.Sprintf("All but %s are paused %s", Count(n, "watch", "watches"), Until(s.Pausing, s.Now))
	}
	return "All watches are paused " + Until(s.Pausing, s.Now)
}

// IsChecked reports whether w is checked on its schedule.
func IsChecked(w dispatcher.Watch) bool { return IsWatching(w) && !w.Paused }

// IsPaused is a test for CountWatches.
func IsPaused(w dispatcher.Watch) bool { return w.Paused }

// OffersMarkAllRead reports whether there is news that it would mark.
func OffersMarkAllRead(s dispatcher.Snapshot) bool {
	return slices.ContainsFunc(s.Watches, func(w dispatcher.Watch) bool { return w.Unread && !IsUndelivered(w) })
}

// StillPaused is a sentence for a watch that has just been armed, if a pause holds it.
func (t Terms) StillPaused(w *dispatcher.Watch, now time.Time) string {
	if w == nil || !w.Paused {
		return ""
	}
	return fmt.Sprintf("It is paused %s. To have it checked: %s", Until(w.Pausing, now), t.Action(dispatcher.Resume, w.ID))
}

// Pausing reports on a Pause or a Resume of the watch name, or on one of all.
func (t Terms) Pausing(action dispatcher.Action, name string, reply dispatcher.Reply, now time.Time) string {
	switch {
	case action == dispatcher.PauseAll:
		return fmt.Sprintf("Paused all watches %s. To undo: %s", Until(reply.OfAll, now), t.Action(dispatcher.ResumeAll, ""))
	case action == dispatcher.ResumeAll:
		return resumedAll(reply)
	case action == dispatcher.Pause && (reply.Unchanged || reply.Watch == nil):
		return name + " is retired, so there is nothing to pause."
	case action == dispatcher.Pause:
		return fmt.Sprintf("%s is paused %s. To undo: %s", name, Until(reply.Watch.Pausing, now), t.Action(dispatcher.Resume, name))
	case reply.Unchanged:
		return name + " is not paused, so nothing changed."
	case reply.OfAll.Paused:
		return fmt.Sprintf("Resumed %s. The pause of all goes on for the others, %s.", name, Until(reply.OfAll, now))
	}
	return "Resumed " + name + "."
}

func resumedAll(reply dispatcher.Reply) string {
	switch {
	case reply.Unchanged:
		return "Nothing is paused."
	case len(reply.Changed) > 0:
		return "Resumed " + some(reply.Changed) + "."
	case len(reply.Kept) > 0:
		return "The pause of all is over. Still paused, as before: " + some(reply.Kept) + "."
	}
	return "Resumed all watches."
}

// MarkedAllRead reports on a MarkAllRead.
func MarkedAllRead(reply dispatcher.Reply) string {
	text := "Marked the news of " + Count(len(reply.Changed), "watch", "watches") + " as read."
	if len(reply.Changed) == 0 {
		text = "No delivered news is unread."
	}
	if len(reply.Kept) > 0 {
		text += " Still to be delivered, and left unread: " + some(reply.Kept) + "."
	}
	return text
}

// some names as many ids as fit a line.
func some(ids []string) string { return plain.Line(strings.Join(ids, ", "), 200) }
