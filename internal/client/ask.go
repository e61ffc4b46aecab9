package client

import (
	"apollobar/internal/config"
	"apollobar/internal/problem"
	"apollobar/internal/watch"
)

// searchNews gives a draft the address of a feed of the news about words.
func (c *Client) searchNews(draft *watch.Draft, words string) error {
	switch {
	case draft.URL != "" || draft.Run != "":
		return problem.Of("url", "a search of the news is the watch's source; leave out {url} and {run}")
	case draft.Get("ask") == "" && draft.Get("new_item") == "":
		return problem.Of("ask", "a search of the news is a feed; give it {ask} or {new_item}")
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err == nil {
		draft.URL, err = settings.NewsURL(words)
	}
	return err
}

// lacksModel says what to do if w asks a model and there is none.
func (c *Client) lacksModel(w *watch.Watch) error {
	if !w.Condition.Kind.Traits().Model {
		return nil
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err == nil {
		_, err = settings.Model()
	}
	return err
}
