package dispatcher

import (
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/question"
	"apollobar/notifiers"
)

// tellOfDoubt sends the one message of a doubt. Like an alert, one that comes and goes is told once a day.
func (d *Dispatcher) tellOfDoubt(e *entry, r *record, result *question.Result) {
	doubt, now := result.Failure.Doubt, d.now()
	cause := fmt.Sprint(question.Unsure, " ", doubt)
	if r.Doubt = doubt; slices.Contains(r.DoubtsTold, doubt) || !r.firstToday(cause, now) {
		return
	}
	r.DoubtsTold = appendCapped(r.DoubtsTold, doubt, keptDoubts)
	told := *result
	told.Why = result.Failure.Cause
	told.Evidence = strings.TrimSpace(fmt.Sprintf("T%s. The watch goes on.\n%s", told.Why[1:], seenIn(result)))
	d.recordNews(e, r, notifiers.Unsure, &told)
}

// seenIn is what a doubted check saw. A diff or a list says more than its first line.
func seenIn(result *question.Result) string {
	if strings.Contains(result.Evidence, strings.TrimRight(result.Seen, "… ")) {
		return result.Evidence
	}
	return result.Seen + "\n" + result.Evidence
}

// accept takes the page as it now is: the next check has that doubt no more.
func (rs *records) accept(e *entry) {
	r := rs.adopt(e)
	r.Memory.Accepted, r.Memory.Last = r.Doubt, question.Answer{}
	r.DueNow, r.Unread = true, r.Unread && r.News.Kind != notifiers.Unsure
	rs.clearErrors(e.ID)
	rs.event(e.ID, "accepted", "the page is taken as it now is")
	rs.changes.Soon()
}
