package watch

import (
	"cmp"
	"net/http"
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
// The error is a *Problem.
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

func (v *validator) watch(d *Draft) (Watch, *Problem) {
	w := Watch{ID: d.ID, Title: cmp.Or(d.Title, d.ID), Link: strings.TrimSpace(d.Link), Repeat: question.IsOn(d.Repeat)}
	var asked, schedule, timeout, notify *Problem
	if mistake := cmp.Or(checkID(d.ID), checkValues(d)); mistake != nil {
		return Watch{}, mistake
	}
	headers, badHeaders := parseHeaders(d.Headers)
	w.Question, asked = v.questions.Parse(d.Get, headers)
	w.Schedule, schedule = v.schedule(d)
	if s := w.Source(); s != nil && d.Every == "" {
		w.Every = cmp.Or(s.Every, w.Every)
	}
	w.Timeout, timeout = setting.ParseTimeout(d.Timeout)
	w.Notify, notify = setting.ParseChannels(notifyKey, d.Notify)
	return w, cmp.Or(badHeaders, asked, question.CheckAddress("link", w.Link), schedule, timeout, notify)
}

// salvage is what an invalid entry's alert needs.
func salvage(d *Draft) Watch {
	w := Watch{Title: plain.Shorten(strings.TrimSpace(d.Title), maxValue), Timeout: setting.DefaultTimeout}
	if isID(d.ID) {
		w.ID = d.ID
	}
	if plain.IsWebLink(d.Link) {
		w.Link = d.Link
	}
	w.Every, _ = parseEvery(d.Every)
	w.Notify, _ = setting.ParseChannels(notifyKey, d.Notify)
	return w
}

// checkValues checks what holds for every key.
func checkValues(d *Draft) *Problem {
	for name := range d.More {
		if key := findKey(name); key == nil || key.Takes == question.Lines || fieldIndex()[name] != 0 {
			return problem.Of("", "%s is not a key of a watch; leave it out", question.Shown(name))
		}
	}
	for _, key := range Keys() {
		value := d.Get(key.Name)
		if value == "" {
			continue
		}
		switch _, isSwitch := key.Switched(value); {
		case len(value) > maxValue && key.Name != "run":
			return problem.Of(key.Name, "%s is longer than the limit of %d KiB; shorten it", key.Name, maxValue>>10)
		case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
			return problem.Of(key.Name, "%s holds bytes that are not text; type it again in UTF-8", key.Name)
		case strings.TrimSpace(value) == "":
			return problem.Of(key.Name, "%s is blank; give it a value or leave it out", key.Name)
		case key.Takes == question.Switch && !isSwitch:
			return problem.Of(key.Name, "%s is a switch, and cannot be %s; write {%s: true}", key.Name, question.Shown(value), key.Name)
		}
	}
	return nil
}

// parseHeaders also refuses a key that was indented too far, and so would be sent instead of obeyed.
func parseHeaders(lines []string) (http.Header, *Problem) {
	for _, line := range lines {
		if name, _ := cutHeader(line); slices.Contains(keyNames(), name) {
			return nil, problem.Of(headersKey, "%s is under headers; line it up with the watch's other keys, or if it is a header, give it a capital letter", name)
		}
	}
	return setting.ParseHeaders(lines)
}

func (v *validator) schedule(d *Draft) (s Schedule, mistake *Problem) {
	if d.Every != "" && d.Cron != "" {
		return s, problem.Of("cron", "every and cron both say when to check; keep one of the two")
	}
	var every, cron, after, until *Problem
	s.Every, every = parseEvery(d.Every)
	if d.Cron != "" {
		s.Cron, cron = parseCron(d.Cron, v.zone)
	}
	if d.After != "" {
		s.After, after = parseDate("after", d.After, v.zone)
	}
	if d.Until != "" {
		s.Until, until = parseDate("until", d.Until, v.zone)
	}
	if mistake = cmp.Or(every, cron, after, until); mistake == nil && d.After != "" && d.Until != "" && !s.After.Before(s.Until) {
		mistake = problem.Of("until", "until is not later than the start, which leaves no time to check; move it, or {after}")
	}
	return s, mistake
}

// parseEvery gives the default beside a problem.
func parseEvery(text string) (time.Duration, *Problem) {
	if text == "" {
		return defaultEvery, nil
	}
	every, ok := setting.ParseDuration(text)
	switch lower := strings.ToLower(text); {
	case !ok && (strings.Contains(lower, "month") || strings.Contains(lower, "year")):
		return defaultEvery, problem.Of("every", `months and years differ in length; write days, such as 30d, or cron: "@monthly"`)
	case !ok:
		return defaultEvery, problem.Of("every", "%s is not an interval; write a number and a unit, such as 10m, 2 hours or 1d", question.Shown(text))
	case every < shortestEvery:
		return defaultEvery, problem.Of("every", "every is shorter than the limit of %s; make it longer", shortestEvery)
	}
	return every, nil
}
