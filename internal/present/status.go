// Package present words each status, offered action, outcome and error, once for
// the menu, the CLI, the dashboard and assistants. It does no I/O.
package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/plain"
	"apollobar/notifiers"
)

// Summary gives the headline, such as "3 watching, 1 needs attention".
func Summary(s dispatcher.Snapshot) string {
	if s.Halted() {
		return "Nothing is being checked, " + Count(len(s.Faults), "fault", "faults")
	}
	count := func(counts func(dispatcher.Watch) bool) int { return CountWatches(s, counts) }
	parts := []string{fmt.Sprint(count(IsChecked), " watching")}
	add := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, Count(n, one, many))
		}
	}
	add(count(IsPaused), "paused", "paused")
	add(count(dispatcher.Watch.NeedsAttention), "needs attention", "need attention")
	add(count(func(w dispatcher.Watch) bool { return w.Unread }), "unread", "unread")
	add(count(func(w dispatcher.Watch) bool { return w.Overdue }), "overdue", "overdue")
	add(count(func(w dispatcher.Watch) bool { return w.Offline }), "offline", "offline")
	add(len(s.Faults), "fault", "faults")
	return strings.Join(parts, ", ")
}

// CountWatches counts those that pass a test.
func CountWatches(s dispatcher.Snapshot, counts func(dispatcher.Watch) bool) (n int) {
	for _, w := range s.Watches {
		if counts(w) {
			n++
		}
	}
	return n
}

// IsWatching reports whether w may yet have news.
func IsWatching(w dispatcher.Watch) bool {
	return w.Status != dispatcher.Retired && w.Status != dispatcher.Invalid
}

// IsUndelivered reports whether w has news that a channel has yet to take.
func IsUndelivered(w dispatcher.Watch) bool {
	return w.Status == dispatcher.Delivering || slices.ContainsFunc(w.Pending, isNews)
}

func isNews(p dispatcher.Pending) bool { return p.Kind != notifiers.Alert }

// State gives how w stands in the one word that tells a person most.
func State(w dispatcher.Watch) string {
	switch {
	case w.Unsure && w.Status == dispatcher.Failing:
		return "unsure"
	case w.Paused && !w.Red() && !w.Unread && w.Status != dispatcher.Delivering:
		return "paused"
	case w.Status != dispatcher.Waiting && w.Status != dispatcher.Retired:
	case w.AlertPending && IsUndelivered(w):
		return "undelivered"
	case w.Status == dispatcher.Retired && w.RetiredReason != dispatcher.Manual:
		return string(w.RetiredReason)
	case w.Status == dispatcher.Retired:
	case w.Overdue:
		return "overdue"
	case w.Offline:
		return "offline"
	case w.Unread:
		return "news"
	}
	return string(w.Status)
}

// Status is the status that w has in JSON, and in brackets what qualifies it.
func Status(w dispatcher.Watch) string {
	switch {
	case w.Paused && w.AlertPending:
		return fmt.Sprintf("%s (alert, paused)", w.Status)
	case w.Paused:
		return fmt.Sprintf("%s (paused)", w.Status)
	case w.Unsure:
		return fmt.Sprintf("%s (unsure)", w.Status)
	case w.AlertPending:
		return fmt.Sprintf("%s (alert)", w.Status)
	case w.Status == dispatcher.Retired:
		return fmt.Sprintf("%s (%s)", w.Status, w.RetiredReason)
	case w.Overdue:
		return fmt.Sprintf("%s (overdue)", w.Status)
	case w.Offline:
		return fmt.Sprintf("%s (offline)", w.Status)
	}
	return string(w.Status)
}

// Latest is the one thing most worth knowing about w.
func Latest(w dispatcher.Watch, now time.Time) string {
	if w.LastError != "" {
		return w.LastError
	}
	for _, p := range w.Pending {
		if p.Error != "" {
			return "not delivered on " + p.Channel + ": " + p.Error
		}
	}
	if delays := Commands.Delays(w, now); len(delays) > 0 {
		return delays[0]
	}
	if w.TypedAgain {
		return "deleted and typed again within a day, so still retired; revive it to ask anew"
	}
	return cmp.Or(w.Seen, w.Question)
}

