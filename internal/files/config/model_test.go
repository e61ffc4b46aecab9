package config

import (
	"errors"
	"strings"
	"testing"
	"time"

	"apollobar/internal/model"
)

func TestTheModelIsRead(t *testing.T) {
	usual := func(change func(*model.Settings)) model.Settings {
		s := model.Defaults()
		change(&s)
		return s
	}
	local := usual(func(s *model.Settings) { s.URL, s.Name = "http://127.0.0.1:9/v1", "qwen3:4b" })
	for text, want := range map[string]model.Settings{
		`model: {url: "http://127.0.0.1:9/v1", name: "qwen3:4b"}`: local,
		`model: {url: http://127.0.0.1:9/v1, name: qwen3:4b}`:     local,
		"model:\n  url: http://127.0.0.1:9/v1\n  name: qwen3:4b":  local,
		`model: {run: "llm -n"}`:                                  usual(func(s *model.Settings) { s.Run = "llm -n" }),
		`model: {url: "${env:URL}", name: m, key: "${secret:k}", context: 8192, calls_per_day: 5, timeout: 30s}`: {
			URL: "${env:URL}", Name: "m", Key: "${secret:k}", Context: 8192, CallsPerDay: 5, Timeout: 30 * time.Second,
		},
	} {
		c := parse(text)
		if got, err := c.Model(); got != want || err != nil || c.Problems != nil {
			t.Errorf("%s: got %+v, %v, %v", text, got, err, c.Problems)
		}
	}
}

func TestNoModelIsNoMistakeUntilOneIsNeeded(t *testing.T) {
	for _, text := range []string{"", "model:", string(Starter())} {
		c := parse(text)
		if _, err := c.Model(); !errors.Is(err, model.ErrUnavailable) || !strings.Contains(err.Error(), `model: { url: "http`) || c.Problems != nil {
			t.Errorf("%q: got %v, %v", text, err, c.Problems)
		}
	}
}

func TestAMistakeInTheModelSpoilsOnlyTheModel(t *testing.T) {
	for text, want := range map[string]string{
		`qwen3`:                                 "model takes settings",
		`{name: m}`:                             "neither url nor run",
		`{url: "http://h/v1"}`:                  "no name",
		`{url: "localhost:11434", name: m}`:     "not an http or https address",
		`{url: "http://h/v1", name: m, run: x}`: "either the command or the server",
		`{run: x, context: 4k}`:                 "context is not a whole number; write digits alone, such as 4096",
		`{run: x, context: 512}`:                "at least 2048",
		`{run: x, calls_per_day: 0}`:            "allows no call",
		`{run: x, timeout: never}`:              "length of time",
		`{run: x, contxt: 8192}`:                `did you mean "context"`,
		"{run: x}\nmodel: {run: y}":             "line 2",
	} {
		c := parse("notify: [things]\nmodel: " + text)
		_, err := c.Model()
		if !errors.Is(err, model.ErrUnavailable) || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "config.yaml line ") ||
			len(c.Problems) != 1 || len(c.Notify) != 1 {
			t.Errorf("%s: got %v, with %v and %v", text, err, c.Problems, c.Notify)
		}
	}
}

func TestNewsURL(t *testing.T) {
	for text, want := range map[string]string{
		"": "https://news.google.com/rss/search?q=AT%26T+%22caf%C3%A9%22+when:7d",
		`news_search: https://example.com/?l=de%2DDE&q=%s&k=${secret:k}`: "https://example.com/?l=de%2DDE&q=AT%26T+%22caf%C3%A9%22&k=${secret:k}",
		`news_search: "https://example.com/%s.rss"`:                      "https://example.com/AT&T%20%22caf%C3%A9%22.rss",
	} {
		if got, err := parse(text).NewsURL(` AT&T  "café"`); got != want || err != nil {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, search := range []string{"https://example.com/", "example.com/?q=%s", "https://example.com/%s/%s", "[a]"} {
		c := parse("news_search: " + search)
		if got, err := c.NewsURL("a"); err == nil || len(c.Problems) != 1 {
			t.Errorf("%s: got %s", search, got)
		}
	}
	if got, err := Default().NewsURL(" "); err == nil {
		t.Errorf("got %s", got)
	}
}
