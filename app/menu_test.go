package app

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"apollobar/assets"
	"apollobar/dispatcher"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func at(d time.Duration) *time.Time { return new(noon.Add(d)) }

// draw sets a menu as text: commands in brackets, submenus indented.
func draw(items []Item, indent string) string {
	var out strings.Builder
	for _, item := range items {
		label := item.Label
		switch {
		case item.Separator:
			label = "--"
		case item.Checked:
			label = "[✓ " + label + "]"
		case item.Click != Click{}:
			label = "[" + label + "]"
		}
		out.WriteString(indent + label + "\n" + draw(item.Children, indent+"    "))
	}
	return out.String()
}

func TestMenu(t *testing.T) {
	news := &dispatcher.News{Body: "Tickets are on sale now.", Link: "https://a.example/buy", ObservedAt: *at(-time.Hour)}
	s := dispatcher.Snapshot{
		Now:      noon,
		Gap:      &dispatcher.Gap{From: *at(-13 * time.Hour), To: *at(-4 * time.Hour)},
		Channels: []dispatcher.Channel{{Name: "native"}},
		Faults:   []dispatcher.Fault{{Key: "restored", Text: "the mirror is used", Dismissible: true}},
		Watches: []dispatcher.Watch{
			{ID: "typo", Title: "typo", Status: dispatcher.Invalid, LastError: "line 9: unknown key"},
			{ID: "job", Title: "Job done?", Status: dispatcher.Delivering, AlertPending: true, Pending: []dispatcher.Pending{
				{Channel: "phone", Since: *at(-time.Hour), Attempts: 3, Stuck: true, Error: "not allowed; turn on Automation", NextAttempt: at(time.Minute)},
			}},
			{ID: "backup", Title: "Backup finished?", Status: dispatcher.Failing, LastError: "exit 3", Checking: true},
			{ID: "event", Title: "Event date yet?", Status: dispatcher.Waiting, Seen: "Soon", NextDue: at(time.Hour), Link: "https://a.example"},
			{ID: "old", Title: "Old", Status: dispatcher.Retired, RetiredReason: dispatcher.Manual, RetiredAt: at(-240 * time.Hour)},
			{ID: "tickets", Title: "Tickets on sale?", Status: dispatcher.Retired, RetiredReason: dispatcher.Resolved, RetiredAt: at(-time.Hour), News: news, Unread: true},
		},
	}
	const want = `3 watching, 3 need attention, 1 unread, 1 fault
Nothing was checked for 9 h, from Sun 23:00 to 08:00
--
Fault: the mirror is used
    the mirror is used
    [Dismiss]
typo  (invalid)
    line 9: unknown key
    [Edit Watches]
Job done?  (delivering)
    The news has been stuck on phone since 11:00 (3 attempts): not
    allowed; turn on Automation. Next try 12:01.
    [Run Now]
    Pause
        [For an Hour]
        [Until Tomorrow]
        [Until Resumed]
        [Until a Date…]
    [Retire]
    [Dismiss]
Backup finished?  (failing)
    exit 3
    Checking now…
    [Run Now]
    Pause
        [For an Hour]
        [Until Tomorrow]
        [Until Resumed]
        [Until a Date…]
    [Retire]
    [Edit…]
    [Details…]
Tickets on sale?  (resolved)
    Tickets are on sale now.
    Seen 11:00
    [Open Link]
    [Dismiss]
Event date yet?
    Last saw: Soon
    Next check 13:00
    [Run Now]
    Pause
        [For an Hour]
        [Until Tomorrow]
        [Until Resumed]
        [Until a Date…]
    [Retire]
    [Open Link]
Retired
    Tickets on sale?
        Resolved 11:00
        [Revive]
    Old
        Retired 19 Feb 12:00
        [Revive]
--
[Watch This Page]
[Add Watch…]
[Active Watches…]
[Run All Now]
Pause All
    [For an Hour]
    [Until Tomorrow]
    [Until Resumed]
    [Until a Date…]
[Mark All Read]
[Edit Watches]
Send Test
    [native]
--
[Settings…]
[✓ Start at Login]
[Quit (stops watching)]
`
	if got := draw(menuOf(s, host{loginOn, true}, "").Items, ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnEmptyMenuSaysWhatToDo(t *testing.T) {
	got := draw(menuOf(dispatcher.Snapshot{}, host{login: loginUnsupported}, "").Items, "")
	if !strings.Contains(got, "Choose Add Watch…") || strings.Contains(got, "Start at Login") || strings.Contains(got, "Watch This Page") {
		t.Errorf("got\n%s", got)
	}
}

func TestAHaltedMenuDoesNotClaimToWatch(t *testing.T) {
	got := draw(menuOf(dispatcher.Snapshot{
		Faults:  []dispatcher.Fault{{Key: dispatcher.StateFault, Text: "upgrade"}},
		Watches: []dispatcher.Watch{{ID: "a", Title: "Tickets?", Status: dispatcher.Waiting}},
	}, host{login: loginUnsupported}, "").Items, "")
	if !strings.HasPrefix(got, "Nothing is being checked, 1 fault\n") || strings.Contains(got, "Tickets?") {
		t.Errorf("got\n%s", got)
	}
}

func TestAFaultsDismissNamesThatFault(t *testing.T) {
	rows := faultRows([]dispatcher.Fault{{Key: dispatcher.RestoredFault, Dismissible: true}})
	if got := rows[0].Children[0].Click.request; got.Key != dispatcher.RestoredFault {
		t.Errorf("it asks for %+v", got)
	}
}

func TestIcon(t *testing.T) {
	for name, c := range map[string]struct {
		snapshot dispatcher.Snapshot
		want     assets.Icon
	}{
		"one error":       {dispatcher.Snapshot{Watches: []dispatcher.Watch{{Status: dispatcher.Failing}}}, assets.Plain},
		"unread":          {dispatcher.Snapshot{Watches: []dispatcher.Watch{{Unread: true}}}, assets.Unread},
		"red over unread": {dispatcher.Snapshot{Watches: []dispatcher.Watch{{Unread: true}, {AlertPending: true}}}, assets.Alert},
		"invalid":         {dispatcher.Snapshot{Watches: []dispatcher.Watch{{Status: dispatcher.Invalid}}}, assets.Alert},
		"fault":           {dispatcher.Snapshot{Faults: []dispatcher.Fault{{}}}, assets.Alert},
	} {
		if got := iconOf(c.snapshot); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAThousandWatchesFitTheScreenAndNewsIsNotCrowdedOut(t *testing.T) {
	s := dispatcher.Snapshot{Now: noon}
	for i := range 1000 {
		s.Watches = append(s.Watches, dispatcher.Watch{ID: fmt.Sprint(i), Status: dispatcher.Failing})
	}
	s.Watches = append(s.Watches, dispatcher.Watch{ID: "n", Title: "The news", Status: dispatcher.Waiting, Unread: true, News: &dispatcher.News{}})
	menu := menuOf(s, host{login: loginOff}, "")
	if got := draw(menu.Items, ""); len(menu.Items) > 33 || !strings.Contains(got, "The news  (news)") || !strings.Contains(got, "[983 more in Active Watches…]") {
		t.Errorf("%d rows:\n%s", len(menu.Items), got)
	}
}

func TestOutsideTextStaysText(t *testing.T) {
	hostile := "a\xff\x00\x1b[2J\u202e\n" + strings.Repeat("word ", 500) + strings.Repeat("x", 5000)
	s := dispatcher.Snapshot{Now: noon, Watches: []dispatcher.Watch{{
		Title: hostile, Status: dispatcher.Failing, LastError: hostile, Unread: true, News: &dispatcher.News{Body: hostile, Link: "file:///etc/passwd"},
	}}}
	var check func(items []Item)
	check = func(items []Item) {
		if len(items) > 25 {
			t.Errorf("a menu of %d rows", len(items))
		}
		for _, item := range items {
			if !utf8.ValidString(item.Label) || strings.ContainsAny(item.Label, "\x00\x1b\u202e\n") || len(item.Label) > 200 || item.Label == "Open Link" {
				t.Errorf("a row says %q", item.Label)
			}
			check(item.Children)
		}
	}
	check(menuOf(s, host{login: loginOff}, hostile).Items)
}
