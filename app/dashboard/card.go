package dashboard

import (
	"net/http"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/question"
	"apollobar/notifiers"
)

const maxTitle = 200

// group is a section of Active Watches, and the look of the watches in it.
type group string

const (
	needsAttention group = "attention"
	hasNews        group = "news"
	isWaiting      group = "waiting"
	isPaused       group = "paused"
	isRetired      group = "retired"
)

func groupOf(w *dispatcher.Watch) group {
	switch {
	case w.NeedsAttention():
		return needsAttention
	case w.Unread || w.Status == dispatcher.Delivering:
		return hasNews
	case w.Status == dispatcher.Retired:
		return isRetired
	case w.Paused:
		return isPaused
	}
	return isWaiting
}

func signOf(w *dispatcher.Watch) string {
	g := groupOf(w)
	if g == hasNews && w.News != nil && w.News.Kind == notifiers.Expired || g == isRetired && w.RetiredReason == dispatcher.Expired {
		return "expired"
	}
	return string(g)
}

// card is how one watch stands, in the list and atop its own page.
type card struct {
	ID, Path, Title, Question string
	Group                     group
	// Sign is the icon and the tint: that of the Group, unless its time ran out.
	Sign, State      string
	Repeat, Checking bool

	Trouble trouble
	Errors  int
	Seen    string
	News    *news
	// Unread counts News and the unread pieces before it.
	Unread int
	Delays []string

	Checked, Next, Retired moment
	Paused                 string
	Link                   link
	Buttons                []button
	// Edit offers the form; Locked says why there is none.
	Edit   bool
	Locked string
}

type news struct {
	Lines    []line
	Diff     bool
	Observed moment
	Unread   bool
	// Places is where to ask what of a diff could be ignored, and Ignore where to have that done.
	Places, Ignore string
}

type link struct {
	Href, Host string
	// MarkRead is where to post when the link is opened.
	MarkRead string
}

// button posts to Href. Its ID differs by watch and action, so that an update never changes what it does.
type button struct {
	ID, Label, Href string
	Busy            bool
	// Confirm names the watch in a question that is asked first, by the Dialog with that id.
	Confirm, Dialog string
	// Pauses names what is to be paused, once the person has said for how long.
	Pauses string
}

func (s *site) cardOf(w *dispatcher.Watch, now time.Time) card {
	c := card{
		ID: w.ID, Path: watchPath(w.ID), Title: plain.Line(w.Title, maxTitle), Question: shown(w.Question),
		Group: groupOf(w), State: present.Capital(present.State(*w)), Repeat: w.Repeat, Checking: w.Checking, Paused: present.Paused(*w, now),
		Sign: signOf(w), Trouble: troubleOf(terms, w.LastError, w.Problem), Errors: w.ConsecutiveErrors, Unread: w.UnreadCount, Link: s.linkOf(w), Buttons: s.buttonsOf(w),
	}
	if w.News != nil && (w.Unread || w.Status == dispatcher.Delivering) {
		c.News = newsOf(w, *w.News, now)
	}
	// News says what was seen, until there is another check.
	isNewer := c.News == nil || w.LastChecked != nil && w.LastChecked.After(w.News.ObservedAt)
	if isNewer && w.LastError == "" && w.Status != dispatcher.Retired {
		c.Seen = shown(w.Seen)
	}
	for _, delay := range terms.Delays(*w, now) {
		c.Delays = append(c.Delays, shown(delay))
	}
	if w.Status == dispatcher.Retired && w.RetiredAt != nil {
		c.Retired = momentOf(*w.RetiredAt, now, present.Ago)
	} else if w.Status != dispatcher.Invalid {
		if w.LastChecked != nil {
			c.Checked = momentOf(*w.LastChecked, now, present.Ago)
		}
		if w.NextDue != nil {
			c.Next = momentOf(*w.NextDue, now, present.In)
		}
	}
	return c
}

func (c *card) offerEdit(w *dispatcher.Detail) {
	c.Locked = whyLocked(w)
	c.Edit = c.Locked == ""
	c.Trouble = troubleOf(termsFor(w), w.LastError, w.Problem)
}

func newsOf(w *dispatcher.Watch, told dispatcher.News, now time.Time) *news {
	n := evidence(present.NewsBeside(*w, told), told.Kind == notifiers.Resolved && question.AnyIs(w.Conditions, question.Diff))
	n.Observed = momentOf(told.ObservedAt, now, present.Ago)
	return n
}

func evidence(body string, diff bool) *news {
	return &news{Lines: linesOf(shown(body), diff), Diff: diff}
}

func (s *site) linkOf(w *dispatcher.Watch) link {
	address := present.Link(*w)
	l := link{Href: address, Host: hostOf(address)}
	if shownAddress(address) != address {
		l.Href = s.href(watchPath(w.ID) + "/link")
	}
	if w.Unread {
		l.MarkRead = s.href(watchPath(w.ID) + "/" + string(dispatcher.MarkRead))
	}
	return l
}

// followLink opens a link that holds a credential, and so is not written in the page.
func (s *site) followLink(w http.ResponseWriter, r *http.Request) {
	detail, _ := s.dispatcher.Detail(r.PathValue("id")) // a watch that has gone has no link
	address := present.Link(detail.Watch)
	if address == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}

func (s *site) buttonsOf(w *dispatcher.Watch) []button {
	var buttons []button
	for _, action := range []dispatcher.Action{dispatcher.Dismiss, dispatcher.Run, dispatcher.Revive, dispatcher.Pause, dispatcher.Resume, dispatcher.Retire} {
		if !present.Offers(*w, action) {
			continue
		}
		b := s.button(w, action)
		if action == dispatcher.Retire && present.IsUndelivered(*w) {
			b = b.asking("confirm-retire", w)
			b.Href += "&" + dropsNews
		}
		if action == dispatcher.Pause {
			b = b.askingHowLong(w.Title)
		}
		buttons = append(buttons, b)
	}
	return buttons
}

func (s *site) button(w *dispatcher.Watch, action dispatcher.Action) button {
	return button{
		ID: string(action) + "-" + w.ID, Label: present.LabelOn(*w, action), Href: s.href(watchPath(w.ID) + "/" + string(action)),
		Busy: action == dispatcher.Run && w.Checking,
	}
}

func (s *site) removeButton(w *dispatcher.Watch) button {
	return s.button(w, dispatcher.Remove).asking("confirm", w)
}

func (b button) asking(dialog string, w *dispatcher.Watch) button {
	b.Label, b.Confirm, b.Dialog = b.Label+"…", plain.Line(w.Title, 80), dialog
	return b
}
