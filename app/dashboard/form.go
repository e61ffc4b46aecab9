package dashboard

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/question"
	"apollobar/internal/secret"
)

// form is Add Watch, or the same page for correcting a watch.
type form struct {
	Heading, Path, Back string
	// Version is empty for a new watch.
	Version string
	Trouble trouble
	// Look reads the address at once, as if it had been pasted.
	Look bool

	// Text has the keys that are typed as they are in watches.yaml.
	Text map[string]string
	// Fields are the question's own, but for its address and the part to read.
	Fields []field
	// Conditions are on offer, and Chosen are the watch's.
	Conditions, Chosen []condition
	Intervals          []choice
	Hours              hoursFields
	Channels           []channel

	Repeat, Headers bool
	// More opens the fields that most watches leave alone.
	More bool
}

type choice struct {
	Value, Label string
	Selected     bool
}

type channel struct {
	Name, Type, Error string
	Chosen            bool
}

type field struct {
	*setting.Key
	Value string
}

// IsSwitch reports whether the field is a checkbox, and IsOn whether that is ticked.
func (f field) IsSwitch() bool { return f.Takes == setting.Switch }
func (f field) IsOn() bool     { return setting.IsOn(f.Value) }

// Picks reports whether the field names a part of the page, as only one at a time may. A size outlasts a change of condition.
func (f field) Picks() bool { return question.Picks(f.Name) && f.Name != "variant" }

// IsCode reports whether the field holds an expression.
func (f field) IsCode() bool { return f.Syntax == yamlfile.Code }

// textKeys are the only keys that a posted form sets to text by name.
func textKeys() []string {
	names := []string{"title", "link", "after", "until", "timeout"}
	for _, key := range fieldKeys() {
		if key.Takes == setting.Text {
			names = append(names, key.Name)
		}
	}
	return names
}

func (s *site) addPage(r *http.Request, snapshot dispatcher.Snapshot) page {
	f := formOf(&watch.Draft{}, snapshot.Channels)
	f.Heading, f.Path, f.Back = "Add Watch", "/add", "/"
	tab := s.frontTabOf(r)
	f.Text["url"], f.Look, f.Trouble = tab.Address, tab.Address != "", tab.Trouble
	f.Chosen[0], _ = findCondition(r.URL.Query().Get("condition"))
	return page{template: "form", frame: frame{Title: f.Heading}, content: f}
}

func (s *site) editPage(r *http.Request, snapshot dispatcher.Snapshot) page {
	w, err := s.dispatcher.Detail(r.PathValue("id"))
	if err != nil {
		return notFoundPage(err, snapshot)
	}
	if why := whyLocked(&w); why != "" {
		return explanationPage(http.StatusForbidden, "This watch cannot be edited here", why)
	}
	f := formOf(&w.Draft, snapshot.Channels)
	f.Heading, f.Path, f.Back, f.Version = "Edit Watch", watchPath(w.ID)+"/edit", watchPath(w.ID), s.versionOf(&w.Draft)
	if w.LastError != "" {
		f.Trouble = troubleOf(terms, w.LastError, w.Problem)
	}
	return page{template: "form", frame: frame{Title: f.Heading}, content: f}
}

// whyLocked is empty for an entry that is certainly a page watch.
func whyLocked(w *dispatcher.Detail) string {
	const cure = " To change it, choose Edit Watches in the Apollo Bar menu."
	for _, f := range w.Draft.Shown() {
		if !question.IsSafe(f.Key) {
			return "This watch runs a command, and the dashboard never writes one." + cure
		} else if isBeyondForm(f.Key) {
			return "This watch has " + f.Key + ", which the form cannot show." + cure
		}
	}
	// What could not be read may hide a command.
	if w.Draft.IsWhole() && w.Draft.Get("url") != "" {
		return ""
	}
	return "Part of this entry cannot be read, so the dashboard leaves it alone." + cure
}

// versionOf lets a save notice that the entry was changed after its form was opened.
func (s *site) versionOf(d *watch.Draft) string { return s.digest(d.YAML()) }

func formOf(d *watch.Draft, channels []dispatcher.Channel) form {
	f := form{
		Text: map[string]string{}, Conditions: conditions(), Chosen: conditionsOf(d), Intervals: intervalsOf(d), Hours: hoursFieldsOf(d), Channels: channelsOf(d, channels),
		Repeat: setting.IsOn(d.Get("repeat")), Headers: len(d.List("headers")) > 0,
	}
	for _, key := range textKeys() {
		f.Text[key] = inField(key, d.Get(key))
	}
	for i, c := range f.Chosen {
		f.Chosen[i].Value = inField("value", c.Value)
	}
	f.More = d.Get("link")+d.Get("after")+d.Get("until")+d.Get("timeout") != ""
	for _, key := range fieldKeys() {
		if shown := (field{key, inField(key.Name, d.Get(key.Name))}); key.Name != "url" && key.Name != "select" {
			f.Fields = append(f.Fields, shown)
			f.More = f.More || key.Rare && !shown.Picks() && shown.Value != "" && (shown.IsOn() || !shown.IsSwitch())
		}
	}
	return f
}

// inField is a value as a one-line field shows it. Posted back unchanged, it stands for the value itself.
func inField(key, value string) string {
	value = secret.Replace(value, plain.Hidden)
	if key == "url" || key == "link" {
		value = shownAddress(value)
	} else if key != "title" {
		value = shown(value)
	}
	return strings.TrimSpace(strings.ReplaceAll(plain.Text(value), "\n", " "))
}

func channelsOf(d *watch.Draft, known []dispatcher.Channel) []channel {
	names, mistake := setting.ParseChannels("notify", d.List("notify"))
	if mistake != nil {
		names = d.List("notify")
	}
	var channels []channel
	offered := present.OfferedChannels(known)
	for _, c := range known {
		if chosen := slices.Contains(names, c.Name) || len(names) == 0 && c.Default; chosen || slices.Contains(offered, c) {
			channels = append(channels, channel{c.Name, channelType(c.Type), sentence(shown(c.Error)), chosen})
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(channels, func(c channel) bool { return c.Name == name }) {
			channels = append(channels, channel{Name: name, Error: "Settings has no such channel.", Chosen: true})
		}
	}
	return channels
}

func channelType(name string) string {
	switch name {
	case "native":
		return "A notification on this computer"
	case "command":
		return "A command"
	}
	about, _ := describeChannel(name)
	return cmp.Or(about.Title, name)
}
