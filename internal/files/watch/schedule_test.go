package watch

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // the same zones on every machine
)

func zoneNamed(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

const minuteLayout = "2006-01-02 15:04"

var dates = map[string]string{
	"2027-03-14":                   "2027-03-15 04:00",
	"2027/3/14":                    "2027-03-15 04:00",
	"March 14, 2027":               "2027-03-15 04:00",
	"Sun, 14th of Mar. 2027":       "2027-03-15 04:00",
	"14-MAR-2027":                  "2027-03-15 04:00",
	"14.03.2027":                   "2027-03-15 04:00",
	"3/14/2027":                    "2027-03-15 04:00",
	"03/03/2027":                   "2027-03-04 05:00",
	"1 Sept 2027":                  "2027-09-02 04:00",
	"2027-03-14 09:00":             "2027-03-14 13:00",
	"2027-03-13T09:00:00":          "2027-03-13 14:00",
	"March 14 2027 at 9am":         "2027-03-14 13:00",
	"14 March 2027, 9:30\u202fPM":  "2027-03-15 01:30",
	"2027-03-14 12 a.m.":           "2027-03-14 05:00",
	"2027-03-14 noon":              "2027-03-14 16:00",
	"2027-03-14 24:00":             "2027-03-15 04:00",
	"2027-03-14T09:00:00.5Z":       "2027-03-14 09:00",
	"2027-03-14 09:00 +05:30":      "2027-03-14 03:30",
	"2027-03-14T09:00:00-0800":     "2027-03-14 17:00",
	"2027-03-14 02:30":             "2027-03-14 07:00", // skipped, so when the clocks jump
	"2027-11-07 01:30":             "2027-11-07 05:30", // repeated, so the first
	"Sunday, November 7, 2027 3pm": "2027-11-07 20:00",
}

func TestDatesAreLocal(t *testing.T) {
	zone := zoneNamed(t, "America/New_York")
	for text, want := range dates {
		if got, problem := parseDate("until", text, zone); problem != nil || got.UTC().Format(minuteLayout) != want {
			t.Errorf("%q: got %v, %v, want %s UTC", text, got.UTC(), problem, want)
		}
	}
	// Santiago has no midnight on this day.
	if got, _ := parseDate("after", "2027-09-05", zoneNamed(t, "America/Santiago")); got.Format(minuteLayout) != "2027-09-05 01:00" {
		t.Errorf("the day starts at %v", got)
	}
}

func TestDoubtfulDatesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/2027": "ambiguous", "1.2.2027": "ambiguous", "March 14": "no year", "14/03/27": "no year", "09:00": "use cron",
		"2027-02-29": "calendar", "2027-13-01": "calendar", "Monday 14 March 2027": "falls on a Sunday", "0027-03-14": "outside",
		"2027-03-14 25:00": "time of day", "2027-03-14 13pm": "time of day", "2027-03-14 09:00 +99": "offset",
		"tomorrow": "not a date", "March 2027": "not a date", "2027-03-14 09:00 EST": "not a date", "2027-03-14 9": "not a date",
	} {
		got, problem := parseDate("until", text, time.UTC)
		if problem == nil || !strings.Contains(problem.Text(), want) || !strings.Contains(problem.Text(), dateCure) {
			t.Errorf("%q: got %v, %v, want %q", text, got, problem, want)
		}
	}
}

func TestCron(t *testing.T) {
	zone := zoneNamed(t, "America/New_York")
	for _, c := range []struct{ spec, from, want string }{
		{"0 9 * * *", "2027-03-13 00:00", "13 09:00 EST, 14 09:00 EDT"},
		{"30 2 * * *", "2027-03-13 12:00", "14 03:00 EDT, 15 02:30 EDT"},
		{"30 1 * * *", "2027-11-06 12:00", "07 01:30 EDT, 08 01:30 EST"},
		{"@hourly", "2027-03-14 00:30", "14 01:00 EST, 14 03:00 EDT, 14 04:00 EDT"},
		{"30 * * * *", "2027-03-14 01:00", "14 01:30 EST, 14 03:30 EDT"},
		{"*/30 * * * *", "2027-11-07 00:45", "07 01:00 EDT, 07 01:30 EDT, 07 01:00 EST, 07 01:30 EST, 07 02:00 EST"},
		{"0 9 * * 6-7", "2027-01-01 00:00", "02 09:00 EST, 03 09:00 EST, 09 09:00 EST"},
		{"0 9 * * 7", "2027-01-01 00:00", "03 09:00 EST, 10 09:00 EST"},
		{"0  9 * JAN Monday-Tuesday", "2027-01-01 00:00", "04 09:00 EST, 05 09:00 EST, 11 09:00 EST"},
		{"0 0 29 2 *", "2027-01-01 00:00", "29 00:00 EST"},
	} {
		w, err := NewDraft("id", "a", "run", "x", "cron", c.spec).Watch(zone)
		must(t, err)
		at, _ := time.ParseInLocation(minuteLayout, c.from, zone)
		var got []string
		for range strings.SplitSeq(c.want, ", ") {
			at = w.Next(at.UTC())
			got = append(got, at.In(zone).Format("02 15:04 MST"))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.spec, got, c.want)
		}
	}
	for spec, want := range map[string]string{
		"0 0 30 2 *": "never comes", "0 0 31 4,6 *": "never comes", ", * * * *": "never comes", "* * * *": "5 fields", "0 25 * * *": "25",
		"@every 1h": "the key every", "TZ=UTC": "local time", "@reboot": "@reboot", "daily": "minute, hour",
	} {
		if _, problem := parseCron(spec, zone); problem == nil || !strings.Contains(problem.Text(), want) {
			t.Errorf("%s: got %v, want %q", spec, problem, want)
		}
	}
}

func TestAnIntervalIsRealTimeAcrossDaylightSaving(t *testing.T) {
	at := time.Date(2027, 11, 7, 0, 30, 0, 0, zoneNamed(t, "America/New_York"))
	for _, want := range []string{"01:30 EDT", "01:30 EST", "02:30 EST"} {
		if at = readOne(t, first).Next(at); at.Format("15:04 MST") != want {
			t.Errorf("got %v, want %s", at, want)
		}
	}
}

// Against a walk through every minute around changes by an hour, by half an hour, at midnight and by a day.
func TestCronAroundEveryKindOfClockChange(t *testing.T) {
	for _, name := range []string{"America/New_York", "Australia/Lord_Howe", "America/Santiago", "Pacific/Apia"} {
		zone := zoneNamed(t, name)
		change := time.Date(2011, 6, 1, 0, 0, 0, 0, zone)
		for range 3 {
			_, change = change.ZoneBounds()
			for _, spec := range []string{"*/20 * * * *", "45 * * * *", "15,45 0-2,23 * * *"} {
				schedule, _ := parseCron(spec, zone)
				wallSpec, allDay := schedule.(localCron).spec, strings.HasSuffix(spec, "* * * *")
				start := change.Add(-3 * time.Hour)
				latest := toWall(start, zone)
				for at := start.Add(time.Minute); at.Before(change.Add(3 * time.Hour)); at = at.Add(time.Minute) {
					wall := toWall(at, zone)
					due := !wallSpec.Next(latest).After(wall)
					if allDay {
						due = wallSpec.Next(wall.Add(-time.Second)).Equal(wall)
					}
					if wall.After(latest) {
						latest = wall
					}
					if got := schedule.Next(at.Add(-time.Minute)); got.Equal(at) != due {
						t.Fatalf("%s, %s: at %v due is %t, but Next gives %v", name, spec, at, due, got)
					}
				}
			}
		}
	}
}
