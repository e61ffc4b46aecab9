package watch

import (
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// localCron follows the clock on the wall. A time that daylight saving skips
// comes when the clocks jump, and one that it repeats comes once, unless the
// schedule takes in every hour. The library alone would drop the first and
// double the second, so it is only asked about UTC.
type localCron struct {
	spec cron.SpecSchedule
	zone *time.Location
}

func (c localCron) Next(last time.Time) time.Time {
	const everyHour = 1<<24 - 1
	allDay := c.spec.Hour&everyHour == everyHour
	var next time.Time
	for wall := toWall(last, c.zone); !next.After(last) || allDay && !toWall(next, c.zone).Equal(wall); next = fromWall(wall, c.zone) {
		if wall = c.spec.Next(wall); wall.IsZero() {
			return wall
		}
	}
	if !allDay {
		return next
	}
	// The clocks may just have gone back, or be about to, so that an hour comes again.
	for _, offsetAt := range []time.Time{last, next} {
		offset := toWall(offsetAt, c.zone).Sub(offsetAt)
		wall := c.spec.Next(last.UTC().Add(offset))
		if again := wall.Add(-offset); again.Before(next) && toWall(again, c.zone).Equal(wall) {
			next = again.In(c.zone)
		}
	}
	return next
}

var longName = plain.Pattern(`\b(?:(sun|mon|fri)day|(tue)sday|(wed)nesday|(thu)rsday|(sat)urday)\b`)

func parseCron(typed string, zone *time.Location) (cron.Schedule, *problem.Problem) {
	const cure = `write minute, hour, day, month and weekday, such as "*/15 9-17 * * mon-fri"`
	fields := strings.Fields(strings.ToLower(typed))
	switch {
	case len(fields) > 0 && fields[0] == "@every":
		return nil, problem.Of("cron", "cron does not take @every; use the key every")
	case strings.Contains(typed, "="):
		return nil, problem.Of("cron", "cron takes no time zone; give its hours in local time")
	case len(fields) == 5:
		fields[4] = sundayAsZero(longName().ReplaceAllString(fields[4], "$1$2$3$4$5"))
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, problem.Of("cron", "cron is not a schedule (%s); %s", plain.Line(err.Error(), 100), cure)
	}
	spec := schedule.(*cron.SpecSchedule) // only @every gives another kind
	spec.Location = time.UTC
	// The library looks five years ahead, which from here takes in a leap day.
	if spec.Minute == 0 || spec.Hour == 0 || spec.Next(time.Unix(0, 0)).IsZero() {
		return nil, problem.Of("cron", "cron names a time that never comes; %s", cure)
	}
	return localCron{*spec, zone}, nil
}

// sundayAsZero rewrites a Sunday that ends the week, which cron takes and the library does not.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		switch from, to, _ := strings.Cut(part, "-"); {
		case part == "7", part == "7-7", part == "sun-sun":
			parts[i] = "0"
		case to == "7", to == "sun":
			parts[i] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}
