package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/setting"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/sender"
	"apollobar/notifiers"
)

// entryForm is the one form of Settings, for every type of channel and for the model.
type entryForm struct {
	Heading, Summary, Error string
	Path, Back, Version     string
	// Name is a channel's, or is proposed for a new one.
	Name              string
	Model, Saved, New bool
	// Unread is what Save would take out of a broken entry.
	Unread       string
	Common, Rare []entryField
	// RareInUse opens More Options.
	RareInUse bool
	Topic     *topic
	Exam      examOffer
	Removal   removal
}

type entryField struct {
	setting.Field
	Value string
	// Kept says that a secret is saved, and Lines that the value may have several.
	Kept, Lines bool
	Options     []choice
}

// entryOf is what a path of Settings is about. A new channel has no name yet.
func entryOf(r *http.Request, c *config.Config) (entry config.Entry, found bool) {
	if typ := r.PathValue("type"); typ != "" {
		return config.Entry{Type: typ}, slices.ContainsFunc(channelOffers(), func(o channelOffer) bool { return o.Type == typ })
	}
	name := r.PathValue("name")
	if name == "" {
		return c.ModelEntry(), true
	}
	channel, err := c.Channel(name)
	return channel.Entry(), !errors.Is(err, config.ErrUnknownChannel)
}

func isNewChannel(e config.Entry) bool { return e.Name == "" && e.Type != "" }

func (s *settingsSite) version(e config.Entry) string {
	return s.digest(fmt.Sprint(e.Type, e.Saved, e.Err != nil, e.Values))
}

// cameFrom has a dash, which no key of config.yaml has, so that it cannot be taken for a field such as a mail's from.
const cameFrom = "came-from"

// backOf leads back to the welcome for someone who came from it.
func backOf(from string) string {
	if from == "welcome" {
		return welcomePath
	}
	return settingsPath
}

func (s *settingsSite) entryPage(r *http.Request, file *config.Editor, snapshot dispatcher.Snapshot) page {
	entry, found := entryOf(r, file.Config)
	if !found {
		return explanationPage(http.StatusNotFound, "There is no such channel", "It may have been removed. Settings lists those that there are.")
	}
	about, _ := describeChannel(entry.Type)
	f := entryForm{
		Heading: entry.Name, Summary: about.Summary, Error: errorText(entry.Err), Model: entry.IsModel(), Saved: entry.Saved,
		Path: r.URL.EscapedPath(), Back: backOf(r.URL.Query().Get("from")), Version: s.version(entry),
		New: isNewChannel(entry), Unread: strings.Join(entry.Unread(), " and "),
	}
	if entry.Saved {
		f.Name, f.Removal = entry.Name, s.removalOf(entry, file.Config, snapshot)
	}
	if f.Model {
		f.Heading, f.Summary = "Model", "Answers the watches that ask a question in plain words. It can run on this computer, in Ollama or LM Studio."
		f.Exam = s.examOffer(file.Config)
	} else if f.New {
		f.Heading, f.Name = "Add "+about.Title, about.Name
		for n := 2; ; n++ {
			if _, err := file.NewEntry(f.Name, entry.Type); err == nil {
				break
			}
			f.Name = fmt.Sprint(about.Name, "-", n)
		}
	}
	for _, field := range entry.Fields() {
		shown := fieldOf(entry, field)
		if field.Topic {
			if f.New {
				shown.Value = s.privateTopic(field.Example, file.Text())
			}
			f.Topic = topicOf(shown.Value)
		}
		if field.Rare {
			f.Rare, f.RareInUse = append(f.Rare, shown), f.RareInUse || entry.Values[field.Name] != ""
		} else {
			f.Common = append(f.Common, shown)
		}
	}
	return page{template: "entry", frame: frame{Title: f.Heading}, content: f}
}

func fieldOf(entry config.Entry, field setting.Field) entryField {
	f := entryField{Field: field, Value: entry.Shown(field), Kept: field.Secret && entry.Values[field.Name] != ""}
	f.Lines = field.Takes == setting.Headers
	for i, c := range field.Choices {
		value := c.Value
		option := choice{Value: value, Label: present.Capital(value)}
		if value == "json" {
			option.Label = "JSON"
		}
		if i == 0 && f.Value != value {
			option.Value = ""
		}
		f.Options = append(f.Options, option)
	}
	if f.Options != nil && f.Value != "" && !slices.Contains(field.Choices, setting.Choice{Value: f.Value}) {
		f.Options = append(f.Options, choice{Value: f.Value, Label: f.Value})
	}
	return f
}

// revision is a posted form, read.
type revision struct {
	was, now config.Entry
	dropped  []string
}

