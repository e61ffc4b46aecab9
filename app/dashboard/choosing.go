package dashboard

import (
	"net/http"
	"time"

	"apollobar/app/dashboard/internal/parts"
	"apollobar/internal/problem"
	"apollobar/internal/watch"
)

// listParts answers Choose…, which needs only the form's address.
func (s *site) listParts(r *http.Request) outcome {
	base, refusal := s.baseOf(r)
	if refusal != nil {
		return *refusal
	}
	d, mistake := draftOf(r.PostForm, base)
	if mistake != nil {
		return rejected(mistake)
	}
	source := watch.Draft{ID: "parts", URL: d.URL, Headers: d.Headers, Render: d.Render, Timeout: d.Timeout, Changes: "true"}
	w, err := source.Watch(time.Local)
	if err != nil {
		return rejected(err)
	}
	c, _ := findCondition(r.PostForm.Get("condition"))
	found, err := parts.Read(r.Context(), w, s.dispatcher.Snapshot().Browser, c.Numeric)
	if err != nil {
		return rejected(problem.From(err).WithKey("url"))
	}
	if len(found) == 0 {
		return rejected(problem.Of("select", "no part of this page can be picked out; read all of it or, if scripts fill it in, tick “Render in Chrome” under More Options"))
	}
	for i := range found {
		found[i].Text = shown(found[i].Text)
	}
	return s.fragment("parts", found)
}
