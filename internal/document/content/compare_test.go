package content

import (
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, time.March, 30, 12, 10, 0, 0, time.UTC)

// The second reading is a day and seven minutes after the first.
func isNews(before, after string) bool {
	return len(Compare(Reading{Content: before, At: noon}, Reading{Content: after, At: noon.Add(24*time.Hour + 7*time.Minute)}).News) > 0
}

func TestTimesThatDoNotCount(t *testing.T) {
	for before, after := range map[string]string{
		"Posted 59 minutes ago by Al": "Posted about an hour ago by Al", "Updated this week": "Updated today", "just now": "5m ago",
		"Posted yesterday": "Posted over a week ago", "6 days ago": "Mar 24", "1 hour, 5 minutes ago": "2 days ago",
		"vor 3 Tagen": "vor einer Woche", "il y a 2 heures": "il y a 1 jour", "3日前": "4日前",
		"A\n2 hours ago\nB\n3 hours ago": "A\n3 hours ago\nB\n4 hours ago",
		"© 2026 Town":                    "© 2027 Town", "Copyright 2001-2026": "Copyright 2001-2027", "© Town Ltd 2026": "© Town Ltd 2027",
		"It is 12:10": "It is 12:17", "5:40:02 pm IST": "5:47:01 pm IST", "2026-03-30T12:09:30Z": "2026-03-31T12:16:40Z",
		"Monday, March 30, 2026": "Tuesday, March 31, 2026", "Stand: 30.03.2026": "Stand: 31.03.2026", "30. März 2026": "31. März 2026",
	} {
		if isNews(before, after) {
			t.Errorf("%q to %q is news", before, after)
		}
	}
}

func TestTimesThatAreNews(t *testing.T) {
	for before, after := range map[string]string{
		"Last updated 1 May 2025": "Last updated 31 March 2026", "Updated 1 May 2025": "Updated today", "Closed yesterday": "Closed today",
		"On sale this week": "On sale today", "Ships in 10 weeks": "Ships in 2 days", "Doors 19:00": "Doors 19:30", "Departs 12:10": "Departs 12:40",
		"Due 30 June": "Due 31 July", "30 left": "31 left", "il y a 3 places": "il y a 4 places", "Season 2026": "Season 2027",
		"© 2026 Town": "© 2027 City", "Open, 2 days ago": "Closed, 3 days ago", "Next slot: today": "Next slot: 5 May", "A\nB": "B\nA",
	} {
		if !isNews(before, after) {
			t.Errorf("%q to %q is no news", before, after)
		}
	}
}

func TestDivide(t *testing.T) {
	var now []Line
	for text := range strings.SplitSeq("~Home|~Shop|~Cart (2)|Pool|Closed|~Imprint|~Privacy", "|") {
		text, framed := strings.CutPrefix(text, "~")
		now = append(now, Line{Text: text, Framed: framed})
	}
	for before, want := range map[string]bool{
		"Home|Cart (2)|Pool|Closed|Imprint|Privacy":                                                  false,
		"Start|Shop|Blog|Cart (1)|Pool|Closed|Imprint|Terms":                                         false,
		"HomeShop|Cart (2)|Pool|Closed|Imprint|Privacy":                                              false,
		"Home|Shop|Cart (2)|Pool|Open|Imprint|Privacy":                                               true,
		"Home|Shop|Cart (2)|Pool|Closed|Sold out|Imprint|Privacy":                                    true,
		"Home|Shop|Cart (2)|Pool|Closed|Sold out|Privacy":                                            true,
		"Sold out|Home|Shop|Cart (2)|Pool|Closed|Imprint|Privacy":                                    true,
		"Home|The pool is closed until the roof is mended|Shop|Cart (2)|Pool|Closed|Imprint|Privacy": true,
	} {
		old := Read(Divide(strings.ReplaceAll(before, "|", "\n"), now), time.Time{})
		if got := len(Compare(old, Read(now, noon)).News) > 0; got != want {
			t.Errorf("from %s, news is %v", before, got)
		}
	}
}
