package dispatcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

// judgedWithoutBaseline takes the result of a check whose stored text was lost.
// What may be news goes with the alert, and is neither told as news nor swallowed.
func (d *Dispatcher) judgedWithoutBaseline(e *entry, result *question.Result) {
	r := d.records.adopt(e)
	sure := r.Memory.Baseline.Digest != "" // which alone tells whether there was a change
	if result.Failure != nil || !sure && !result.Met && !result.NewBaseline {
		result.NewBaseline = false // so that the check which does compare finds the loss again
		return
	}
	r.Text = ""
	d.reportLoss(e.ID, "the text to compare with was lost")
	if firstProof := e.AsksModel() && r.News == nil; sure || firstProof || e.AsksModel() && !result.Met {
		return
	}
	seen := cmp.Or(result.Evidence, result.Seen) + formerValue(r, result)
	result.Met, result.Why = false, "what it compares with was lost, so what it saw went with the alert"
	lead := e.ID + " lost what it compares with, so it cannot tell whether this is new:\n"
	news := News{
		Key: outbox.NewKey(), Kind: notifiers.Unsure, Title: "May be news: " + plain.Text(e.Title), Body: lead + seen,
		Link: cmp.Or(e.Link, result.Link, linkOf(e)), ObservedAt: d.now(),
	}
	// The watch keeps it too, since an alert has room for only so much.
	if result.Whole != "" {
		news.Body += fmt.Sprintf("\nAll of it is on the watch's page, and in `apollo-watch show %s`.", e.ID)
		result.Whole = lead + result.Whole
	}
	r.addNews(news)
	r.keepWhole(d.store.Texts, news.Key, result.Whole)
	d.outbox.Raise(outbox.Alert{About: outbox.AboutLoss(e.ID), Watches: []string{e.ID}, Notify: e.Notify, Link: news.Link, Title: news.Title, Text: news.Body})
}

// FindDamage lists the watches whose stored text or history is missing or damaged. It takes no lock.
func FindDamage(dir home.Dir) []string {
	damaged := damagedIn(dir)
	if len(damaged) == 0 {
		return nil
	}
	again := damagedIn(dir) // a save may have overtaken the first look
	return slices.DeleteFunc(damaged, func(id string) bool { return !slices.Contains(again, id) })
}

func damagedIn(dir home.Dir) (ids []string) {
	files := store.New(dir, nil)
	s, _, _ := store.Load(files, decodeState) // a state that cannot be read is a fault of its own
	if s == nil {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(s.Watches)) {
		_, err := s.Watches[id].recall(files.Texts)
		if errors.Join(err, s.Watches[id].unpack(files.History)) != nil {
			ids = append(ids, id)
		}
	}
	return ids
}
