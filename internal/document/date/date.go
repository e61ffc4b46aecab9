// Package date finds the dates in a text, as people in several languages write them.
package date

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/plain"
)

// Date is one as it is written.
type Date struct {
	Text string
	// Days are the midnights, in UTC, that it may mean: two where the day or the month may come first.
	Days []time.Time
}

// Order says whether the day or the month comes first in a date such as 03/04.
type Order int

// The orders.
const (
	Unknown Order = iota
	DayFirst
	MonthFirst
)

// Reader reads the dates of one page.
type Reader struct {
	// Today is a midnight in UTC. A date with no year is the next one from then on.
	Today time.Time
	Order Order
}

// Day is the midnight, in UTC, of the day that t is in where it is.
func Day(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }

var (
	// A token is a date in figures, a time of day or an amount, a number, or a word.
	token   = plain.Pattern(`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}\b|\d+(?:[-–/.:,]\d+)+|\d+|\pL+|\n`)
	numeric = plain.Pattern(`^(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d\d?)([-/.])(\d\d?)(?:([-/.])(\d{4}|\d\d))?)$`)
	// bygone leads to a date that only says how fresh the page is.
	bygone = plain.Pattern(`(?i)(?:^|\PL)(?:updated|posted|published|created|modified|generated|as of|today is|stand|aktualisiert|mis à jour|publié|actualizado|aggiornato|bijgewerkt)` +
		`(?:\PL{0,3}|[^\pL\d\n]{0,3}(?:\pL+[^\pL\d\n]{1,3}){1,2})$`)
	// joining is what may stand between a day and its month, and until what stands between the ends of a span.
	joining = plain.Pattern(`(?i)^(?:[-/]|(?:[\s\x{a0}.]|` + strings.Join(filler, "|") + `)*)$`)
	until   = plain.Pattern(`(?i)^\.? ?(?:[-–—]|to|until|bis|au|al|tot) ?(?:\pL+[.,]? )?$`)
)

// filler may stand between a day, its month and their year.
var filler = []string{"st", "nd", "rd", "th", "er", "e", "º", "of", "de", "del"}

// OrderOf goes by a date in text that can be read only one way, and otherwise by a language tag such as en-GB.
func OrderOf(text, language string) Order {
	var seen [3]bool
	for _, word := range token().FindAllString(text, -1) {
		m := numeric().FindStringSubmatch(word)
		if m == nil || m[5] != "/" && (m[5] != "-" || len(m[8]) != 4) || len(word) < len("03/04") || min(atoi(m[4]), atoi(m[6])) > 12 || max(atoi(m[4]), atoi(m[6])) > 31 {
			continue
		}
		seen[DayFirst], seen[MonthFirst] = seen[DayFirst] || atoi(m[4]) > 12, seen[MonthFirst] || atoi(m[6]) > 12
	}
	language, region, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(language), "_", "-"), "-")
	switch {
	case seen[DayFirst] && seen[MonthFirst]:
		return Unknown
	case seen[DayFirst]:
		return DayFirst
	case seen[MonthFirst], region == "us", slices.Contains([]string{"zh", "ja", "ko", "hu"}, language):
		return MonthFirst
	case language == "", language == "en" && (region == "" || region == "ca"):
		return Unknown
	}
	return DayFirst
}

