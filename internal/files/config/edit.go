package config

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// ownPrefix starts the names of the secrets that an Editor stores, and so may delete.
const ownPrefix = "settings."

// Role is a list of channels that has a job.
type Role string

// The roles are keys of config.yaml.
const (
	Notify   Role = notifyKey
	Fallback Role = fallbackKey
)

// Editor is config.yaml, open for changes that leave every other byte as it was.
// Its Config includes them at once, and the file after Save. The caller keeps other editors out.
type Editor struct {
	*Config
	file *yamlfile.File
	text string
	// stored are the secrets that were put in the keychain for text.
	stored []string
}

// Edit opens config.yaml, which need not exist.
func Edit(path string) (*Editor, error) {
	file, err := yamlfile.ReadOrNew(path)
	if err != nil {
		return nil, err
	}
	return &Editor{Config: parse(file.Text), file: file, text: file.Text}, nil
}

// Text is the whole file, secrets included.
func (ed *Editor) Text() string { return ed.text }

// Put writes what revised changes in was, or all of it if was is new or broken.
// Typed secrets go to the keychain or, where there is none, into the file.
func (ed *Editor) Put(ctx context.Context, was, revised Entry) error {
	revised.Values = maps.Clone(revised.Values)
	text := ed.text
	for _, field := range revised.Fields() {
		value := revised.Values[field.Name]
		if value == was.Values[field.Name] {
			continue
		}
		if field.Secret && value != "" {
			var err error
			if value, err = ed.store(ctx, field, value); err != nil {
				return problem.From(err).WithKey(field.Name)
			}
			revised.Values[field.Name] = value
		}
		if value != "" {
			value = yamlOf(field, value)
		}
		text = yamlfile.Set(text, append(revised.path(), field.Name), value)
	}
	if !was.Saved || was.Err != nil {
		text = yamlfile.Set(ed.text, revised.path(), revised.yaml())
	}
	s, err := revised.read()
	if err != nil {
		return err
	}
	revised.Values, revised.Err = revised.valuesOf(s), nil
	return ed.take(text, revised.path(), revised.outline())
}

// store returns what stands in config.yaml for a secret. Each gets a new name,
// so that the file never pairs an old server with a new token.
func (ed *Editor) store(ctx context.Context, field setting.Field, value string) (string, error) {
	lines := strings.Split(value, "\n")
	for i, line := range lines {
		label := ""
		if field.Takes == setting.Headers {
			label, line, _ = strings.Cut(line, ": ")
			label += ": "
		}
		name := ownPrefix + field.Name + "." + strings.ToLower(rand.Text()[:8])
		if err := secret.Set(ctx, name, line); errors.Is(err, secret.ErrNoKeychain) {
			return value, nil
		} else if err != nil {
			return "", err
		}
		ed.stored, lines[i] = append(ed.stored, name), label+secret.Reference(name)
	}
	return strings.Join(lines, "\n"), nil
}

// Remove deletes an entry, and takes a channel that is then gone out of each role.
func (ed *Editor) Remove(e Entry) error {
	if err := ed.take(yamlfile.Set(ed.text, e.path(), ""), e.path(), ""); err != nil {
		return err
	}
	if _, remains := ed.byName[e.Name]; remains || e.Name == "" {
		return nil
	}
	if slices.Equal(ed.Notify, []string{e.Name}) {
		if err := ed.SetRole(Notify, defaultChannel, true); err != nil {
			return err
		}
	}
	return errors.Join(ed.SetRole(Notify, e.Name, false), ed.SetRole(Fallback, e.Name, false))
}

// SetRole gives a channel a role, or takes it away.
func (ed *Editor) SetRole(role Role, name string, on bool) error {
	names := slices.Clone(ed.Notify)
	if role == Fallback {
		names = slices.Clone(ed.Fallback)
	}
	switch i := slices.Index(names, name); {
	case on == (i >= 0):
		return nil
	case on:
		names = append(names, name)
	case role == Notify && len(names) == 1:
		return problem.Of("", "nobody would be told; turn another channel on first")
	default:
		names = slices.Delete(names, i, i+1)
	}
	path := []string{string(role)}
	if ed.take(inLines(ed.text, role, name, on), path, yamlList(names)) == nil {
		return nil
	}
	return ed.take(yamlfile.Set(ed.text, path, yamlList(names)), path, yamlList(names))
}

// inLines adds or deletes a line of a role that has a line for each name, so that its comments stay.
func inLines(text string, role Role, name string, on bool) string {
	mapping, _ := yamlfile.Document(text).Mapping()
	for _, pair := range mapping.Pairs {
		lines := slices.Collect(pair.Value().Lines())
		if pair.Key != string(role) || len(lines) == 0 || !lines[0].IsItem() {
			continue
		}
		if last := lines[len(lines)-1]; on {
			return text[:last.End] + yamlfile.Newline(text) + last.Margin() + "- " + yamlfile.Inline(name) + text[last.End:]
		}
		names, _ := pair.List(yamlfile.Prose)
		if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 && len(lines) == len(names) && len(names) > 1 {
			start, end := lines[i].WholeLines()
			return text[:start] + text[end:]
		}
	}
	return text
}

// take accepts text if it says want at path, and is otherwise what the file said.
func (ed *Editor) take(text string, path []string, want string) error {
	if strings.TrimSpace(text) == "" {
		text = starter // an empty file is taken for an accident
	}
	after := parse(text)
	expected, got := ed.outline(), after.outline()
	expected[strings.Join(path, " ")] = want
	maps.DeleteFunc(expected, func(_, says string) bool { return says == "" })
	if _, unclosed := yamlfile.Document(text).Mapping(); unclosed != nil || !maps.Equal(expected, got) || len(after.Problems) > len(ed.Problems) {
		return problem.Errorf(yamlfile.FileClass, "config.yaml is laid out so that this change would disturb something else in it; make it by hand")
	}
	ed.Config, ed.text = after, text
	return nil
}

// outline is what c says, by the path of each part, without where it says it.
func (c *Config) outline() map[string]string {
	parts := map[string]string{notifyKey: yamlList(c.Notify), fallbackKey: yamlList(c.Fallback), browserKey: c.Browser, newsKey: c.newsSearch}
	entries := []Entry{c.ModelEntry()}
	for _, channel := range c.channels {
		entries = append(entries, channel.Entry())
	}
	for _, e := range entries {
		if e.Saved {
			parts[strings.Join(e.path(), " ")] = e.outline()
		}
	}
	maps.DeleteFunc(parts, func(_, says string) bool { return says == "" })
	return parts
}

func (e Entry) outline() string { return fmt.Sprint(e.yaml(), e.Err != nil) }

// Save writes the file. Close must follow, whether or not it is called.
func (ed *Editor) Save() error {
	if ed.text == ed.file.Text {
		return nil
	}
	if err := ed.file.Save(ed.text); err != nil {
		return err
	}
	ed.stored, ed.file.Text = append(ed.stored, secret.Names(ed.file.Text)...), ed.text
	return nil
}

// Close deletes the secrets that an Editor stored and the file does not name.
func (ed *Editor) Close(ctx context.Context) {
	for _, name := range ed.stored {
		if strings.HasPrefix(name, ownPrefix) && !strings.Contains(ed.file.Text, name) {
			_ = secret.Remove(ctx, name) // one that stays is never used again
		}
	}
}
