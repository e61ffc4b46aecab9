package dashboard

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
)

// week has the days as cron names them, in the form's order.
var week = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// hours is a schedule that the form can show: an interval, on some days, from one hour until another.
// Until an earlier hour, it is both ends of each day.
type hours struct {
	every    time.Duration
	days     []string
	from, to int
}

// cron is empty if the interval does not go evenly into an hour or a day.
func (h hours) cron() string {
	minute, step := "0", int(h.every/time.Hour)
	switch {
	case h.every < time.Minute:
		return ""
	case h.every < time.Hour && time.Hour%h.every == 0 && h.every%time.Minute == 0:
		minute, step = stepped("*", int(h.every/time.Minute)), 1
	case clock.Day%h.every != 0 || h.every%time.Hour != 0:
		return ""
	}
	return minute + " " + h.hourField(step) + " * * " + h.dayField()
}

func (h hours) hourField(step int) string {
	span := func(first, last int) string {
		if first+step > last {
			return strconv.Itoa(first)
		}
		return stepped(fmt.Sprintf("%d-%d", first, last), step)
	}
	switch afterMidnight := h.from % step; {
	case h.to-h.from == 24 && step < 24:
		return stepped("*", step)
	case h.from < h.to:
		return span(h.from, h.to-1)
	case afterMidnight < h.to:
		return span(h.from, 23) + "," + span(afterMidnight, h.to-1)
	}
	return span(h.from, 23)
}

func stepped(span string, step int) string {
	return strings.TrimSuffix(span+"/"+strconv.Itoa(step), "/1")
}

func (h hours) dayField() string {
	first := slices.Index(week, h.days[0])
	switch n := len(h.days); {
	case n == len(week):
		return "*"
	case n > 2 && h.days[n-1] != "sun" && slices.Equal(h.days, week[first:first+n]):
		return h.days[0] + "-" + h.days[n-1]
	}
	return strings.Join(h.days, ",")
}

// hoursOf reads back a cron whose minutes and hours are as the form writes them.
func hoursOf(d *watch.Draft) (h hours, ok bool) {
	fields := strings.Fields(d.Get("cron"))
	if len(fields) != 5 {
		return h, false
	}
	schedule, _ := cron.ParseStandard("0 0 * * " + fields[4]) // days that it cannot read are left to the file
	spec, ok := schedule.(*cron.SpecSchedule)
	for i, day := range week {
		if ok && spec.Dow&(1<<((i+1)%len(week))) != 0 {
			h.days = append(h.days, day)
		}
	}
	if h.days == nil {
		return h, false
	}
	wanted := strings.Join(append(fields[:4], h.dayField()), " ")
	for _, minutes := range []time.Duration{24 * 60, 60, 360, 120, 180, 240, 480, 720, 1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30} {
		h.every = minutes * time.Minute
		h.from, _ = strconv.Atoi(fields[1][:strings.IndexAny(fields[1]+"-", "-,")]) // * starts at 0
		for h.to = 24; h.to > 0; h.to-- {
			if h.from >= 0 && h.from < 24 && h.to != h.from && h.cron() == wanted {
				return h, true
			}
		}
	}
	return h, false
}

// intervalOf is zero for a schedule that has none.
func intervalOf(d *watch.Draft) time.Duration {
	if h, ok := hoursOf(d); ok {
		return h.every
	} else if d.Get("cron") != "" {
		return 0
	}
	interval, _ := setting.ParseDuration(cmp.Or(d.Get("every"), "1h"))
	return interval
}

// intervalsOf offers the usual intervals. The one with an empty Value is the watch's own.
func intervalsOf(d *watch.Draft) []choice {
	choices := []choice{
		{Value: "1m", Label: "Every minute"}, {Value: "5m", Label: "Every 5 minutes"}, {Value: "15m", Label: "Every 15 minutes"},
		{Value: "30m", Label: "Every 30 minutes"}, {Value: "1h", Label: "Every hour"}, {Value: "6h", Label: "Every 6 hours"},
		{Value: "1d", Label: "Every day"}, {Value: "7d", Label: "Every week"},
	}
	interval := intervalOf(d)
	for i, c := range choices {
		if every, _ := setting.ParseDuration(c.Value); every == interval {
			choices[i] = choice{Label: c.Label, Selected: true}
			return choices
		}
	}
	if interval == 0 && d.Get("cron") != "" {
		return append(choices, choice{Label: "On its schedule: " + plain.Line(d.Get("cron"), 40), Selected: true})
	}
	return append(choices, choice{Label: "Every " + plain.Line(cmp.Or(d.Get("every"), spelled(interval)), 40), Selected: true})
}

// spelled is a whole number of minutes or hours, as every takes it.
func spelled(interval time.Duration) string {
	if interval < time.Hour {
		return present.Count(int(interval/time.Minute), "minute", "minutes")
	}
	return present.Count(int(interval/time.Hour), "hour", "hours")
}

// hoursFields are "only on these days, between these times".
type hoursFields struct {
	On             bool
	Days, From, To []choice
}

func hoursFieldsOf(d *watch.Draft) (f hoursFields) {
	var h hours
	if h, f.On = hoursOf(d); !f.On {
		h = hours{days: week[:5], from: 9, to: 17}
	}
	for _, day := range week {
		f.Days = append(f.Days, choice{day, present.Capital(day), slices.Contains(h.days, day)})
	}
	at := func(hour, chosen int) choice {
		return choice{strconv.Itoa(hour), fmt.Sprintf("%02d:00", hour), hour == chosen}
	}
	for hour := range 24 {
		f.From, f.To = append(f.From, at(hour, h.from)), append(f.To, at(hour+1, h.to))
	}
	return f
}

// setSchedule leaves a schedule that was not changed just as it was typed.
func setSchedule(d *watch.Draft, posted url.Values) *problem.Problem {
	was, hadHours := hoursOf(d)
	every := posted.Get("every")
	if !posted.Has("hours") {
		if every == "" && hadHours {
			every = spelled(was.every)
		}
		if every != "" {
			d.Set("every", every)
			d.Set("cron", "")
		}
		return nil
	}
	h := hours{every: intervalOf(d), days: slices.DeleteFunc(slices.Clone(week), func(day string) bool { return !slices.Contains(posted["days"], day) })}
	if every != "" {
		h.every, _ = setting.ParseDuration(every) // zero is refused below
	}
	h.from, _ = strconv.Atoi(posted.Get("from"))
	h.to, _ = strconv.Atoi(posted.Get("to"))
	switch {
	case len(h.days) == 0:
		return problem.Of("days", "it would never be checked; choose at least one day")
	case h.from == h.to:
		return problem.Of("to", "that leaves no time to check; for the whole day, choose 00:00 until 24:00")
	case h.cron() == "":
		return problem.Of("every", "that does not go with days and times; choose an interval of a day or less, and for once a week, one day")
	case !hadHours || h.cron() != was.cron():
		d.Set("cron", h.cron())
		d.Set("every", "")
	}
	return nil
}
