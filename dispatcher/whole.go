package dispatcher

import (
	"encoding/json"
	"maps"
	"slices"

	"apollobar/dispatcher/internal/store"
)

// keepWhole files all of a piece of news whose message was cut, for as long as the news is kept.
func (r *record) keepWhole(texts *store.Folder, key, whole string) {
	wholes := map[string]store.Name{}
	maps.Copy(wholes, r.Wholes) // which a copy of the record may share
	if whole != "" {
		content, _ := json.Marshal(whole) // a string always can be
		wholes[key] = texts.Put(content)
	}
	maps.DeleteFunc(wholes, func(key string, _ store.Name) bool {
		return key != r.News.Key && !slices.ContainsFunc(r.EarlierNews, func(n News) bool { return n.Key == key })
	})
	r.Wholes = wholes
}

// wholeNews leaves out what is lost, of which the message still has the start.
func (r *record) wholeNews(texts *store.Folder) map[string]string {
	wholes := map[string]string{}
	for key, name := range r.Wholes {
		var whole string
		if content, err := texts.Get(name); err == nil && json.Unmarshal(content, &whole) == nil {
			wholes[key] = whole
		}
	}
	return wholes
}
