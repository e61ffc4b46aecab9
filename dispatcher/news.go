package dispatcher

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/document/number"
	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

const (
	// lateAfter is the age at which a message says when it was seen.
	lateAfter    = time.Minute
	momentLayout = "Mon 2 Jan 2006 at 15:04"
)

func isNewsOf(m *outbox.Message, id string, r *record) bool {
	return m.Watch == id && m.Generation == r.Generation
}

func hasPendingNews(o *outbox.Outbox, id string, r *record) bool {
	return slices.ContainsFunc(o.About(id), func(m *outbox.Message) bool { return isNewsOf(m, id, r) })
}

// isFinal reports whether delivering m retires r. It follows an edit of `repeat`, once that has settled.
func (d *Dispatcher) isFinal(m *outbox.Message, r *record) bool {
	e := d.files.byID[m.Watch]
	if m.Kind == notifiers.Resolved && e != nil && e.Problem == nil && e.question == r.Question && m.Generation == r.Generation && d.files.settled(e, d.now()) {
		return !e.Repeat
	}
	return m.Final
}

// bodyOf starts with the page's or product's name, unless the title has that.
func bodyOf(e *entry, result *question.Result) string {
	switch name := strings.ToLower(result.Name); {
	case name != "" && strings.Contains(strings.ToLower(e.Title), name):
		return strings.TrimPrefix(result.Evidence, result.Name+": ")
	case strings.Contains(strings.ToLower(result.Evidence), name):
		return result.Evidence
	}
	return result.Name + "\n" + result.Evidence
}

func (d *Dispatcher) recordNews(e *entry, r *record, kind notifiers.Kind, result *question.Result) {
	news := outbox.News{Key: outbox.NewKey(), Kind: kind, Title: plain.Text(e.Title), Body: bodyOf(e, result), Link: linkOf(e), ObservedAt: d.now()}
	expiry := kind == notifiers.Expired
	if expiry {
		news.Title += " (expired)"
		news.Body = fmt.Sprintf("This watch reached its deadline, %s, and has stopped. At the last check: %s",
			deadlineInWords(e.Until), result.Why)
	} else if e.Link == "" && result.Link != "" {
		news.Link = result.Link
	}
	if kind == notifiers.Unsure {
		news.Title += " (unsure)"
	}
	if r.addNews(news); !expiry {
		r.keepWhole(d.store.Texts, news.Key, result.Whole)
	}
	d.records.event(e.ID, string(kind), result.Why) // not the evidence, which the log has no business with
	d.outbox.Post(&outbox.Message{News: news, Watch: e.ID, Generation: r.Generation, Final: expiry || kind == notifiers.Resolved && !e.Repeat}, e.Notify)
}

// formerValue is a line of what the number was at the check before, or "" if it was the same or is not known.
func formerValue(r *record, result *question.Result) string {
	if len(r.Readings) == 0 || result.Value == nil {
		return ""
	}
	if was := r.Readings[len(r.Readings)-1].Value; was != *result.Value {
		return "\nIt was " + number.Money(was, result.Likeness.Currency) + " at the check before."
	}
	return ""
}

// finish ends m, and retires the question that produced it but no later one.
func (d *Dispatcher) finish(m *outbox.Message) {
	d.outbox.Drop(m)
	r, e := d.records.get(m.Watch), d.files.byID[m.Watch]
	if r == nil {
		return
	}
	if d.isFinal(m, r) {
		d.records.retire(m.Watch, m.Generation, Reason(m.Kind))
	}
	if e != nil && d.records.current(e).Retired != "" {
		d.schedule.Abandon(e.ID)
	}
	d.plan(e)
}

// deadlineInWords names the day that was typed, not the midnight after it.
func deadlineInWords(until time.Time) string {
	if before := until.Add(-time.Second); before.Day() != until.Day() {
		return before.Format("the end of Mon 2 Jan 2006")
	}
	return until.Format(momentLayout)
}

// addressOf is what the person's own browser should open, where that is more than linkOf gives.
func addressOf(e *entry) string {
	if e.Link != "" || !strings.ContainsAny(e.URL(), "?#") || secret.In(e.URL()) {
		return ""
	}
	address, err := url.Parse(e.URL())
	if err != nil {
		return ""
	}
	address.User = nil
	return address.String()
}

// linkOf leaves the credentials of a watch's address out of its messages.
func linkOf(e *entry) string {
	if e.Link != "" || !strings.ContainsAny(e.URL(), "@?#{") {
		return cmp.Or(e.Link, e.URL())
	}
	const reference = "a-secret-stood-here"
	address, err := url.Parse(secret.Replace(e.URL(), reference))
	if err != nil || strings.Contains(address.Host+address.Path, reference) {
		return ""
	}
	address.User = nil
	private := func(parameter string) bool {
		return strings.Contains(parameter, reference) || plain.Redact("?"+parameter) != "?"+parameter
	}
	address.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(address.RawQuery, "&"), private), "&")
	if private(address.Fragment) {
		address.Fragment = ""
	}
	return address.String()
}

// compose writes the message for one attempt. now is in the person's zone.
func compose(del *outbox.Delivery, now time.Time) notifiers.Message {
	m := del.Message()
	outgoing := notifiers.Message{
		Key: m.Key, Kind: m.Kind, ID: strings.Join(m.Watches(), ","), Title: m.Title, Body: m.Body, Link: m.Link,
		ObservedAt: m.ObservedAt.Truncate(time.Second), PossibleRepeat: del.Unknowns > 0,
	}
	if outgoing.PossibleRepeat {
		outgoing.Title += notifiers.RepeatLabel
	}
	if now.Sub(m.ObservedAt) >= lateAfter {
		// First, because a channel shortens the body from its end.
		outgoing.Body = fmt.Sprintf("Seen %s.\n%s", m.ObservedAt.In(now.Location()).Format(momentLayout), m.Body)
	}
	return outgoing
}
