package watch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const dateCure = `write it like 2027-03-14 or "2027-03-14 09:00"`

// clockForm finds a time of day, with any offset, at the end of a date.
var clockForm = plain.Pattern(`^(.*?)(?:^|t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$`)

// parseDate reads the value of after or until. A bare until date is the end of that day.
func parseDate(key, typed string, zone *time.Location) (time.Time, *problem.Problem) {
	refuse := func(cause string) (time.Time, *problem.Problem) {
		return time.Time{}, problem.Of(key, "%s %s; %s", plain.Cite(typed), cause, dateCure)
	}
	text := strings.Join(strings.Fields(strings.ToLower(typed)), " ")
	text = strings.Replace(text, "noon", "12:00", 1)
	var clock time.Duration
	match := clockForm().FindStringSubmatch(text)
	hasClock := match != nil && (match[3] != "" || match[5] != "")
	if hasClock {
		var ok bool
		if text = match[1]; text == "" {
			return time.Time{}, problem.Of(key, "%s has no date; %s, or for certain hours of each day use cron", plain.Cite(typed), dateCure)
		}
		if clock, ok = parseClock(match[2], match[3], match[4], match[5]); !ok {
			return refuse("has no such time of day")
		}
		if match[6] != "" {
			if zone = parseOffset(match[6]); zone == nil {
				return refuse("has no such offset from UTC")
			}
		}
	}
	day, cause := parseDay(text)
	if cause != "" {
		return refuse(cause)
	}
	if !hasClock && key == "until" {
		clock = 24 * time.Hour
	}
	return fromWall(day.Add(clock), zone), nil
}

func parseClock(hours, minutes, seconds, half string) (time.Duration, bool) {
	hour, minute, second := atoi(hours), atoi(minutes), atoi(seconds)
	if half != "" {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		if hour %= 12; half == "p" {
			hour += 12
		}
	}
	clock := time.Duration(hour*3600+minute*60+second) * time.Second
	return clock, minute < 60 && second < 60 && clock <= 24*time.Hour
}

func parseOffset(text string) *time.Location {
	if text[0] != '+' && text[0] != '-' {
		return time.UTC
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, offset := t.Zone()
			return time.FixedZone("", offset)
		}
	}
	return nil
}

// parseDay gives the day's midnight in UTC, or the cause for refusing it.
func parseDay(text string) (midnight time.Time, cause string) {
	const notDate = "is not a date"
	var numbers []string
	month, weekday := 0, -1
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,./-", r) }) {
		digits := strings.TrimRightFunc(word, unicode.IsLetter)
		m := findName(word, time.January, time.December)
		w := findName(word, time.Sunday, time.Saturday)
		switch {
		case word == "of", word == "the":
		case m >= 0 && month == 0:
			month = m
		case w >= 0 && weekday < 0:
			weekday = w
		case digits != "" && len(digits) <= 4 && strings.Trim(digits, "0123456789") == "" && slices.Contains([]string{"", "st", "nd", "rd", "th"}, strings.ToLower(word[len(digits):])):
			numbers = append(numbers, digits)
		default:
			return time.Time{}, notDate
		}
	}
	at := slices.IndexFunc(numbers, func(number string) bool { return len(number) == 4 })
	if at < 0 && len(numbers) > 0 {
		return time.Time{}, "has no year of four digits"
	}
	var day int
	switch {
	case month > 0 && len(numbers) == 2:
		day = atoi(numbers[1-at])
	case month > 0, len(numbers) != 3, at == 1:
		return time.Time{}, notDate
	case at == 0:
		month, day = atoi(numbers[1]), atoi(numbers[2])
	default:
		first, second := atoi(numbers[0]), atoi(numbers[1])
		if month, day = min(first, second), max(first, second); day <= 12 && month != day {
			return time.Time{}, "is ambiguous, since the day or the month may come first"
		}
	}
	midnight = time.Date(atoi(numbers[at]), time.Month(month), day, 0, 0, 0, 0, time.UTC)
	switch {
	case midnight.Day() != day || int(midnight.Month()) != month:
		return time.Time{}, "is not in the calendar"
	case midnight.Year() < 1970 || midnight.Year() > 9998:
		return time.Time{}, "is outside the years 1970 to 9998"
	case weekday >= 0 && int(midnight.Weekday()) != weekday:
		return time.Time{}, "falls on a " + midnight.Weekday().String()
	}
	return midnight, ""
}

// findName is the month or weekday that word names, in three letters or more, or -1.
func findName[T time.Month | time.Weekday](word string, first, last T) int {
	for i := first; i <= last; i++ {
		if len(word) >= 3 && hasPrefixFold(fmt.Sprint(i), word) {
			return int(i)
		}
	}
	return -1
}

// atoi reads digits, or "" as 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// toWall is what a clock in zone shows at t, as a time in UTC.
func toWall(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// fromWall is the first moment at which a clock in zone shows wall or later.
// time.Date leaves that open for the hours that daylight saving skips or repeats.
func fromWall(wall time.Time, zone *time.Location) time.Time {
	before := wall.Add(-24 * time.Hour)
	t := wall.Add(before.Sub(toWall(before, zone))).In(zone)
	shift := toWall(t, zone).Sub(wall)
	if shift == 0 {
		return t
	}
	if shifted := t.Add(-shift); toWall(shifted, zone).Equal(wall) {
		return shifted
	}
	jump, _ := t.ZoneBounds()
	return jump
}

var calendarSpan = plain.Pattern(`^(\d{1,3}) ?(month|year)s?$`)

// RelativeDate turns "2h", "in 3 days", "tomorrow" or "friday 9am" into what it means
// at now, as after and until take it. In a file, such words would never come true.
func RelativeDate(typed string, now time.Time) (date string, ok bool) {
	text := strings.Join(strings.Fields(strings.ToLower(typed)), " ")
	span := strings.TrimPrefix(strings.TrimPrefix(text, "in "), "+")
	if d, ok := setting.ParseDuration(span); ok {
		return now.Add(d).Format(time.RFC3339), true
	}
	if match := calendarSpan().FindStringSubmatch(span); match != nil {
		months := atoi(match[1])
		if match[2] == "year" {
			months *= 12
		}
		return now.AddDate(0, months, 0).Format(time.DateOnly), true
	}

	word, clock, _ := strings.Cut(text, " ")
	days := 0
	switch weekday := findName(word, time.Sunday, time.Saturday); {
	case word == "today":
	case word == "tomorrow":
		days = 1
	case weekday >= 0:
		days = (weekday-int(now.Weekday())+6)%7 + 1
	default:
		return "", false
	}
	date = strings.TrimSpace(now.AddDate(0, 0, days).Format(time.DateOnly) + " " + clock)
	_, mistake := parseDate("after", date, now.Location()) // "Friday 5 March 2027" is no relative date
	return date, mistake == nil
}

// Moment reads a time as `add --after` does: a date, or one that is given from now.
func Moment(typed string, now time.Time) (time.Time, *problem.Problem) {
	if date, ok := RelativeDate(typed, now); ok {
		typed = date
	}
	return parseDate("after", typed, now.Location())
}
