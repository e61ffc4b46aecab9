package config

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

const (
	typeKey    = "type"
	timeoutKey = "timeout"
)

// Channel is a named way to deliver a message.
type Channel struct {
	Name, Type string
	// Line is 0 for a channel that has no entry.
	Line    int
	Timeout time.Duration
	// Notifier has the settings as written, references to secrets included. It is nil when Err is set.
	Notifier notifiers.Notifier
	// Err says that the entry is broken, with the line and the cure.
	Err error

	salvage *salvage
}

// Resolve returns the notifier with its secrets looked up.
func (c Channel) Resolve(ctx context.Context, secrets *secret.Values) (notifiers.Notifier, error) {
	notifier := setting.Copy(c.Notifier)
	if err := secrets.Fill(ctx, notifier); err != nil {
		return nil, err
	}
	return notifier, notifier.Validate()
}

// Send makes one attempt.
func (c Channel) Send(ctx context.Context, m notifiers.Message) notifiers.Result {
	var secrets secret.Values
	notifier, err := c.Resolve(ctx, &secrets)
	if err != nil {
		return notifiers.Result{Outcome: notifiers.Failed, RC: notifiers.NoRC, Error: secrets.Hide(err.Error())}
	}
	result := notifier.Send(ctx, m)
	result.Error = secrets.Hide(result.Error)
	return result
}

func builtInChannel(name string) Channel {
	notifier, _ := notifiers.New(name)
	return Channel{Name: name, Type: name, Timeout: setting.DefaultTimeout, Notifier: notifier}
}

func newChannel(entry yamlfile.Pair) Channel {
	c := Channel{Name: entry.Key, Line: entry.Line, Timeout: setting.DefaultTimeout}
	if mistake := c.read(entry); mistake != nil {
		named := *mistake
		named.Cause = fmt.Sprintf("channel %q: %s", c.Name, mistake.Cause)
		c.Err, c.salvage = inFile(named), salvageChannel(entry)
	}
	return c
}

func (c *Channel) read(entry yamlfile.Pair) *problem.Problem {
	if entry.Problem != nil {
		return entry.Problem
	}
	if entry.Value().Content().Line == entry.Line && !entry.HoldsKeys() && !entry.IsEmpty() {
		return problem.Of("", "it has no settings; write them like { type: ntfy, url: … }, or each on a line of its own").AtLine(entry.Line)
	}
	settings, broken := entry.Value().Mapping()
	notifier, mistake := c.readType(settings.Pairs)
	if mistake = cmp.Or(broken, mistake); mistake != nil {
		return mistake
	}
	common := []setting.Field{{Key: setting.Key{Name: typeKey}}, {Key: setting.Key{Name: timeoutKey}, Target: &c.Timeout}}
	if mistake := fill(settings.Pairs, slices.Insert(common, 1, setting.Fields(notifier)...)); mistake != nil {
		return mistake
	}
	sample := setting.Copy(notifier)
	secret.FillWithExamples(sample)
	if err := sample.Validate(); err != nil {
		return problem.From(err).AtLine(entry.Line)
	}
	c.Notifier = notifier
	return nil
}

// readType makes the notifier that the type key names, or else the channel's own name.
func (c *Channel) readType(settings []yamlfile.Pair) (notifiers.Notifier, *problem.Problem) {
	typ, line := c.Name, c.Line
	i := slices.IndexFunc(settings, isType)
	if i >= 0 {
		text, mistake := settings[i].Text(yamlfile.Word)
		if mistake != nil {
			return nil, mistake
		}
		typ, line = strings.ToLower(text), settings[i].Line
	}
	if notifier, ok := notifiers.New(typ); ok {
		c.Type = typ
		return notifier, nil
	}
	if i >= 0 {
		return nil, problem.Of(typeKey, "unknown type%s; %s", quoteName(typ), problem.Suggest(typ, notifiers.Types())).AtLine(line)
	}
	for _, pair := range settings {
		if pair.Problem != nil || problem.Nearest(pair.Key, []string{typeKey}) != "" {
			return nil, pair.Check([]string{typeKey})
		}
	}
	return nil, problem.Of(typeKey, "it has no type; add type, with one of %s", strings.Join(notifiers.Types(), ", ")).AtLine(line)
}

// quoteName quotes a word, but nothing that a missing comma may have joined to a secret.
func quoteName(text string) string {
	if !problem.IsName(text) || strings.Contains(text, " ") {
		return ""
	}
	return fmt.Sprintf(" %q", text)
}

func isType(pair yamlfile.Pair) bool { return pair.Key == typeKey }

func looksLikeChannel(pair yamlfile.Pair) bool {
	settings, _ := pair.Value().Mapping()
	return pair.HoldsKeys() && slices.ContainsFunc(settings.Pairs, isType)
}
