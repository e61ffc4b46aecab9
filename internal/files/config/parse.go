package config

import (
	"cmp"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

const (
	notifyKey   = "notify"
	fallbackKey = "fallback"
	channelsKey = "channels"
	browserKey  = "browser"
	modelKey    = "model"
	newsKey     = "news_search"

	defaultChannel = "native"
)

var (
	topKeys = []string{notifyKey, fallbackKey, channelsKey, browserKey, modelKey, newsKey}
	// builtIn are the types that are also channels, without an entry.
	builtIn = []string{defaultChannel, "things"}
)

// parser fills a Config, one top-level key at a time.
type parser struct {
	*Config
	// lines has the line of each top-level key so far.
	lines map[string]int
	// unsure says that some of the file cannot be read, or may have been meant as notify.
	unsure bool
}

func parse(text string) *Config {
	p := parser{
		Config: &Config{Notify: []string{defaultChannel}, Fallback: []string{defaultChannel}, byName: map[string]int{}},
		lines:  map[string]int{},
	}
	top, mistake := yamlfile.Document(text).Mapping()
	p.report(mistake)
	p.unsure = mistake != nil
	for _, pair := range top.Pairs {
		p.report(p.read(pair))
	}
	if _, ok := p.lines[notifyKey]; !ok && (p.unsure || hasStrayNotify(text)) {
		p.Notify = nil
	}
	for _, name := range builtIn {
		if _, ok := p.byName[name]; !ok {
			p.add(builtInChannel(name))
		}
	}
	return p.Config
}

// hasStrayNotify reports whether a line sets notify, however it is indented.
func hasStrayNotify(text string) bool {
	for line := range yamlfile.Whole(text).Lines() {
		key, rest := line.Key()
		rest = rest.Content()
		isChannel := rest.String() == "" || rest.StartsWith("{")
		if !line.Verbatim && !isChannel && strings.EqualFold(key, notifyKey) {
			return true
		}
	}
	return false
}

func (p *parser) report(mistake *problem.Problem) {
	if mistake != nil {
		p.Problems = append(p.Problems, inFile(*mistake))
	}
}

func (p *parser) read(pair yamlfile.Pair) (mistake *problem.Problem) {
	if !slices.Contains(topKeys, pair.Key) {
		return p.readUnknown(pair)
	}
	line, repeated := p.lines[pair.Key]
	if repeated && pair.Key != channelsKey {
		if pair.Key == notifyKey {
			p.Notify = nil
		}
		return p.markBroken(pair.Key, pair.Repeats(line))
	}
	p.lines[pair.Key] = pair.Line
	switch pair.Key {
	case notifyKey:
		if p.Notify, mistake = readNames(pair); mistake == nil && p.Notify == nil {
			mistake = problem.Of(notifyKey, "notify is empty, so nobody would be told; name a channel, such as native").AtLine(pair.Line)
		}
	case fallbackKey:
		var names []string
		if names, mistake = readNames(pair); mistake == nil {
			p.Fallback = names
		}
	case browserKey:
		p.Browser, mistake = pair.Text(yamlfile.Prose)
	case modelKey:
		mistake = p.markBroken(modelKey, p.readModel(pair))
	case newsKey:
		mistake = p.markBroken(newsKey, p.readNewsSearch(pair))
	case channelsKey:
		mistake = p.readChannels(pair)
		p.unsure = p.unsure || mistake != nil
	}
	return mistake
}

func readNames(pair yamlfile.Pair) ([]string, *problem.Problem) {
	items, mistake := pair.List(yamlfile.Word)
	if mistake != nil {
		return nil, mistake
	}
	names, mistake := setting.ParseChannels(pair.Key, items)
	return names, mistake.AtLine(pair.Line)
}

// inFile names the file, since a problem is shown far from it.
func inFile(mistake problem.Problem) error {
	mistake.File = "config.yaml"
	return &mistake
}

func (p *parser) readUnknown(pair yamlfile.Pair) *problem.Problem {
	_, afterChannels := p.lines[channelsKey]
	switch {
	case afterChannels && pair.Misaligned && pair.HoldsKeys(): // parted from channels by a line that is not indented
		return p.readChannel(pair)
	case looksLikeChannel(pair):
		pair.Problem = problem.Of("", `it is not under "channels:"; move it there, indented`).AtLine(pair.Line)
		return p.readChannel(pair)
	}
	p.unsure = p.unsure || pair.Problem != nil || strings.Contains(pair.Key, "notif") || strings.HasPrefix(pair.Key, "default") ||
		problem.Nearest(pair.Key, topKeys) == notifyKey || pair.Key == "channel" && !pair.HoldsKeys()
	pair.Misaligned = false
	if pair.Key == "watches" {
		return pair.Unknown("move the watches to watches.yaml")
	}
	return pair.Check(topKeys)
}

func (p *parser) readChannels(pair yamlfile.Pair) *problem.Problem {
	if pair.Problem != nil {
		return pair.Problem
	}
	value := pair.Value().Content()
	if value.String() == "" {
		return nil
	}
	if value.Line == pair.Line && !value.StartsWith("{") || value.StartsWith("-[") {
		return problem.Of(channelsKey, `channels takes names, each with its settings and no dash; write them below it, as in phone: { type: imessage, to: "+15555550123" }`).AtLine(pair.Line)
	}
	entries, mistake := pair.Value().Mapping()
	for _, entry := range entries.Pairs {
		if slices.Contains(topKeys, entry.Key) && !looksLikeChannel(entry) {
			p.unsure = p.unsure || entry.Key == notifyKey
			p.report(problem.Of(entry.Key, "%s is indented as if it were a channel; start it at the left margin", entry.Key).AtLine(entry.Line))
			continue
		}
		p.report(p.readChannel(entry))
	}
	return mistake
}

// readChannel adds a channel, broken or not. Its result is for an entry that cannot be one.
func (p *parser) readChannel(entry yamlfile.Pair) *problem.Problem {
	if !problem.IsName(entry.Key) {
		return cmp.Or(entry.Problem, problem.Of("", "this cannot be a channel's name; use up to 32 letters, digits, -, _ and .").AtLine(entry.Line))
	}
	if i, repeated := p.byName[entry.Key]; repeated {
		return entry.Repeats(p.channels[i].Line)
	}
	p.add(newChannel(entry))
	return nil
}

func (p *parser) add(channel Channel) {
	p.byName[channel.Name] = len(p.channels)
	p.channels = append(p.channels, channel)
}
