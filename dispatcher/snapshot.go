package dispatcher

import (
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// Snapshot is everything that a person can be shown, at one moment. Titles are
// as they were typed, so whatever displays them must keep them text.
type Snapshot struct {
	// Now is in the system's present time zone.
	Now time.Time `json:"now"`
	// Watches has those needing attention first and the retired last, each group in the file's order.
	Watches  []Watch   `json:"watches"`
	Faults   []Fault   `json:"faults"`
	Channels []Channel `json:"channels"`
	// Browser is the one that config.yaml names, if any.
	Browser string `json:"browser"`

	LastCheck *time.Time `json:"last_check"`
	// Gap is a recent time in which checks were missed.
	Gap *Gap `json:"gap"`
	// Pausing is the pause of all.
	Pausing
}

// Pausing says whether scheduled checks are held. PausedUntil is nil if that lasts until they are resumed.
type Pausing struct {
	Paused      bool       `json:"paused"`
	PausedUntil *time.Time `json:"paused_until"`
}

// Red reports whether anything needs the person to act.
func (s Snapshot) Red() bool { return len(s.Faults) > 0 || slices.ContainsFunc(s.Watches, Watch.Red) }

// Halted reports that the state cannot be used, so that nothing is checked and no Watch can be trusted.
func (s Snapshot) Halted() bool {
	return slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.Key == StateFault })
}

// Status is the first of its values that applies to a watch.
type Status string

// The statuses.
const (
	Invalid    Status = "invalid"
	Retired    Status = "retired"
	Delivering Status = "delivering"
	Failing    Status = "failing"
	Waiting    Status = "waiting"
)

// Reason is why a watch was retired.
type Reason string

// The reasons.
const (
	Resolved Reason = "resolved"
	Expired  Reason = "expired"
	Manual   Reason = "manual"
)

// Watch is one entry of watches.yaml and how it stands.
type Watch struct {
	ID                string     `json:"id"`
	Title             string     `json:"title"`
	Line              int        `json:"line"`
	Status            Status     `json:"status"`
	AlertPending      bool       `json:"alert_pending"`
	ConsecutiveErrors int        `json:"consecutive_errors"`
	LastError         string     `json:"last_error"`
	LastChecked       *time.Time `json:"last_checked"`
	NextDue           *time.Time `json:"next_due"`
	RetiredReason     Reason     `json:"retired_reason"`
	RetiredAt         *time.Time `json:"retired_at"`
	// Pausing is by its own pause or by that of all. Its own also keeps its errors from being Red.
	Pausing

	// Conditions are their keys in watches.yaml, Condition is the first of any, and Question is them in plain words.
	Condition  string   `json:"condition"`
	Conditions []string `json:"conditions"`
	Question   string   `json:"question"`
	Link       string   `json:"link"`
	// Page is the address that is read, as it was typed, so it never leaves the process.
	Page string `json:"-"`
	// Address is Link with the whole of its query, which may hold a token, so it never leaves the process.
	Address  string `json:"-"`
	Repeat   bool   `json:"repeat"`
	Checking bool   `json:"checking"`
	// Channels are those that its news goes to.
	Channels []string `json:"channels"`
	// Offline says that LastError may be this machine's fault, and was not counted.
	Offline bool `json:"offline"`
	// Unsure says that the last check found what may be the news, or may be about something else.
	Unsure bool `json:"unsure"`
	// Problem is LastError in parts.
	Problem *problem.Problem `json:"problem"`
	// Overdue says that its check has waited for a turn since OverdueSince. If that lasts, it is Red.
	Overdue      bool       `json:"overdue"`
	OverdueSince *time.Time `json:"overdue_since"`
	// Seen is what the last clean check saw.
	Seen string `json:"seen"`

	News   *News `json:"news"`
	Unread bool  `json:"unread"`
	// UnreadCount is of News and the last of a Detail's EarlierNews.
	UnreadCount int `json:"unread_count"`
	// TypedAgain says that it is retired only because its entry came back within a day of being deleted.
	TypedAgain bool `json:"typed_again"`
	// Pending lists its messages that some channel has yet to take.
	Pending []Pending `json:"pending"`
}

// Red reports whether w turns the icon red.
func (w Watch) Red() bool { return w.AlertPending || w.Status == Invalid }

