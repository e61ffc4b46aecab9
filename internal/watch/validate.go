package watch

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/setting"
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
	w, problem := newValidator(zone).watch(&d)
	if problem != nil {
		return Watch{}, problem
	}
	return w, nil
}

// validator turns drafts into watches. It compiles an expression once, however many repeat it.
type validator struct {
	zone     *time.Location
	compiled map[expression]error
}

func newValidator(zone *time.Location) *validator {
	return &validator{zone: zone, compiled: map[expression]error{}}
}

func invalid(key, format string, args ...any) *Problem {
	return problem.Of(key, format, args...)
}

// shown is a value as an error may quote it.
func shown(value string) string {
	const searched, kept = 4096, 40
	return strconv.Quote(plain.Line(plain.Redact(value[:min(len(value), searched)]), kept))
}

func (v *validator) watch(d *Draft) (Watch, *Problem) {
	w := Watch{ID: d.ID, Title: cmp.Or(d.Title, d.ID), Link: strings.TrimSpace(d.Link), Repeat: isOn(d.Repeat)}
	var question, schedule, timeout, notify *Problem
	if problem := cmp.Or(checkID(d.ID), checkValues(d)); problem != nil {
		return Watch{}, problem
	}
	w.Question, question = v.question(d)
	w.Schedule, schedule = v.schedule(d)
	w.Timeout, timeout = setting.ParseTimeout(d.Timeout)
	w.Notify, notify = setting.ParseChannels(notifyKey, d.Notify)
	return w, cmp.Or(question, checkAddress("link", w.Link), schedule, timeout, notify)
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
	for _, key := range keys() {
		switch value := *key.Field(d); {
		case value == "":
		case len(value) > maxValue && key.Name != "run":
			return invalid(key.Name, "%s is longer than the limit of %d KiB; shorten it", key.Name, maxValue>>10)
		case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
			return invalid(key.Name, "%s holds bytes that are not text; type it again in UTF-8", key.Name)
		case strings.TrimSpace(value) == "":
			return invalid(key.Name, "%s is blank; give it a value or leave it out", key.Name)
		case key.Bool && !isOn(value) && !isOff(value):
			return invalid(key.Name, "%s is a switch, and cannot be %s; write %s: true", key.Name, shown(value), key.Name)
		}
	}
	return nil
}

func isOn(value string) bool  { return isOneOf(value, "true", "yes", "on") }
func isOff(value string) bool { return isOneOf(value, "false", "no", "off") }

func isOneOf(value string, words ...string) bool {
	value = strings.TrimSpace(value)
	for _, word := range words {
		if strings.EqualFold(value, word) {
			return true
		}
	}
	return false
}

// checkAddress never quotes the address, which may hold a password.
func checkAddress(key, address string) *Problem {
	if address == "" {
		return nil
	}
	u, err := url.Parse(address)
	switch {
	case !hasPrefixFold(address, "http://") && !hasPrefixFold(address, "https://"):
		return invalid(key, "%s is not an http or https address; start it with https://", key)
	case strings.ContainsFunc(address, unicode.IsSpace):
		return invalid(key, "%s holds a space or a line break; delete it, or write a space as %%20", key)
	case err != nil || u.Hostname() == "":
		return invalid(key, "%s is not a well-formed address; check its host and port, and write a %% sign as %%25", key)
	}
	if port := u.Port(); port != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return invalid(key, "the port in %s is above 65535; correct it", key)
		}
	}
	return nil
}

func (v *validator) schedule(d *Draft) (s Schedule, problem *Problem) {
	if d.Every != "" && d.Cron != "" {
		return s, invalid("cron", "every and cron both say when to check; keep one of the two")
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
	if problem = cmp.Or(every, cron, after, until); problem == nil && d.After != "" && d.Until != "" && !s.After.Before(s.Until) {
		problem = invalid("until", "until is not later than after, which leaves no time to check; move one of the two")
	}
	return s, problem
}

// parseEvery gives the default beside a problem.
func parseEvery(text string) (time.Duration, *Problem) {
	if text == "" {
		return defaultEvery, nil
	}
	every, ok := setting.ParseDuration(text)
	switch lower := strings.ToLower(text); {
	case !ok && (strings.Contains(lower, "month") || strings.Contains(lower, "year")):
		return defaultEvery, invalid("every", `months and years differ in length; write days, such as 30d, or cron: "@monthly"`)
	case !ok:
		return defaultEvery, invalid("every", "%s is not an interval; write a number and a unit, such as 10m, 2 hours or 1d", shown(text))
	case every < shortestEvery:
		return defaultEvery, invalid("every", "every is shorter than the limit of %s; make it longer", shortestEvery)
	}
	return every, nil
}
