// Package config reads config.yaml.
package config

import (
	_ "embed" // for the starter file
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// ErrUnknownChannel is wrapped by the error for a name that no channel has.
var ErrUnknownChannel = errors.New("unknown channel")

// Config is what config.yaml says. The names of channels are in lower case.
type Config struct {
	// Notify is for watches that name no channel. It is nil when the key is broken,
	// or may be in a part that cannot be read, so that news waits rather than going astray.
	Notify []string
	// Fallback is told when another channel keeps failing. It may be empty.
	Fallback []string
	// Browser is the path of Chrome, or "" to look for one.
	Browser string
	// Problems are the mistakes outside any channel, each with its line and cure.
	Problems []error

	channels []Channel
	byName   map[string]int

	model      *model.Settings
	newsSearch string
	// modelErr and newsErr are among Problems.
	modelErr, newsErr error
	modelSalvage      *salvage
}

//go:embed starter.yaml
var starter string

// Starter is a first config.yaml: examples in comments, and nothing set.
func Starter() []byte { return []byte(starter) }

// Default is what a missing or empty file means.
func Default() *Config { return parse("") }

// Load reads config.yaml. An error is about the file as a whole, and wraps
// fs.ErrNotExist if there is none.
func Load(path string) (*Config, error) {
	file, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(file.Text), nil
}

// LoadOrDefault is Load for a caller to whom a missing file means the defaults.
func LoadOrDefault(path string) (*Config, error) {
	c, err := Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	return c, err
}

// UnknownChannels gives an error, which starts with where, for each name that no channel has.
func (c *Config) UnknownChannels(where string, names []string) []error {
	var problems []error
	for _, name := range names {
		if _, err := c.Channel(name); errors.Is(err, ErrUnknownChannel) {
			problems = append(problems, fmt.Errorf("%s: %w", where, err))
		}
	}
	return problems
}

// Channel finds a channel, in any letter case. The error says that it is broken or unknown.
func (c *Config) Channel(name string) (Channel, error) {
	if i, ok := c.byName[strings.ToLower(name)]; ok {
		return c.channels[i], c.channels[i].Err
	}
	names := make([]string, len(c.channels))
	for i, channel := range c.channels {
		names[i] = channel.Name
	}
	cure := "add it in Settings or under channels in config.yaml, or use one of " + plain.Line(strings.Join(names, ", "), 120)
	if near := problem.Nearest(name, names); near != "" {
		cure = fmt.Sprintf("did you mean %q?", near)
	}
	return Channel{Name: name}, problem.Of(notifyKey, "%v %q; %s", ErrUnknownChannel, name, cure).Wrapping(ErrUnknownChannel)
}

// Channels lists those of the file in order, broken ones too, and then those that need no entry.
func (c *Config) Channels() []Channel { return slices.Clone(c.channels) }