// CannotCheck reports that w is Red for more than news that is stuck.
func (w Watch) CannotCheck() bool {
	stuck := slices.ContainsFunc(w.Pending, func(p Pending) bool { return p.Stuck && p.Kind != notifiers.Alert })
	return w.Status == Invalid || w.ConsecutiveErrors >= errorsBeforeAlert && !w.Paused || w.AlertPending && !stuck
}

// NeedsAttention is Red, or on the way there. A pause stops that, but settles no doubt.
func (w Watch) NeedsAttention() bool {
	return w.Red() || w.Status == Failing && (!w.Paused || w.Unsure)
}

// PassedOver is when a page last changed outside its content, and how it then differed from the baseline there.
type PassedOver struct {
	At   time.Time `json:"at"`
	Diff string    `json:"diff"`
}

// Detail is a Watch with its definition and its past, each list oldest first.
type Detail struct {
	Watch
	// Ending is why it retired, or why it will once its last message is delivered.
	Ending Reason `json:"ending"`
	// Why explains the last clean check's verdict.
	Why string `json:"why"`
	// Definition has secrets hidden.
	Definition setting.Values `json:"definition"`
	Events     []Event        `json:"events"`
	Markers    []Marker       `json:"markers"`
	// EarlierNews makes, with News, the last 20 pieces.
	EarlierNews []News `json:"earlier_news"`
	// WholeNews has all of each piece whose message was cut, by its key.
	WholeNews map[string]string `json:"whole_news"`
	// Readings and Threshold belong to `below` and `above`.
	Readings  []Reading `json:"readings"`
	Threshold *float64  `json:"threshold"`
	// PassedOver belongs to `changes` on a whole page.
	PassedOver *PassedOver `json:"passed_over,omitempty"`
	// ModelCalls belongs to `ask`.
	ModelCalls *ModelCalls `json:"model_calls,omitempty"`
	// Draft is the entry as typed, secrets included, so it never leaves the process.
	Draft watch.Draft `json:"-"`
}

// News is a message as it was recorded.
type News = outbox.News

// Pending is a message that one channel has yet to take.
type Pending struct {
	Kind     notifiers.Kind `json:"kind"`
	Channel  string         `json:"channel"`
	Since    time.Time      `json:"since"`
	Attempts int            `json:"attempts"`
	Sending  bool           `json:"sending"`
	Stuck    bool           `json:"stuck"`
	// Overlong says that the send under way has outlived its timeout. It is then Stuck too.
	Overlong bool `json:"overlong"`
	// Outcome, RC and Error are those of the last attempt. Without one, Error may say what holds it up.
	Outcome notifiers.Outcome `json:"outcome"`
	RC      int               `json:"rc"`
	Error   string            `json:"error"`
	// NextAttempt is nil when only Run Now will try again.
	NextAttempt *time.Time `json:"next_attempt"`
}

// Marker records that a channel took a piece of news.
type Marker struct {
	Key     string          `json:"key"`
	Kind    notifiers.Kind  `json:"kind"`
	Channel string          `json:"channel"`
	RC      int             `json:"rc"`
	Proof   notifiers.Proof `json:"proof"`
	At      time.Time       `json:"at"`
}

// Event is something that happened to a watch. Routine checks leave none.
type Event struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"`
	Text string    `json:"text"`
}

// Reading is a number that every check saw from At to Until.
type Reading struct {
	At    time.Time `json:"at"`
	Value float64   `json:"value"`
	// Until is stored only if it is not At.
	Until    time.Time `json:"until,omitzero"`
	Currency string    `json:"currency,omitempty"`
}

// Fault is trouble that belongs to no one watch.
type Fault struct {
	// Key is StateFault, WatchesFault, ConfigFault, RestoredFault, "saving" or another word.
	Key  string `json:"key"`
	Text string `json:"text"`
	// Problem is Text in parts.
	Problem *problem.Problem `json:"problem"`
	// Dismissible faults are cleared by DismissFaults; the others by their cure.
	Dismissible bool `json:"dismissible"`
}

// Channel is one that config.yaml defines, or a built-in one.
type Channel struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Default says that watches without `notify` use it.
	Default bool   `json:"default"`
	Error   string `json:"error"`
}

// Gap is a time in which nothing was checked, though something was due.
type Gap struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}
