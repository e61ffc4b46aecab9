package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

const (
	defaultEvery  = time.Hour
	shortestEvery = 10 * time.Second
	// maxValue bounds every value but a command, which keeps the parsers of
	// dates and expressions quick, and far from the end of the stack.
	maxValue = 16 << 10
)

// Watch checks d as an entry of the file is checked, with its dates in zone.
// The error is a *problem.Problem.
func (d Draft) Watch(zone *time.Location) (Watch, error) {
	v := validator{zone: zone}
	w, mistake := v.watch(&d)
	if mistake != nil {
		return Watch{}, mistake
	}
	return w, nil
}

// validator turns drafts into watches.
type validator struct {
	zone      *time.Location
	questions question.Parser
}

func (v *validator) watch(d *Draft) (Watch, *problem.Problem) {
	w := Watch{ID: d.ID(), Title: cmp.Or(d.Get("title"), d.ID()), Link: strings.TrimSpace(d.Get("link")), Repeat: setting.IsOn(d.Get("repeat"))}
	var asked, schedule, timeout, notify *problem.Problem
	if mistake := cmp.Or(checkID(d.ID()), checkValues(d)); mistake != nil {
		return Watch{}, mistake
	}
	w.Question, asked = v.questions.Parse(d.Values)
	w.Schedule, schedule = v.schedule(d)
	if s := w.Source(); s != nil && d.Get("every") == "" {
		w.Every = cmp.Or(s.Every, w.Every)
	}
	w.Timeout, timeout = setting.ParseTimeout(d.Get("timeout"))
	w.Notify, notify = setting.ParseChannels(notifyKey, d.List(notifyKey))
	return w, cmp.Or(checkHeaders(d.List("headers")), asked, question.CheckAddress("link", w.Link), schedule, timeout, notify)
}

// salvage is what an invalid entry's alert needs.
func salvage(d *Draft) Watch {
	w := Watch{Title: plain.Shorten(strings.TrimSpace(d.Get("title")), maxValue), Timeout: setting.DefaultTimeout}
	if isID(d.ID()) {
		w.ID = d.ID()
	}
	if plain.IsWebLink(d.Get("link")) {
		w.Link = d.Get("link")
	}
	w.Every, _ = parseEvery(d.Get("every"))
	w.Notify, _ = setting.ParseChannels(notifyKey, d.List(notifyKey))
	return w
}

// checkValues checks what holds for every key.
func checkValues(d *Draft) *problem.Problem {
	for _, given := range d.Values {
		key, value := findKey(given.Key), given.Text
		if key == nil {
			return problem.Of("", "%s is not a key of a watch; leave it out", plain.Cite(given.Key))
		}
		switch _, isSwitch := key.Switched(value); {
		case key.IsList(): // their own readers check them
		case len(value) > maxValue && key.Name != "run":
			return problem.Of(key.Name, "%s is longer than the limit of %d KiB; shorten it", key.Name, maxValue>>10)
		case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
			return problem.Of(key.Name, "%s holds bytes that are not text; type it again in UTF-8", key.Name)
		case strings.TrimSpace(value) == "":
			return problem.Of(key.Name, "%s is blank; give it a value or leave it out", key.Name)
		case key.Takes == setting.Switch && !isSwitch:
			return problem.Of(key.Name, "%s is a switch, and cannot be %s; write {%s: true}", key.Name, plain.Cite(value), key.Name)
		}
	}
	return nil
}

// checkHeaders also refuses a key that was indented too far, and so would be sent instead of obeyed.
func checkHeaders(lines []string) *problem.Problem {
	for _, line := range lines {
		if name, _ := setting.CutHeader(line); slices.Contains(keyNames(), name) {
			return problem.Of("headers", "%s is under headers; line it up with the watch's other keys, or if it is a header, give it a capital letter", name)
		}
	}
	_, mistake := setting.ParseHeaders(lines)
	return mistake
}

func (v *validator) schedule(d *Draft) (s Schedule, mistake *problem.Problem) {
	if d.Get("every") != "" && d.Get("cron") != "" {
		return s, problem.Of("cron", "every and cron both say when to check; keep one of the two")
	}
	var every, cron, after, until *problem.Problem
	s.Every, every = parseEvery(d.Get("every"))
	if d.Get("cron") != "" {
		s.Cron, cron = parseCron(d.Get("cron"), v.zone)
	}
	if d.Get("after") != "" {
		s.After, after = parseDate("after", d.Get("after"), v.zone)
	}
	if d.Get("until") != "" {
		s.Until, until = parseDate("until", d.Get("until"), v.zone)
	}
	if mistake = cmp.Or(every, cron, after, until); mistake == nil && d.Get("after") != "" && d.Get("until") != "" && !s.After.Before(s.Until) {
		mistake = problem.Of("until", "until is not later than the start, which leaves no time to check; move it, or {after}")
	}
	return s, mistake
}

// parseEvery gives the default beside a problem.
func parseEvery(text string) (time.Duration, *problem.Problem) {
	if text == "" {
		return defaultEvery, nil
	}
	every, ok := setting.ParseDuration(text)
	switch lower := strings.ToLower(text); {
	case !ok && (strings.Contains(lower, "month") || strings.Contains(lower, "year")):
		return defaultEvery, problem.Of("every", `months and years differ in length; write days, such as 30d, or cron: "@monthly"`)
	case !ok:
		return defaultEvery, problem.Of("every", "%s is not an interval; write a number and a unit, such as 10m, 2 hours or 1d", plain.Cite(text))
	case every < shortestEvery:
		return defaultEvery, problem.Of("every", "every is shorter than the limit of %s; make it longer", shortestEvery)
	}
	return every, nil
}
