package app

import (
	"fmt"
	"slices"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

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
