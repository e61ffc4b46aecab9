package watch

import (
	"testing"
	"time"
)

func TestRelativeDate(t *testing.T) {
	monday := time.Date(2027, 3, 1, 23, 30, 0, 0, time.FixedZone("", 3600))
	for typed, want := range map[string]string{
		"2h":                  "2027-03-02T01:30:00+01:00",
		"in half an hour":     "2027-03-02T00:00:00+01:00",
		"+3d":                 "2027-03-04T23:30:00+01:00",
		"6 months":            "2027-09-01",
		"1 year":              "2028-03-01",
		"today":               "2027-03-01",
		" Tomorrow ":          "2027-03-02",
		"tomorrow at 9am":     "2027-03-02 at 9am",
		"fri 17:00":           "2027-03-05 17:00",
		"Monday":              "2027-03-08",
		"Friday 5 March 2027": "",
		"2027-03-14":          "",
		"tomorrow 25:00":      "",
		"next friday":         "",
		"-2h":                 "",
		"2":                   "",
		"":                    "",
	} {
		if got, ok := RelativeDate(typed, monday); ok != (want != "") || ok && got != want {
			t.Errorf("%q is %q, %v; want %q", typed, got, ok, want)
		}
	}
}
