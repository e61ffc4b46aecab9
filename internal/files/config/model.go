package config

import (
	"cmp"
	"net/url"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

const (
	defaultNewsSearch = "https://news.google.com/rss/search?q=%s+when:7d" // it ranks by relevance, and stops at 100
	wordsMark         = "%s"
)

// Model returns the model's settings. If there are none, or they have a mistake,
// the error says what to do, and wraps model.ErrUnavailable.
func (c *Config) Model() (model.Settings, error) {
	switch {
	case c.modelErr != nil:
		return model.Settings{}, model.Unusable(c.modelErr)
	case c.model == nil:
		return model.Settings{}, model.Unset()
	}
	return *c.model, nil
}

// NewsURL is the address of a feed of the news about words.
func (c *Config) NewsURL(words string) (string, error) {
	if c.newsErr != nil {
		return "", c.newsErr
	}
	if words = strings.Join(strings.Fields(words), " "); words == "" {
		return "", problem.Errorf(problem.Invalid, "there are no words to search the news for; give some, such as 'Apple Watch event'")
	}
	search, escape := cmp.Or(c.newsSearch, defaultNewsSearch), url.PathEscape
	if before, _, _ := strings.Cut(search, wordsMark); strings.Contains(before, "?") {
		escape = url.QueryEscape
	}
	return strings.Replace(search, wordsMark, escape(words), 1), nil
}

// markBroken keeps a key with a mistake from being used: a default in its place
// would send the person's words where they did not mean them to go.
func (p *parser) markBroken(key string, mistake *problem.Problem) *problem.Problem {
	switch {
	case mistake == nil:
	case key == modelKey:
		p.modelErr = inFile(*mistake)
	case key == newsKey:
		p.newsErr = inFile(*mistake)
	}
	return mistake
}

func (p *parser) readModel(pair yamlfile.Pair) *problem.Problem {
	switch {
	case pair.Problem != nil, pair.IsEmpty():
		return pair.Problem
	case pair.Value().Content().Line == pair.Line && !pair.HoldsKeys():
		return problem.Of(modelKey, `model takes settings; write them like { url: "http://127.0.0.1:11434/v1", name: "qwen3:4b-instruct" }`).AtLine(pair.Line)
	}
	settings := model.Defaults()
	mapping, mistake := pair.Value().Mapping()
	if mistake == nil {
		mistake = fill(mapping.Pairs, setting.Fields(&settings))
	}
	if mistake == nil {
		sample := settings
		secret.FillWithExamples(&sample)
		if err := sample.Validate(); err != nil {
			mistake = problem.From(err).AtLine(pair.Line)
		}
	}
	if mistake != nil {
		p.modelSalvage = salvageModel(pair)
		named := *mistake
		named.Cause = "model: " + mistake.Cause
		return &named
	}
	p.model = &settings
	return nil
}

func (p *parser) readNewsSearch(pair yamlfile.Pair) (mistake *problem.Problem) {
	if p.newsSearch, mistake = pair.Text(yamlfile.Prose); mistake != nil || p.newsSearch == "" {
		return mistake
	}
	sample := secret.Replace(strings.Replace(p.newsSearch, wordsMark, "words", 1), "secret")
	if strings.Count(p.newsSearch, wordsMark) != 1 || !plain.IsWebLink(sample) {
		return problem.Of(newsKey, "news_search is not a web address with one %s for the words; write it like %s", wordsMark, defaultNewsSearch).AtLine(pair.Line)
	}
	return nil
}