// NewsBeside is the body of a piece of news, less the doubt that w's error already gives.
func NewsBeside(w dispatcher.Watch, news dispatcher.News) string {
	if !w.Unsure || w.Problem == nil || news.Kind != notifiers.Unsure {
		return news.Body
	}
	lines := strings.Split(news.Body, "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, Capital(w.Problem.Cause)) }), "\n")
}

// Delays has a sentence or two for a check of w that has yet to start, and for the oldest message that waits for each channel.
func (t Terms) Delays(w dispatcher.Watch, now time.Time) []string {
	var delays []string
	if w.Overdue && w.OverdueSince != nil {
		delays = append(delays, fmt.Sprintf("Its check has waited since %s for slower ones to finish.", Clock(*w.OverdueSince, now)))
	}
	type queue struct {
		channel string
		isNews  bool
	}
	waiting := map[queue]int{}
	for _, p := range w.Pending {
		waiting[queue{p.Channel, isNews(p)}]++
	}
	for _, p := range w.Pending {
		q := queue{p.Channel, isNews(p)}
		if n := waiting[q]; n > 1 {
			delays = append(delays, fmt.Sprintf("%d messages wait for %s. %s", n, p.Channel, t.pending(w.ID, p, now)))
		} else if n == 1 {
			delays = append(delays, t.pending(w.ID, p, now))
		}
		delete(waiting, q)
	}
	if w.Status == dispatcher.Delivering && !slices.ContainsFunc(w.Pending, isNews) {
		delays = append(delays, "The news waits until config.yaml is mended.")
	}
	return delays
}

// pending says which channel has yet to take a message, since when, why, and what happens next.
func (t Terms) pending(id string, p dispatcher.Pending, now time.Time) string {
	subject := "The news"
	if p.Kind == notifiers.Alert {
		subject = "The alert"
	}
	switch {
	case p.Overlong:
		return fmt.Sprintf("%s is still being sent on %s, past its timeout. If this lasts, restart Apollo Bar.", subject, p.Channel)
	case p.Attempts == 0 && p.Sending:
		return fmt.Sprintf("%s is being sent on %s.", subject, p.Channel)
	case p.Attempts == 0 && p.Error != "":
		return fmt.Sprintf("%s is waiting to be sent on %s: %s.", subject, p.Channel, p.Error)
	case p.Attempts == 0:
		return fmt.Sprintf("%s is waiting to be sent on %s.", subject, p.Channel)
	}
	state, next := "has been waiting", "Trying again now."
	if p.Stuck {
		state = "has been stuck"
	}
	switch {
	case p.Sending:
	case p.NextAttempt == nil && p.Kind == notifiers.Alert:
		next = "It will not be sent a third time."
	case p.NextAttempt == nil:
		next = fmt.Sprintf("To send it once more or to drop it, choose between %s and %s.", t.Action(dispatcher.Run, id), t.Action(dispatcher.Dismiss, id))
	default:
		next = "Next try " + Clock(*p.NextAttempt, now) + "."
	}
	return fmt.Sprintf("%s %s on %s since %s (%s): %s. %s",
		subject, state, p.Channel, Clock(p.Since, now), Count(p.Attempts, "attempt", "attempts"), p.Error, next)
}

// Offers reports whether the action is worth a button on w.
func Offers(w dispatcher.Watch, action dispatcher.Action) bool {
	switch action {
	case dispatcher.Run:
		return IsWatching(w) || w.Status == dispatcher.Retired && IsUndelivered(w)
	case dispatcher.Retire:
		return IsWatching(w)
	case dispatcher.Pause:
		return IsChecked(w)
	case dispatcher.Resume:
		return w.Paused
	case dispatcher.Revive:
		return w.Status == dispatcher.Retired || w.Unsure
	case dispatcher.Dismiss:
		return w.Unread || IsUndelivered(w)
	}
	return false
}

// NotificationsOff reports whether f is worth an Open Notification Settings button.
func NotificationsOff(f dispatcher.Fault) bool {
	return f.Problem != nil && f.Problem.Class == notifycenter.ClassOff
}

// Link is what Open Link opens, or empty. It may hold a token.
func Link(w dispatcher.Watch) string {
	switch {
	case w.News != nil && (w.Unread || w.Status == dispatcher.Retired) && w.News.Link != w.Link && plain.IsWebLink(w.News.Link):
		return w.News.Link
	case plain.IsWebLink(w.Link):
		return cmp.Or(w.Address, w.Link)
	}
	return ""
}

// Gap says for how long nothing ran.
func Gap(g dispatcher.Gap, now time.Time) string {
	return fmt.Sprintf("Nothing was checked for %s, from %s to %s", Span(g.To.Sub(g.From)), Clock(g.From, now), Clock(g.To, now))
}

// ModelCalls says what a watch has cost, or is empty for one that asks no model.
func ModelCalls(calls *dispatcher.ModelCalls) string {
	if calls == nil {
		return ""
	}
	text := Count(calls.Watch, "call", "calls") + " for this watch"
	if calls.PerDay > 0 {
		text += fmt.Sprintf("; %d of %d today for all watches", calls.Today, calls.PerDay)
	}
	return text
}

// OfferedChannels leaves out a channel that needs no entry, such as things, where it cannot work and is no default.
func OfferedChannels(channels []dispatcher.Channel) []dispatcher.Channel {
	return slices.DeleteFunc(slices.Clone(channels), func(c dispatcher.Channel) bool {
		if c.Name != c.Type || c.Default {
			return false
		}
		notifier, known := notifiers.New(c.Type)
		about, _ := notifiers.Describe(notifier)
		return known && about.Unusable && notifier.Validate() == nil
	})
}
