package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/watch"
)

// draftOf lays a posted form, less its condition and channels, over base, which is a page watch
// or empty. What the form does not show, or shows and leaves alone, stays exactly as it was typed.
func draftOf(posted url.Values, base watch.Draft) (watch.Draft, *watch.Problem) {
	d := base
	for _, key := range textKeys {
		field := fieldOf(&d, key)
		var problem *watch.Problem
		if *field, problem = typed(posted, key, *field); problem != nil {
			return d, problem
		}
	}
	d.URL, d.Link = withScheme(d.URL), withScheme(d.Link)
	if d.URL == "" {
		return d, &watch.Problem{Key: "url", Cause: "paste the address of the page to watch"}
	}
	d.Repeat, d.Render = switched(posted.Has("repeat"), d.Repeat), switched(posted.Has("render"), d.Render)
	d.Decimal = posted.Get("decimal")
	if every := posted.Get("every"); every != "" {
		d.Every, d.Cron = every, ""
	}
	if posted.Has("drop_headers") {
		d.Headers = nil
	}
	if len(d.Headers) > 0 && !sameServer(withScheme(base.URL), d.URL) {
		return d, &watch.Problem{Key: "url", Cause: "this watch has private headers, which were written for its old address; keep to that site, or tick “Delete its private headers”"}
	}
	return d, nil
}

// typed is the value that a text field stands for.
func typed(posted url.Values, key, was string) (string, *watch.Problem) {
	switch text := strings.TrimSpace(posted.Get(key)); {
	case text == inField(key, was):
		return was, nil
	case strings.Contains(text, plain.Hidden) && !strings.Contains(was, plain.Hidden) && was != "":
		return was, &watch.Problem{Key: key, Cause: plain.Hidden + " stands for a secret that is not shown; leave the field as it was, or type all of it again"}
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
	switch {
	case on && isOn(was), !on && isOff(was):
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
		return &watch.Problem{Key: "condition", Cause: "choose what to wait for"}
	}
	_, was := conditionOf(d)
	value, problem := typed(posted, "value", was)
	switch {
	case c.ValueLabel == "", c.isSwitch() && value == "":
		value, problem = switched(true, *fieldOf(d, string(c.Kind))), nil
	case value == "":
		problem = &watch.Problem{Key: "value", Cause: "type the " + strings.ToLower(c.ValueLabel) + ", such as " + c.Example}
	}
	for _, other := range conditions {
		*fieldOf(d, string(other.Kind)) = ""
	}
	*fieldOf(d, string(c.Kind)) = value
	// The form hides the fields that a condition has no use for.
	if !c.Narrows {
		d.Select, d.JQ, d.Ignore = "", "", ""
	}
	if !c.Number {
		d.Decimal = ""
	}
	return problem
}

// setChannels leaves notify out while the choice is the default, so that the watch follows config.yaml.
func setChannels(d *watch.Draft, chosen []string, known []dispatcher.Channel) *watch.Problem {
	var present []string
	for _, c := range channelsOf(d, known) {
		if c.Chosen {
			present = append(present, c.Name)
		}
	}
	switch {
	case len(chosen) == 0:
		return &watch.Problem{Key: "notify", Cause: "nobody would be told; tick at least one channel"}
	case !slices.Equal(slices.Sorted(slices.Values(chosen)), slices.Sorted(slices.Values(present))):
		d.Notify = chosen
	}
	return nil
}

// name gives a watch the id and title that it lacks.
func name(d *watch.Draft, watches []dispatcher.Watch) {
	if d.ID != "" {
		return
	}
	d.ID = freeID(cmp.Or(slug(d.Title), slug(addressWords(d.URL)), "watch"), watches)
	if d.Title == "" {
		c, value := conditionOf(d)
		d.Title = strings.NewReplacer("VALUE", plain.Line(shown(value), 60), "SITE", hostOf(d.URL)).Replace(c.title)
	}
}
