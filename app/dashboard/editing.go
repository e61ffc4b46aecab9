package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/files/watch"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// submission is a posted form, as a page watch.
type submission struct {
	// replaces is the id of the watch that is being corrected, if any.
	replaces string
	// base is that watch as it stands.
	base, draft watch.Draft
	posted      url.Values
}

// submit serves a POST of the whole form.
func (s *site) submit(work func(context.Context, submission) outcome) http.HandlerFunc {
	return s.command(func(r *http.Request) outcome {
		sub, refusal := s.submissionOf(r)
		if refusal != nil {
			return *refusal
		}
		d, channels := &sub.draft, s.dispatcher.Snapshot().Channels
		if mistake := cmp.Or(setConditions(d, r.PostForm), setSchedule(d, r.PostForm), setChannels(d, r.PostForm["notify"], channels)); mistake != nil {
			return sub.rejected(mistake)
		}
		return work(r.Context(), sub)
	})
}

// submissionOf reads a form, less its conditions, schedule and channels. Its base is nothing, or an entry that is certainly a page watch.
func (s *site) submissionOf(r *http.Request) (submission, *outcome) {
	sub := submission{replaces: r.PathValue("id"), posted: r.PostForm}
	for key := range r.PostForm {
		if !question.IsSafe(key) {
			return sub, new(refused(http.StatusForbidden, "the dashboard never writes a command; use apollo-watch add"))
		}
	}
	if sub.replaces != "" {
		w, refusal := s.editable(r)
		if refusal != nil {
			return sub, refusal
		} else if r.PostForm.Get("version") != s.versionOf(&w.Draft) {
			return sub, new(refused(http.StatusConflict, "this watch was changed elsewhere after the form was opened; reload the page to see it as it is now"))
		}
		sub.base = w.Draft
		if w.Draft.ID() != w.ID { // it has none that can be used, and the form has no field for one
			sub.base.Set("id", "")
		}
	}
	var mistake *problem.Problem
	if sub.draft, mistake = draftOf(r.PostForm, sub.base); mistake != nil {
		return sub, new(rejected(mistake))
	}
	return sub, nil
}

// editable returns the watch of a request, if the dashboard may write it.
func (s *site) editable(r *http.Request) (dispatcher.Detail, *outcome) {
	w, err := s.dispatcher.Detail(r.PathValue("id"))
	switch {
	case err != nil:
		return w, new(notFound(err))
	case whyLocked(&w) != "":
		return w, new(refused(http.StatusForbidden, whyLocked(&w)))
	}
	return w, nil
}

// rejected puts the problem of a condition beside its own row.
func (sub submission) rejected(err error) outcome {
	o := rejected(err)
	if row := slices.Index(sub.posted["condition"], problem.From(err).Key); row > 0 && o.Field != "" {
		o.Field += "-" + strconv.Itoa(row+1)
	}
	return o
}

// rejected puts a draft's problem beside its field.
func rejected(err error) outcome {
	mistake, ok := errors.AsType[*problem.Problem](err)
	if !ok || mistake.Class == yamlfile.FileClass {
		return refused(http.StatusConflict, err.Error())
	}
	o := refused(http.StatusUnprocessableEntity, terms.Refusal(mistake).Error())
	c, isCondition := findCondition(mistake.Key)
	switch {
	case isCondition && c.Label != "":
		o.Field = "value"
	case isCondition:
		o.Field = "condition"
	case mistake.Key == "cron":
		o.Field = "every"
	case mistake.Key == "headers":
		o.Field = "drop_headers"
	case slices.Contains(append(textKeys(), "condition", "value", "every", "days", "to", "notify"), mistake.Key):
		o.Field = mistake.Key
	}
	return o
}

func (s *site) fragment(name string, data any) outcome {
	html, err := s.render(name, data)
	if err != nil {
		return refused(http.StatusInternalServerError, err.Error())
	}
	return outcome{HTML: html}
}

// ofAddress places a failure to read the page beside the address, unless another field is at fault.
func ofAddress(err error, posted url.Values) *problem.Problem {
	mistake := problem.From(err)
	if typed := strings.TrimSpace(posted.Get("url")); mistake.Class == "tls" && withScheme(typed) != typed {
		return problem.Of("url", "the site gives no secure connection; if a browser shows it as not secure, start the address with http://")
	}
	return mistake.WithKey(cmp.Or(mistake.Key, "url"))
}