// revisionOf gives a failed outcome if the form cannot be taken.
func (s *settingsSite) revisionOf(r *http.Request, c *config.Config) (revision, outcome) {
	entry, found := entryOf(r, c)
	if !found {
		return revision{}, refused(http.StatusNotFound, "there is no such channel; go back to Settings")
	}
	var err error
	if isNewChannel(entry) {
		entry, err = c.NewEntry(r.PostForm.Get(config.NameKey), entry.Type)
	} else if r.PostForm.Get("version") != s.version(entry) {
		return revision{}, refused(http.StatusConflict, "this was changed elsewhere since the page was opened; reload the page")
	}
	v := revision{was: entry}
	if err == nil {
		v.now, v.dropped, err = entry.Revised(r.Context(), answersOf(r.PostForm, entry))
	}
	if err != nil {
		return v, v.rejected(err)
	}
	return v, outcome{}
}

func answersOf(posted url.Values, entry config.Entry) map[string]config.Answer {
	answers := map[string]config.Answer{}
	for _, field := range entry.Fields() {
		answers[field.Name] = config.Answer{Text: posted.Get(field.Name), Forget: field.Secret && posted.Has("forget-"+field.Name)}
	}
	return answers
}

// rejected puts a mistake beside its field, which it calls by its label.
func (v revision) rejected(err error) outcome {
	mistake := problem.From(err)
	text := mistake.Text()
	for _, field := range v.was.Fields() {
		if rest, ok := strings.CutPrefix(text, field.Name+" "); ok && field.Name == mistake.Key {
			text = field.Label + " " + rest
		}
	}
	o := refused(http.StatusUnprocessableEntity, text)
	o.Field = mistake.Key
	return o
}

// labelled names the fields in a channel's complaint as its form does.
func labelled(text string, entry config.Entry) string {
	for _, field := range entry.Fields() {
		text = strings.ReplaceAll(text, "the channel's "+field.Name, "“"+field.Label+"”")
		text = strings.ReplaceAll(text, "” and "+field.Name, "” and “"+field.Label+"”")
	}
	return shown(text)
}

func (v revision) droppedNote() string {
	if len(v.dropped) == 0 {
		return ""
	}
	return fmt.Sprintf(" The server has changed, so the saved “%s” is left out.", strings.Join(v.dropped, "” and “"))
}

func (s *settingsSite) saveEntry(r *http.Request, file *config.Editor) outcome {
	was, _ := entryOf(r, file.Config)
	name := config.NameOf(r.PostForm.Get(config.NameKey))
	renames := was.Saved && !was.IsModel() && r.PostForm.Has(config.NameKey) && name != was.Name
	v := revision{was: was, now: was}
	// Of a command, the name is all that may be changed here.
	if !renames || len(was.Fields()) > 0 {
		var refusal outcome
		if v, refusal = s.putEntry(r, file); refusal.Failed {
			return refusal
		}
	}
	var note string
	if renames {
		err := file.Rename(was.Name, name)
		if err == nil {
			note, err = s.handOver(r.Context(), file, was.Name, name, false)
		}
		if err != nil {
			return v.rejected(err)
		}
		v.now.Name = name
	}
	saved := file.ModelEntry()
	if !v.now.IsModel() {
		channel, _ := file.Channel(v.now.Name)
		saved = channel.Entry()
	}
	text := fmt.Sprintf("Saved %s.%s%s", cmp.Or(saved.Name, "the model"), v.droppedNote(), note)
	if saved.InClear() {
		text += " Its secret is in config.yaml as plain text, not in a keychain."
	}
	return outcome{Text: text, Next: s.href(backOf(r.PostForm.Get(cameFrom)))}
}

func (s *settingsSite) putEntry(r *http.Request, file *config.Editor) (revision, outcome) {
	v, refusal := s.revisionOf(r, file.Config)
	if refusal.Failed {
		return v, refusal
	}
	err := file.Put(r.Context(), v.was, v.now)
	if err == nil && !v.now.IsModel() && r.PostForm.Has("notify") {
		err = file.SetRole(config.Notify, v.now.Name, true)
	}
	if err != nil {
		return v, v.rejected(err)
	}
	return v, outcome{}
}

// testEntry tries what the form says now. It saves nothing.
func (s *settingsSite) testEntry(r *http.Request) outcome {
	file, err := s.openConfig()
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	v, refusal := s.revisionOf(r, file.Config)
	if refusal.Failed {
		return refusal
	}
	if v.now.IsModel() {
		return s.testModel(r.Context(), v)
	}
	channel, err := v.now.Channel()
	if err != nil {
		return v.rejected(err)
	}
	ctx, cancel := context.WithTimeout(r.Context(), channel.Timeout)
	defer cancel()
	message := sender.TestMessage(channel.Name)
	message.ObservedAt = time.Now().Truncate(time.Second)
	result := channel.Send(ctx, message)
	text := present.Tested(result, notifiers.WhatToExpect(channel.Notifier))
	return outcome{Failed: result.Outcome != notifiers.Sent, Text: labelled(text, v.was) + v.droppedNote()}
}
