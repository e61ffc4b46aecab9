package watch

import (
	"strings"
	"time"

	"apollobar/internal/lazy"
	"apollobar/internal/setting"
)

var calendarSpan = lazy.Regexp(`^(\d{1,3}) ?(month|year)s?$`)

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
	switch weekday := findName(word, 7, func(i int) string { return time.Weekday(i).String() }); {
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
