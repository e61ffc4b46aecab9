package date

import (
	"strings"
	"testing"
	"time"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"2027-03-04T09:30:00Z and 2027/3/5":         "2027-03-04 2027-03-05",
		"Tuesday 16th February 2027, 09:30":         "2027-02-16",
		"February 16, 2028; Feb. 17 at 9":           "2028-02-16 2027-02-17",
		"Feb 27 Mar 3":                              "2027-02-27 2027-03-03",
		"4 March 10:00, 5 March 11:00":              "2027-03-04 2027-03-05",
		"30 December, 29 December, 29 February":     "2026-12-30 2027-12-29 2028-02-29",
		"Mo, 1. März; le 1er février; 3 marca 2027": "2027-03-01 2027-02-01 2027-03-03",
		"mar 5 de enero de 2027":                    "2027-01-05",
		"12\nFeb\nDr Ames":                          "2027-02-12",
		"Room 4\nFeb 12":                            "2027-02-12",
		"16.02.2027, 03.04., 14/02/27 and 02/14":    "2027-02-16 2027-04-03 2027-02-14 2027-02-14",
		"03/04/2027":                                "2027-04-03|2027-03-04",
		"Last updated on 30 December 2026":          "",
		"4 out of 5, 3/4, 12.05, 10-12, v1.2.10":    "",
		"Up to 4 may come in March 2027; 31 April":  "",
		"2 days ago\n5 comments; in March. 5 left; March: 5 slots; it is €12.05.": "",
		"Room 4, March 12; Court 2 March 15, 2027":                                "2027-03-12 2027-03-15",
		"3-5 March; April 3–5, 2026":                                              "2027-03-03 2026-04-03",
		"5 March to 7 March 2026; 30 Dec – 2 Jan 2029":                            "2026-03-05 2026-03-07 2028-12-30 2029-01-02",
		"16.02.2027-18.02.2027; 02.16.2027":                                       "2027-02-16 2027-02-18 2027-02-16",
		"16-Feb-26; 16\nFeb\n2028":                                                "2026-02-16 2028-02-16",
		"Updated daily\n5 March; Bestand 6. März":                                 "2027-03-05 2027-03-06",
		`{"created_at":"2026-12-30","on":"2027-01-04"}`:                           "2027-01-04",
		"Open 24/7, call 020-12-3456789, €1,200 Mar":                              "",
	} {
		var got []string
		for _, d := range (Reader{Today: time.Date(2026, 12, 30, 0, 0, 0, 0, time.UTC)}).Find(text) {
			var days []string
			for _, day := range d.Days {
				days = append(days, day.Format(time.DateOnly))
			}
			got = append(got, strings.Join(days, "|"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

func TestOrderOf(t *testing.T) {
	for _, c := range []struct {
		text, language string
		want           Order
	}{
		{"03/04/2027", "", Unknown}, {"03/04/2027", "en", Unknown}, {"", "en-US", MonthFirst}, {"", "en-GB", DayFirst}, {"", "de", DayFirst},
		{"03/04/2027 25/04/2027", "en-US", DayFirst}, {"03/04 04/25", "", MonthFirst}, {"25/04/2027 04/25/2027", "fr", Unknown}, {"2027/04/25", "", Unknown},
		{"25-04-2027", "", DayFirst},
	} {
		if got := OrderOf(c.text, c.language); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
