package app

import (
	"strings"
	"testing"
	"time"

	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

func TestMenuWhileAllArePaused(t *testing.T) {
	paused := dispatcher.Pausing{Paused: true, PausedUntil: at(time.Hour)}
	s := dispatcher.Snapshot{Now: noon, Pausing: paused, Watches: []dispatcher.Watch{
		{ID: "a", Title: "Tour", Status: dispatcher.Waiting, NextDue: at(time.Hour), Pausing: paused},
	}}
	const want = `0 watching, 1 paused
All watches are paused until 13:00
[Resume All]
--
Tour  (paused)
    Paused until 13:00
    [Run Now]
    [Resume]
    [Retire]
--
[Add Watch…]
[Active Watches…]
Run All Now
[Edit Watches]
`
	if m := menuOf(s, host{}, ""); !strings.HasPrefix(draw(m.Items, ""), want) || m.Icon != assets.Paused {
		t.Errorf("got the icon %d and\n%s", m.Icon, draw(m.Items, ""))
	}
	if s.Watches[0].Unread = true; iconOf(s) != assets.PausedUnread {
		t.Error("the pause hides the dot")
	}
	if s.Watches[0].AlertPending = true; iconOf(s) != assets.Alert {
		t.Error("the pause hides the triangle")
	}
}

func TestMenuOffersToAcceptThePageOfAnUnsureWatch(t *testing.T) {
	s := dispatcher.Snapshot{Now: noon, Watches: []dispatcher.Watch{{
		ID: "a", Status: dispatcher.Failing, Unsure: true, Unread: true,
		LastError: "it is a kettle; look", Problem: &problem.Problem{Cause: "it is a kettle"},
		News: &dispatcher.News{Kind: notifiers.Unsure, Body: "It is a kettle. The watch goes on.\nIn stock"},
	}}}
	if got := draw(menuOf(s, host{}, "").Items, ""); !strings.Contains(got, "    [Accept This Page]\n") || !strings.Contains(got, "kettle; look\n    In stock\n") {
		t.Errorf("got\n%s", got)
	}
}