// Find returns the dates in text, in order.
func (r Reader) Find(text string) (dates []Date) {
	spans := slices.DeleteFunc(token().FindAllStringIndex(text, -1), func(at []int) bool { return slices.Contains(filler, strings.ToLower(text[at[0]:at[1]])) })
	word := func(i int) string {
		if i >= len(spans) {
			return ""
		}
		return text[spans[i][0]:spans[i][1]]
	}
	// A line's end may stand between the day and its month, as it does on a calendar's tile.
	next := func(i int) int {
		if word(i+1) == "\n" {
			return i + 2
		}
		return i + 1
	}
	between := func(i, j int) string { return text[spans[i][1]:spans[j][0]] }
	joined := func(i, j int) bool { return j < len(spans) && joining().MatchString(between(i, j)) }
	monthFirst := func(i int) bool {
		day := next(i)
		isTuesday := strings.EqualFold(word(i), "mar") && monthAt(word(day+1)) != 0 && !isEnglish(word(day+1)) // "mar 5 enero"
		return monthAt(word(i)) != 0 && isEnglish(word(i)) && dayAt(word(day)) != 0 && joined(i, day) && !isTuesday &&
			(len(word(i)) <= len("sept") || !strings.Contains(between(i, day), "."))
	}
	// In "Room 4, March 12" the number is no day.
	dayFirst := func(i int) bool {
		month := next(i)
		return dayAt(word(i)) != 0 && monthAt(word(month)) != 0 && joined(i, month) &&
			(!monthFirst(month) || month == i+1 && yearAt(word(month+2)) == 0)
	}
	yearless := -1 // where the last date ends, if it has no year
	for i := 0; i < len(spans); i++ {
		first, last := i, next(i)
		var month time.Month
		var day, year int
		var days []time.Time
		switch {
		case monthFirst(i):
			month, day = monthAt(word(i)), dayAt(word(last))
		case dayFirst(i):
			month, day = monthAt(word(last)), dayAt(word(i))
		default:
			days, last = r.inFigures(text[:spans[i][0]], word(i), text[spans[i][1]:]), i
		}
		if month != 0 {
			if year = yearAt(word(next(last))); year != 0 {
				last = next(last)
			} else if len(word(last+1)) == 2 && atoi(word(last+1)) != 0 && between(first, last) == "-" && between(last, last+1) == "-" { // 16-Feb-27
				year, last = 2000+atoi(word(last+1)), last+1
			}
			days = r.dayOf(year, month, day)
		}
		if days == nil {
			continue
		}
		start := spans[first][0]
		if year != 0 && yearless >= 0 && until().MatchString(text[yearless:start]) { // a span has its year at its end
			from := &dates[len(dates)-1].Days[0]
			if *from = from.AddDate(year-from.Year(), 0, 0); from.After(days[0]) {
				*from = from.AddDate(-1, 0, 0)
			}
		}
		if i, yearless = last, -1; !bygone().MatchString(text[max(0, start-40):start]) {
			dates = append(dates, Date{strings.ReplaceAll(text[start:spans[i][1]], "\n", " "), days})
			if month != 0 && year == 0 {
				yearless = spans[i][1]
			}
		}
	}
	return dates
}

// inFigures reads a word such as 2027-03-04, 04.03.2027 or 03/04, with the text around it.
func (r Reader) inFigures(before, word, after string) []time.Time {
	m := numeric().FindStringSubmatch(word)
	switch {
	case m == nil:
		return nil
	case m[1] != "":
		return r.dayOf(atoi(m[1]), time.Month(atoi(m[2])), atoi(m[3]))
	case m[8] != "" && m[5] != m[7], m[5] == "." && len(m[8]) == 2 && len(word) < 8: // a version
		return nil
	case m[8] == "" && (len(word) < 5 || m[5] == "-" || m[5] == "." && !strings.HasPrefix(after, ".")): // a fraction, a range or a price
		return nil
	case m[8] == "" && strings.TrimRight(before, "$€£") != before: // a price that ends a sentence
		return nil
	}
	a, b, year := atoi(m[4]), atoi(m[6]), atoi(m[8])
	if len(m[8]) == 2 {
		year += 2000
	}
	dayFirst, monthFirst := r.dayOf(year, time.Month(b), a), r.dayOf(year, time.Month(a), b)
	switch {
	case m[5] == "." && (dayFirst != nil || len(m[8]) != 4), a == b, r.Order == DayFirst && dayFirst != nil:
		return dayFirst
	case r.Order == MonthFirst && monthFirst != nil:
		return monthFirst
	}
	return append(dayFirst, monthFirst...)
}

// dayOf is empty for a day that is not in the calendar. A year of 0 is the next that has the day.
func (r Reader) dayOf(year int, month time.Month, day int) []time.Time {
	first, last := year, year
	if year == 0 {
		first, last = r.Today.Year(), r.Today.Year()+4
	}
	for y := first; y <= last; y++ {
		if t := time.Date(y, month, day, 0, 0, 0, 0, time.UTC); t.Month() == month && t.Day() == day && (year != 0 || !t.Before(r.Today)) {
			return []time.Time{t}
		}
	}
	return nil
}

func monthAt(word string) time.Month {
	if word == "may" { // the verb
		return 0
	}
	return Month(word)
}

// dayAt takes the first day of a span such as 3-5.
func dayAt(word string) int {
	if from, to, ok := strings.Cut(strings.Replace(word, "–", "-", 1), "-"); ok && atoi(from) < dayAt(to) {
		word = from
	}
	if day := atoi(word); len(word) <= 2 && day <= 31 {
		return day
	}
	return 0
}

func yearAt(word string) int {
	if year := atoi(word); 2000 <= year && year < 2100 || 1900 <= year && year < 2000 && len(word) == 4 {
		return year
	}
	return 0
}

// atoi is 0 for what is no number.
func atoi(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}
