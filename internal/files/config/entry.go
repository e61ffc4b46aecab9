package config

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

// settings are those of a channel or the model.
type settings interface {
	Validate() error
}

// Entry is a channel or the model, as a form sees it.
type Entry struct {
	// Name and Type are "" for the model.
	Name, Type string
	// Values has the text of each setting that is given, secrets included. Of a broken entry, it has those that can be read.
	Values map[string]string
	// Saved says that config.yaml has the entry, and Err that it is broken there.
	Saved bool
	Err   error

	salvage *salvage
}

// Entry is c as a form sees it.
func (c Channel) Entry() Entry {
	e := Entry{Name: c.Name, Type: c.Type, Saved: c.Line > 0, Err: c.Err}
	if c.Notifier != nil {
		e.Values = e.valuesOf(c.Notifier)
	}
	return e.with(c.salvage)
}

// ModelEntry is the model as a form sees it, whether or not there is one.
func (c *Config) ModelEntry() Entry {
	e := Entry{Saved: c.model != nil || c.modelErr != nil, Err: c.modelErr}
	if c.model != nil && c.modelErr == nil {
		e.Values = e.valuesOf(c.model)
	}
	return e.with(c.modelSalvage)
}

func (e Entry) with(s *salvage) Entry {
	if s != nil {
		e.salvage, e.Type = s, s.typ
		e.Values = e.valuesOf(s.settings)
	}
	return e
}

// NewEntry is a channel that config.yaml does not have yet.
func (c *Config) NewEntry(name, typ string) (Entry, error) {
	name = NameOf(name)
	if !problem.IsName(name) || strings.ContainsAny(name[:1], "-.") {
		return Entry{}, problem.Of(NameKey, "that cannot be a channel's name; use up to 32 letters and digits, such as phone")
	}
	if i, taken := c.byName[name]; taken && (c.channels[i].Line > 0 || name != typ) {
		return Entry{}, problem.Of(NameKey, "there is already a channel named %s; choose another name", name)
	}
	return Entry{Name: name, Type: typ}, nil
}

// NameOf is a channel's name for what a person typed, such as "Ann’s iPhone".
func NameOf(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.NewReplacer("'", "", "’", "").Replace(typed)), " "))
}

// NameKey is the key of a problem with the name of a new channel.
const NameKey = "channel"

// IsModel tells the model from a channel.
func (e Entry) IsModel() bool { return e.Name == "" && e.Type == "" }

func (e Entry) path() []string {
	if e.Name == "" {
		return []string{modelKey}
	}
	return []string{channelsKey, e.Name}
}

// blank is nil for a channel of no known type.
func (e Entry) blank() settings {
	if e.IsModel() {
		return new(model.Defaults())
	}
	if notifier, ok := notifiers.New(e.Type); ok {
		return notifier
	}
	return nil
}

// Fields are the settings that a form may show and change. There are none for an entry that runs a command.
func (e Entry) Fields() []setting.Field {
	blank := e.blank()
	if blank == nil {
		return nil
	}
	var fields []setting.Field
	for _, field := range setting.Fields(blank) {
		if !field.Command {
			fields = append(fields, field)
		} else if e.Values[field.Name] != "" {
			return nil
		}
	}
	return fields
}

// InClear reports whether config.yaml itself holds one of the entry's secrets.
func (e Entry) InClear() bool {
	return slices.ContainsFunc(e.Fields(), func(field setting.Field) bool {
		value := e.Values[field.Name]
		return value != "" && !secret.In(value) && (field.Secret || plain.Redact(value) != value)
	})
}

func (e Entry) valuesOf(s settings) map[string]string {
	values := map[string]string{}
	defaults := setting.Fields(e.blank())
	for i, field := range setting.Fields(s) {
		if text := textOf(field); text != textOf(defaults[i]) {
			values[field.Name] = text
		}
	}
	return values
}

// textOf is a setting as a person would type it into a form.
func textOf(field setting.Field) string {
	switch target := field.Target.(type) {
	case *string:
		return *target
	case *[]string:
		return strings.Join(*target, ", ")
	case *int:
		return fmt.Sprint(*target)
	case *time.Duration:
		return strings.Replace(target.String(), "m0s", "m", 1)
	case *http.Header:
		return strings.Join(setting.HeaderLines(*target), "\n")
	}
	return ""
}

// yamlOf is the reverse of textOf, on one line of YAML.
func yamlOf(field setting.Field, text string) string {
	texts := []string{text}
	if field.IsList() {
		texts = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == ',' && field.Takes == setting.Names })
		for i := range texts {
			texts[i] = strings.TrimSpace(texts[i])
		}
		texts = slices.DeleteFunc(texts, func(item string) bool { return item == "" })
	}
	return cmp.Or(strings.TrimSpace(field.YAML(texts, setting.Inline)), "[]")
}

func yamlList(names []string) string {
	return yamlOf(setting.Field{Key: setting.Key{Takes: setting.Names}}, strings.Join(names, ","))
}

// yaml is the whole entry on one line.
func (e Entry) yaml() string {
	var pairs []string
	if e.Type != "" {
		pairs = append(pairs, typeKey+": "+e.Type)
	}
	if blank := e.blank(); blank != nil {
		for _, field := range setting.Fields(blank) {
			if text := e.Values[field.Name]; text != "" {
				pairs = append(pairs, field.Name+": "+yamlOf(field, text))
			}
		}
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

// read gives the settings that config.yaml would have with e in it.
func (e Entry) read() (settings, error) {
	s := e.blank()
	mapping, _ := yamlfile.Whole(e.yaml()).Mapping()
	if mistake := fill(mapping.Pairs, append(setting.Fields(s), setting.Field{Key: setting.Key{Name: typeKey}})); mistake != nil {
		return nil, mistake.AtLine(0)
	}
	sample := setting.Copy(s)
	secret.FillWithExamples(sample)
	return s, sample.Validate()
}

// Channel is the channel that e would be, to try before it is saved.
func (e Entry) Channel() (Channel, error) {
	s, err := e.read()
	notifier, _ := s.(notifiers.Notifier)
	return Channel{Name: e.Name, Type: e.Type, Timeout: setting.DefaultTimeout, Notifier: notifier}, err
}

// Model is Channel for the model.
func (e Entry) Model() (model.Settings, error) {
	s, err := e.read()
	if err != nil {
		return model.Settings{}, err
	}
	return *s.(*model.Settings), nil
}
