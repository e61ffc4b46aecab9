package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"apollobar/dispatcher"
	"apollobar/internal/files/setting"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// detail is the page of one watch. Its lists are newest first.
type detail struct {
	card
	Why, ModelCalls string
	// ReadNews is the last news, once the card no longer shows it.
	ReadNews    *news
	EarlierNews []*news
	PassedOver  *news
	Chart       *chart
	Definition  setting.Values
	Line        int
	Markers     []marker
	Events      []event
}

type marker struct {
	At                       moment
	Channel, Kind, RC, Proof string
}

type event struct {
	At         moment
	Kind, Text string
}

// isGone tells a watch that is not in the file from one that cannot be read just now.
func isGone(err error) bool { return problem.From(err).Class == dispatcher.NoWatch }

func notFound(err error) outcome {
	if isGone(err) {
		return refused(http.StatusNotFound, "it was removed or renamed, or its id has a mistake; go back to Active Watches")
	}
	return refused(http.StatusConflict, err.Error())
}

func notFoundPage(err error, snapshot dispatcher.Snapshot) page {
	for _, w := range snapshot.Watches {
		if isGone(err) && w.Status == dispatcher.Invalid && w.ID == fmt.Sprint("line-", w.Line) {
			return explanationPage(http.StatusNotFound, "This watch cannot be found",
				fmt.Sprintf("It may be the entry on line %d of watches.yaml, and then comes back as soon as that is mended. %s", w.Line, sentence(problem.From(w.Problem).Text())))
		}
	}
	if isGone(err) {
		return explanationPage(http.StatusNotFound, "This watch is gone", "It was removed, or its id was changed.")
	}
	return explanationPage(http.StatusServiceUnavailable, "This watch cannot be shown", "It comes back as soon as the trouble above is mended.")
}

func (s *site) watchPage(r *http.Request, snapshot dispatcher.Snapshot) page {
	w, err := s.dispatcher.Detail(r.PathValue("id"))
	if err != nil {
		return notFoundPage(err, snapshot)
	}
	now := snapshot.Now
	d := detail{card: s.cardOf(&w.Watch, now), Line: w.Line, Chart: chartOf(w.Readings, w.Threshold, now)}
	d.offerEdit(&w)
	s.offerSignIn(&d.card, &w)
	d.ModelCalls = present.ModelCalls(w.ModelCalls)
	d.Buttons = append(d.Buttons, s.removeButton(&w.Watch))
	if d.Seen != "" {
		d.Why = sentence(w.Why)
	}
	whole := func(told dispatcher.News) *news {
		told.Body = cmp.Or(w.WholeNews[told.Key], told.Body)
		n := newsOf(&w.Watch, told, now)
		s.offerIgnoring(n, &w, told.Key)
		return n
	}
	if d.News != nil {
		d.News = whole(*w.News)
	} else if w.News != nil {
		d.ReadNews = whole(*w.News)
	}
	for _, told := range slices.Backward(w.EarlierNews) {
		n := whole(told)
		n.Unread = len(d.EarlierNews)+1 < w.UnreadCount
		d.EarlierNews = append(d.EarlierNews, n)
	}
	if p := w.PassedOver; p != nil {
		d.PassedOver = evidence(p.Diff, true)
		d.PassedOver.Observed = momentOf(p.At, now, present.Ago)
	}
	for _, field := range w.Definition {
		switch field.Key {
		case "url":
			field.Text = shownAddress(w.Draft.Get("url"))
		case "link":
			field.Text = shownAddress(w.Draft.Get("link"))
		case "headers": // already hidden, and hiding again would swallow the names after the first
		default:
			field.Text = shown(field.Text)
		}
		d.Definition = append(d.Definition, field)
	}
	for _, m := range slices.Backward(w.Markers) {
		rc := "none"
		if m.RC != notifiers.NoRC {
			rc = strconv.Itoa(m.RC)
		}
		d.Markers = append(d.Markers, marker{momentOf(m.At, now, present.Clock), m.Channel, string(m.Kind), rc, string(m.Proof)})
	}
	for _, e := range slices.Backward(w.Events) {
		d.Events = append(d.Events, event{momentOf(e.At, now, present.Clock), present.Capital(e.Kind), shown(e.Text)})
	}
	return page{template: "watch", frame: frame{Title: d.Title}, content: d}
}
