package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// draftOf lays a posted form, less its conditions, schedule and channels, over base, which is a page watch
// or empty. What the form does not show, or shows and leaves alone, stays exactly as it was typed.
func draftOf(posted url.Values, base watch.Draft) (watch.Draft, *problem.Problem) {
	d := base
	for _, key := range textKeys() {
		value, mistake := typed(posted, key, d.Get(key))
		if mistake != nil {
			return d, mistake
		}
		d.Set(key, value)
	}
	for _, key := range fieldKeys() {
		if key.Takes == setting.Switch {
			d.Set(key.Name, switched(posted.Has(key.Name), d.Get(key.Name)))
		}
	}
	if d.Get("url") != base.Get("url") && isWords(d.Get("url")) {
		return d, problem.Of("url", "that is not an address; paste one, or press Look to search the news for it")
	}
	d.Set("url", withScheme(d.Get("url")))
	d.Set("link", withScheme(d.Get("link")))
	if d.Get("url") == "" {
		return d, problem.Of("url", "paste the address of the page to watch")
	}
	d.Set("repeat", switched(posted.Has("repeat"), d.Get("repeat")))
	if posted.Has("drop_headers") {
		d.SetList("headers", nil)
	}
	switch body := d.Get("body"); {
	case d.Get("url") == base.Get("url") || sameServer(withScheme(base.Get("url")), d.Get("url")):
	case len(d.List("headers")) > 0:
		return d, problem.Of("url", "this watch has private headers, which were written for its old address; keep to that site, or tick “Delete its private headers”")
	case body == base.Get("body") && strings.Contains(inField("body", body), plain.Hidden):
		return d, problem.Of("body", "this holds a secret, which was written for the watch's old address; keep to that site, or type all of it again")
	}
	return d, nil
}

// typed is the value that a text field stands for.
func typed(posted url.Values, key, was string) (string, *problem.Problem) {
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
	switch wasOn, isSwitch := setting.ParseSwitch(was); {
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

// setConditions takes a condition and its value from each row of the form.
func setConditions(d *watch.Draft, posted url.Values) (mistake *problem.Problem) {
	was, names, values := *d, posted["condition"], posted["value"]
	if len(names) == 0 {
		return problem.Of("condition", "choose what to wait for")
	}
	for _, c := range conditions() {
		d.Set(c.Name, "")
	}
	var chosen []condition
	for i, name := range names {
		c, ok := findCondition(name)
		if !ok {
			return problem.Of("condition", "choose what to wait for")
		} else if d.Get(name) != "" {
			return problem.Of(name, "that is asked twice; take one of the two away")
		}
		before := conditionsOf(&was)
		value, bad := typed(url.Values{name: values[min(i, len(values)):]}, name, before[min(i, len(before)-1)].Value)
		switch on, _ := c.Switched(was.Get(name)); {
		case c.Takes == setting.Text && value == "":
			bad = problem.Of(name, "type the %s, such as %s", strings.ToLower(c.Label), c.Example)
		case c.Takes != setting.Switch && value != "":
		case on:
			value, bad = was.Get(name), nil
		default:
			value, bad = "true", nil
		}
		d.Set(name, value)
		chosen, mistake = append(chosen, c), cmp.Or(mistake, bad)
	}
	// The form hides the fields that no condition has a use for.
	for _, key := range fieldKeys() {
		if !slices.ContainsFunc(chosen, func(c condition) bool { return c.uses(key.Name) }) {
			d.Set(key.Name, "")
		}
	}
	if slices.ContainsFunc(chosen, condition.ReadsItems) {
		d.Set("variant", "")
	}
	return mistake
}

// setChannels leaves notify out while the choice is the default, so that the watch follows config.yaml.
func setChannels(d *watch.Draft, chosen []string, known []dispatcher.Channel) *problem.Problem {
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
		d.SetList("notify", chosen)
	}
	return nil
}

// fillInNames gives a watch the id and title that it lacks, and keeps a title that was made of its question true.
func fillInNames(sub *submission, pageName string, watches []dispatcher.Watch) {
	d := &sub.draft
	if d.Get("title") != "" && d.Get("title") == titleOf(&sub.base) {
		d.Set("title", titleOf(d))
	}
	if d.ID() == "" {
		d.Set("title", cmp.Or(d.Get("title"), pageName))
		d.Set("id", freeID(cmp.Or(watch.Slug(d.Get("title")), watch.Slug(watch.AddressWords(d.Get("url"), 1)), "watch"), watches))
		d.Set("title", cmp.Or(d.Get("title"), titleOf(d)))
	}
}

// titleOf heads a watch whose page has no name.
func titleOf(d *watch.Draft) string {
	c := conditionsOf(d)[0]
	return strings.NewReplacer("VALUE", plain.Line(shown(c.Value), 60), "SITE", hostOf(d.Get("url"))).Replace(c.Title)
}
