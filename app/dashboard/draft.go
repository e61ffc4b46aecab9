package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// draftOf lays a posted form, less its condition and channels, over base, which is a page watch
// or empty. What the form does not show, or shows and leaves alone, stays exactly as it was typed.
func draftOf(posted url.Values, base watch.Draft) (watch.Draft, *watch.Problem) {
	d := base
	for _, key := range textKeys() {
		value, mistake := typed(posted, key, d.Get(key))
		if mistake != nil {
			return d, mistake
		}
		d.Set(key, value)
	}
	for _, key := range fieldKeys() {
		if key.Takes == question.Switch {
			d.Set(key.Name, switched(posted.Has(key.Name), d.Get(key.Name)))
		}
	}
	if d.URL != base.URL && isWords(d.URL) {
		return d, problem.Of("url", "that is not an address; paste one, or press Look to search the news for it")
	}
	d.URL, d.Link = withScheme(d.URL), withScheme(d.Link)
	if d.URL == "" {
		return d, problem.Of("url", "paste the address of the page to watch")
	}
	d.Repeat = switched(posted.Has("repeat"), d.Repeat)
	if every := posted.Get("every"); every != "" {
		d.Every, d.Cron = every, ""
	}
	if posted.Has("drop_headers") {
		d.Headers = nil
	}
	if len(d.Headers) > 0 && d.URL != base.URL && !sameServer(withScheme(base.URL), d.URL) {
		return d, problem.Of("url", "this watch has private headers, which were written for its old address; keep to that site, or tick “Delete its private headers”")
	}
	return d, nil
}

// typed is the value that a text field stands for.
func typed(posted url.Values, key, was string) (string, *watch.Problem) {
	switch text := strings.TrimSpace(posted.Get(key)); {
	case text == inField(key, was):
		return was, nil
	case strings.Contains(text, plain.Hidden) && !strings.Contains(was, plain.Hidden) && was != "":
		return was, problem.Of(key, "%s stands for a secret that is not shown; leave the field as it was, or type all of it again", plain.Hidden)
	default:
		return text, nil
	}
}

// withScheme completes an address such as example.com/page, as a browser does.
func withScheme(address string) string {
	address = strings.TrimSpace(address)
	scheme, rest, found := strings.Cut(address, ":")
	hasPort := rest != "" && rest[0] >= '0' && rest[0] <= '9'
	if address == "" || found && !hasPort && !strings.ContainsAny(scheme, "./[") {
		return address
	}
	return "https://" + strings.TrimPrefix(address, "//")
}

func switched(on bool, was string) string {
	switch wasOn, isSwitch := question.ParseSwitch(was); {
	case isSwitch && on == wasOn:
		return was
	case on:
		return "true"
	}
	return ""
}

// sameServer reports whether two addresses have one host and port, and the second is no less private.
func sameServer(was, now string) bool {
	a, errA := url.Parse(was)
	b, errB := url.Parse(now)
	return errA == nil && errB == nil && a.Host != "" && strings.EqualFold(a.Host, b.Host) && (a.Scheme == b.Scheme || b.Scheme == "https")
}

func setCondition(d *watch.Draft, posted url.Values) *watch.Problem {
	c, ok := findCondition(posted.Get("condition"))
	if !ok {
		return problem.Of("condition", "choose what to wait for")
	}
	_, was := conditionOf(d)
	value, mistake := typed(posted, "value", was)
	switch on, _ := c.Switched(d.Get(c.Name)); {
	case c.Takes == question.Text && value == "":
		mistake = problem.Of("value", "type the %s, such as %s", strings.ToLower(c.Label), c.Example)
	case c.Takes != question.Switch && value != "":
	case on:
		value, mistake = d.Get(c.Name), nil
	default:
		value, mistake = "true", nil
	}
	for _, other := range conditions() {
		d.Set(other.Name, "")
	}
	// The form hides the fields that a condition has no use for.
	for _, key := range fieldKeys() {
		if !c.uses(key.Name) {
			d.Set(key.Name, "")
		}
	}
	d.Set(c.Name, value)
	return mistake
}

// setChannels leaves notify out while the choice is the default, so that the watch follows config.yaml.
func setChannels(d *watch.Draft, chosen []string, known []dispatcher.Channel) *watch.Problem {
	var before []string
	for _, c := range channelsOf(d, known) {
		if c.Chosen {
			before = append(before, c.Name)
		}
	}
	switch {
	case len(chosen) == 0:
		return problem.Of("notify", "nobody would be told; tick at least one channel")
	case !slices.Equal(slices.Sorted(slices.Values(chosen)), slices.Sorted(slices.Values(before))):
		d.Notify = chosen
	}
	return nil
}

// fillInNames gives a watch the id and title that it lacks, and keeps a title that was made of its question true.
func fillInNames(sub *submission, pageName string, watches []dispatcher.Watch) {
	d := &sub.draft
	if d.Title != "" && d.Title == titleOf(&sub.base) {
		d.Title = titleOf(d)
	}
	if d.ID == "" {
		d.Title = cmp.Or(d.Title, pageName)
		d.ID = freeID(cmp.Or(slug(d.Title), slug(addressWords(d.URL)), "watch"), watches)
		d.Title = cmp.Or(d.Title, titleOf(d))
	}
}

// titleOf heads a watch whose page has no name.
func titleOf(d *watch.Draft) string {
	c, value := conditionOf(d)
	return strings.NewReplacer("VALUE", plain.Line(shown(value), 60), "SITE", hostOf(d.URL)).Replace(c.Title)
}
