package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// summary lists the channels that have an entry, with ! after those that are broken.
func summary(c *Config) string {
	var names []string
	for _, channel := range c.Channels() {
		if channel.Err != nil {
			names = append(names, channel.Name+"!")
		} else if channel.Line > 0 {
			names = append(names, channel.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestLoad(t *testing.T) {
	const text = `---
Notify: Phone
fallback: []
browser: /Applications/My Browser  # by hand
channels:
  Phone: {type: iMessage, to: +15555550123}
  things:
    List: no
    tags:
    - 1.10
  hook:
    type: webhook
    url: https://example.com/in?a=1
    timeout: 2 minutes
    headers:
      x-key: 0755
  log:
    type: command
    run: |
      type: x
      cat
`
	path := filepath.Join(t.TempDir(), "config.yaml")
	if _, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path)
	if err != nil || c.Problems != nil || !slices.Equal(c.Notify, []string{"phone"}) || len(c.Fallback) != 0 || c.Browser != "/Applications/My Browser" {
		t.Fatalf("got %+v, %v", c, err)
	}
	var got []string
	for _, ch := range c.Channels() {
		got = append(got, fmt.Sprint(ch.Name, " ", ch.Type, " ", ch.Line, " ", ch.Timeout, " ", ch.Notifier, " ", ch.Err))
	}
	for i, want := range []string{
		"phone imessage 6 1m0s &{+15555550123",
		"things things 7 1m0s &{no  [1.10]",
		"hook webhook 11 2m0s &{https://example.com/in?a=1  map[X-Key:[0755]]",
		"log command 17 1m0s &{type: x\ncat",
		"native native 0 1m0s &{",
	} {
		if len(got) != 5 || !strings.HasPrefix(got[i], want) {
			t.Fatalf("got %q, want %q among five", got, want)
		}
	}
}

func TestDefault(t *testing.T) {
	for _, c := range []*Config{Default(), parse(string(Starter())), parse("channels:\n"), parse("---\n{}\n"), parse("channels: {}")} {
		if !slices.Equal(c.Notify, []string{"native"}) || !slices.Equal(c.Fallback, []string{"native"}) || c.Problems != nil {
			t.Errorf("got %+v", c)
		}
		for _, name := range []string{"native", "Things"} {
			if ch, err := c.Channel(name); err != nil || ch.Timeout != time.Minute || ch.Notifier.Validate() != nil {
				t.Errorf("%s: got %+v, %v", name, ch, err)
			}
		}
	}
}

func TestStarterExamplesAreValid(t *testing.T) {
	c := parse(regexp.MustCompile(`(?m)^# ([a-z]+:|  )`).ReplaceAllString(string(Starter()), "$1"))
	if got := summary(c); got != "phone todo push chat log" || c.Problems != nil || c.Browser == "" {
		t.Errorf("got %q and %+v", got, c)
	}
}

func TestJSON(t *testing.T) {
	c := parse(`{"notify":["a"],"channels":{"a":{"type":"command","run":"echo \"}\""},"b":{"type":"x"}}}`)
	if got := summary(c); got != "a b!" || c.Problems != nil || !slices.Equal(c.Notify, []string{"a"}) {
		t.Errorf("got %q and %+v", got, c)
	}
}

func TestUnknownChannel(t *testing.T) {
	for name, want := range map[string]string{"nativ": `did you mean "native"?`, "pager": "under channels in config.yaml"} {
		if _, err := Default().Channel(name); !errors.Is(err, ErrUnknownChannel) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

// neighbors are a file's text above and below an entry, with channels in either style.
var neighbors = [][2]string{
	{"channels:\n  a:\n    type: native\n", "\n  z:\n    type: command\n    run: 'x'\nnotify: z\n"},
	{"channels:\n\n  a: {type: native}\n", "\n  z: {type: command, run: \"x\"}\nnotify: z\n"},
}

var brokenEntries = map[string]string{
	"  b: {type: imessage}":                            `line 4: channel "b": to `,
	"  b: {type: imesage}":                             `did you mean "imessage"?`,
	"  b: {typ: native}":                               `did you mean "type"?`,
	"  b:":                                             "no type",
	"  b: s3cret":                                      "no settings",
	"  b:{type: native}":                               "space",
	"\tb: {type: native}":                              "tab",
	"b: {type: native}":                                `not under "channels:"`,
	"  b: {type: ntfy, tokn: s3cret}":                  `did you mean "token"?`,
	"  b: {type: ntfy token: s3cret}":                  "put it in quotes",
	"  b: {type: ntfy, token: a,s3cret}":               "put it in quotes",
	"  b: {type: ntfy, token: *s3cret}":                "put it in quotes",
	"  b: {type: ntfy, token: \"s3cret}":               "never closed",
	"  b: {type: command, run: echo #1}":               "never closed",
	"  b: {type: native, timeout: soon}":               "timeout",
	"  b: {type: native, type: things}":                "already set",
	"  b:\n    type: command\n    run: 'open":          `line 6: channel "b": the quote`,
	"  b:\n    type: command\n     run: x":             "line up",
	"  b:\n    type: command\n    run: ! x":            "put it in quotes",
	"  b:\n    type: webhook\n    headers: A s3cret":   `line 6: channel "b": header 1`,
	"  b:\n    type: webhook\n    url: me:s3cret@host": "url",
}

func TestABrokenChannelFailsAlone(t *testing.T) {
	for entry, want := range brokenEntries {
		for _, around := range neighbors {
			c := parse(around[0] + entry + around[1])
			ch, err := c.Channel("b")
			if got := summary(c); got != "a b! z" || c.Problems != nil || !slices.Equal(c.Notify, []string{"z"}) {
				t.Errorf("%q: got %q and %v", entry, got, c.Problems)
			} else if ch.Notifier != nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("%q: got %v, want %q", entry, err, want)
			}
		}
	}
}

func TestChannelsNeedNotLineUp(t *testing.T) {
	for _, entry := range []string{"   b: {type: native}", " b:\n   type: native", "   b:\n     type: native"} {
		for _, around := range neighbors {
			if got := summary(parse(around[0] + entry + around[1])); got != "a b z" {
				t.Errorf("%q: got %q", around[0]+entry, got)
			}
		}
	}
}

func TestStrayTextLeavesTheChannels(t *testing.T) {
	for _, stray := range []string{"oops", "  oops", "color: red", "  a: {type: things}"} {
		for _, around := range neighbors {
			c := parse(around[0] + stray + around[1])
			if a, _ := c.Channel("a"); summary(c) != "a z" || a.Type != "native" || len(c.Problems) != 1 || !strings.HasPrefix(c.Problems[0].Error(), "config.yaml line 4: ") {
				t.Errorf("%q: got %q and %v", stray, summary(c), c.Problems)
			}
		}
	}
}

func TestNewsWaitsWhenNotifyIsInDoubt(t *testing.T) {
	for text, want := range map[string]string{
		"notfy: [a]":                  `did you mean "notify"?`,
		"notifications: [a]":          "unknown key",
		"notify [a]":                  "not key: value",
		"notify:[a]":                  "space",
		"channels:\n- a":              "no dash",
		"channels: [a":                "no dash",
		"<<<<<<< mine":                "not key: value",
		"notify: [a":                  "never closed",
		"notify: []":                  "nobody",
		"notify:":                     "no value",
		"notify: a\nnotify: b":        "already set on line 1",
		"channels:\n  notify: [a]":    "left margin",
		"- notify: [a]":               "unknown key",
		"{fallback: 'a, notify: [a]}": "never closed",
	} {
		if c := parse(text); c.Notify != nil || !strings.Contains(fmt.Sprint(c.Problems), want) {
			t.Errorf("%q: got %q and %v, want %q", text, c.Notify, c.Problems, want)
		}
	}
	if c := parse("channels:\n  a:\n    type: native\n    notify: [a]"); c.Notify != nil || summary(c) != "a!" {
		t.Errorf("notify inside a channel: got %+v", c)
	}
	for _, text := range []string{"color: red", "fallback: [a"} {
		if c := parse(text); !slices.Equal(c.Notify, []string{"native"}) || !slices.Equal(c.Fallback, c.Notify) || len(c.Problems) != 1 {
			t.Errorf("%q: got %+v", text, c)
		}
	}
}

// Whatever is typed into one channel, the others stay as they were.
func FuzzIsolation(f *testing.F) {
	for entry := range brokenEntries {
		f.Add(strings.TrimPrefix(entry, "  b:"))
	}
	f.Fuzz(func(t *testing.T, settings string) {
		parse(settings) // must not panic as a whole file either
		settings = strings.NewReplacer("\r", "\n    ", "\n", "\n    ").Replace(settings)
		for _, around := range neighbors {
			rename := strings.NewReplacer(" z", " sentinel").Replace
			got, want := parse(around[0]+"  b: "+settings+rename(around[1])), parse(around[0]+rename(around[1]))
			for _, name := range []string{"a", "sentinel"} {
				g, err := got.Channel(name)
				if w, _ := want.Channel(name); err != nil || !reflect.DeepEqual(g.Notifier, w.Notifier) || !slices.Equal(got.Notify, want.Notify) {
					t.Fatalf("%s became %+v, and notify %q: %v", name, g, got.Notify, err)
				}
			}
		}
	})
}
