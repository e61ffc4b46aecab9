package config

import (
	"cmp"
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

// Put writes what revised changes in was, or all of it if was is new. It mends a broken entry.
// Typed secrets go to the keychain or, where there is none, into the file.
func (ed *Editor) Put(ctx context.Context, was, revised Entry) error {
	revised.Values = maps.Clone(revised.Values)
	text, path := ed.text, revised.path()
	if was.salvage != nil {
		text = was.salvage.mend(text, path)
	}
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
		text = withValue(text, append(path, field.Name), field, value)
	}
	s, err := revised.read()
	if err != nil {
		return err
	}
	revised.Values, revised.Err = revised.valuesOf(s), nil
	want := outline{part(path): revised.outline()}
	if was.Saved {
		if err := ed.take(text, want); err == nil || was.Err == nil {
			return err
		}
	}
	// It is new, or too broken to be mended where it stands.
	text = yamlfile.Set(ed.text, path, revised.yaml())
	if was.salvage != nil && was.salvage.timeout != "" {
		text = yamlfile.Set(text, append(path, timeoutKey), yamlfile.Inline(was.salvage.timeout))
	}
	return ed.take(text, want)
}

// withValue sets one field. Headers are set one by one, so that each keeps its comments beside it.
func withValue(text string, path []string, field setting.Field, value string) string {
	pair, found := yamlfile.Find(text, path)
	switch {
	case value == "":
		return yamlfile.Set(text, path, "")
	case field.Takes != setting.Headers, !found, !pair.HoldsKeys():
		return yamlfile.Set(text, path, yamlOf(field, value))
	}
	path = slices.Clip(path)
	kept := map[string]bool{}
	for line := range strings.SplitSeq(value, "\n") {
		name, value := setting.CutHeader(line)
		text, kept[strings.ToLower(name)] = yamlfile.Set(text, append(path, name), yamlfile.JSON(value)), true
	}
	headers, _ := pair.Value().Mapping()
	for _, header := range headers.Pairs {
		if !kept[header.Key] {
			text = yamlfile.Set(text, append(path, header.Key), "")
		}
	}
	return text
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
// If it was the only default, heir or else the built-in notification becomes that.
func (ed *Editor) Remove(e Entry, heir string) error {
	if err := ed.take(yamlfile.Remove(ed.text, e.path()), outline{part(e.path()): ""}); err != nil {
		return err
	}
	if _, remains := ed.byName[e.Name]; remains || e.Name == "" {
		return nil
	}
	if slices.Equal(ed.Notify, []string{e.Name}) {
		if err := ed.SetRole(Notify, cmp.Or(heir, defaultChannel), true); err != nil {
			return err
		}
	}
	return errors.Join(ed.SetRole(Notify, e.Name, false), ed.SetRole(Fallback, e.Name, false))
}

// Rename gives a channel of the file another name, in its roles too.
func (ed *Editor) Rename(from, to string) error {
	channel, _ := ed.Channel(from)
	was := channel.Entry()
	renamed, err := ed.NewEntry(to, was.Type)
	if err != nil {
		return err
	}
	text := ed.text
	if _, found := yamlfile.Find(text, append(was.path(), typeKey)); !found && was.Type != "" { // its name said which type it is
		text = yamlfile.Set(text, append(was.path(), typeKey), was.Type)
	}
	if err := ed.take(yamlfile.Rename(text, was.path(), renamed.Name), outline{part(was.path()): "", part(renamed.path()): was.outline()}); err != nil {
		return err
	}
	return errors.Join(ed.renameIn(Notify, was.Name, renamed.Name), ed.renameIn(Fallback, was.Name, renamed.Name))
}

// take accepts text if it says what changes do, and is otherwise what the file said.
func (ed *Editor) take(text string, changes outline) error {
	if strings.TrimSpace(text) == "" {
		text = starter // an empty file is taken for an accident
	}
	after := parse(text)
	expected, got := ed.outline(), after.outline()
	maps.Copy(expected, changes)
	maps.DeleteFunc(expected, func(_, says string) bool { return says == "" })
	if _, unclosed := yamlfile.Document(text).Mapping(); unclosed != nil || !maps.Equal(expected, got) || len(after.Problems) > len(ed.Problems) {
		return problem.Errorf(yamlfile.FileClass, "config.yaml is laid out so that this change would disturb something else in it; make it by hand")
	}
	ed.Config, ed.text = after, text
	return nil
}

// outline is what a file says, by each part of it, without where it says it.
type outline map[string]string

func part(path []string) string { return strings.Join(path, " ") }

func (c *Config) outline() outline {
	parts := outline{notifyKey: yamlList(c.Notify), fallbackKey: yamlList(c.Fallback), browserKey: c.Browser, newsKey: c.newsSearch}
	entries := []Entry{c.ModelEntry()}
	for _, channel := range c.channels {
		entries = append(entries, channel.Entry())
	}
	for _, e := range entries {
		if e.Saved {
			parts[part(e.path())] = e.outline()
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
