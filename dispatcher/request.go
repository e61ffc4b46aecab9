package dispatcher

import (
	"time"

	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/notifiers"
)

// Action is something that a person can ask for.
type Action string

// The actions, and the fields of Request that each takes.
const (
	// Tick checks and sends what is due, of ID or else of all, and waits for it.
	Tick Action = "tick"
	// TickAll is Tick without intervals and back-off.
	TickAll Action = "tick-all"
	// Run checks ID, or retries its delivery, and waits for it.
	Run Action = "run"
	// Try checks without sending or remembering: the watch ID, a new Draft, or
	// with both, a Draft that is to replace ID.
	Try Action = "try"
	// Add appends Draft to watches.yaml. Memory, from a Try, may give it its baseline.
	Add Action = "add"
	// Update corrects the entry of ID to Draft. Memory may give a new question its baseline.
	Update Action = "update"
	// Remove deletes the entry of ID and forgets it.
	Remove Action = "remove"
	// AddAll appends Drafts in one edit, all or none. Changed lists those added, and Kept those that were there.
	AddAll Action = "add-all"
	// Prune removes, in one edit, the watches that retired OlderThan ago or more. Kept lists those whose news forbids it.
	Prune Action = "prune"
	// Redirect moves the messages that wait for Channel to the channel To.
	Redirect Action = "redirect"
	// RenameChannel is Redirect for a channel that config.yaml now calls To. It also
	// changes the watches that name it, but for the invalid ones, which are Kept.
	RenameChannel Action = "rename-channel"
	// Retire stops ID and drops its pending messages.
	Retire Action = "retire"
	// Revive arms a retired ID again, unless its `until` has passed. Of an unsure one, it accepts the page.
	Revive Action = "revive"
	// Pause holds the scheduled checks of ID, and PauseAll those of every watch, Until a time or else until resumed.
	Pause    Action = "pause"
	PauseAll Action = "pause-all"
	// Resume has ID checked again, even during a pause of all.
	Resume Action = "resume"
	// ResumeAll ends the pause of all, and lists as Kept the watches with one of their own.
	// If there is no pause of all it ends those, and lists them as Changed.
	ResumeAll Action = "resume-all"
	// MarkAllRead is MarkRead of every watch, but for those with undelivered news, which are Kept.
	MarkAllRead Action = "mark-all-read"
	// MarkRead notes that the news of ID, or the news with Key, has been seen.
	MarkRead Action = "mark-read"
	// Dismiss is MarkRead, and also gives up on the pending messages of ID.
	Dismiss Action = "dismiss"
	// DismissFaults clears the Dismissible fault with Key, or without one, all of them.
	DismissFaults Action = "dismiss-faults"
	// Tell records News, which belongs to no watch, for the channels in Channel (with commas
	// between them, or none for the default), and waits for its first attempts.
	Tell Action = "tell"
	// TellAnyway is Tell with no record and one attempt, for when that has failed. Pending lists the channels that missed it.
	TellAnyway Action = "tell-anyway"
	// SendTest sends a test message on Channel.
	SendTest Action = "send-test"
)

// ReadOnly reports whether the action leaves every file as it is, and so needs no lock.
func (a Action) ReadOnly() bool { return a == Try || a == SendTest || a == TellAnyway }

// Request asks for an Action. It can be compared with ==.
type Request struct {
	Action  Action           `json:"action"`
	ID      string           `json:"id,omitempty"`
	Key     string           `json:"key,omitempty"`
	Channel string           `json:"channel,omitempty"`
	Draft   *watch.Draft     `json:"draft,omitempty"`
	Memory  *question.Memory `json:"memory,omitempty"`
	News    *News            `json:"news,omitempty"`
	// Untold is news that the entry of an Update had yet to tell, and that Memory would swallow.
	Untold *question.Result `json:"untold,omitempty"`
	// Until is as a person types it, such as "2h" or a date.
	Until string `json:"until,omitempty"`
	// Guess lets the Try of a Draft choose the part of a page to read.
	Guess bool `json:"guess,omitempty"`
	// Unique has Add and Update save nothing if there is a Twin.
	Unique bool `json:"unique,omitempty"`
	// NotYetAt has Update arm a watch that resolved before then, when a Try found it untrue.
	NotYetAt time.Time `json:"not_yet_at,omitzero"`
	// Patient has an agent keep the message of a Tell although it cannot be saved yet.
	Patient bool `json:"patient,omitempty"`

	// Token makes the request safe to repeat: its effects come once. Resent says
	// that it was sent before, to a dispatcher that may have died in the middle of it.
	Token  string `json:"token,omitempty"`
	Resent bool   `json:"again,omitempty"`

	To        string         `json:"to,omitempty"`
	Drafts    *[]watch.Draft `json:"drafts,omitempty"`
	OlderThan time.Duration  `json:"older_than,omitempty"`
	// DryRun has AddAll and Prune only say what they would do.
	DryRun bool `json:"dry_run,omitempty"`
}

// Reply is what came of a Request.
type Reply struct {
	// Watch is the watch that was acted on, afterwards.
	Watch *Watch `json:"watch,omitempty"`
	// Check is set by Try, and by Run if it checked.
	Check *question.Result `json:"check,omitempty"`
	// Twin is another live watch that asks what the Draft does.
	Twin *Watch `json:"twin,omitempty"`
	// Same says that the Draft of a Try asks what the entry that it would replace does.
	Same bool `json:"same,omitempty"`
	// Send is set by SendTest.
	Send *notifiers.Result `json:"send,omitempty"`
	// Pending is set by Tell and Redirect, if some channel has yet to take a message.
	Pending []Pending `json:"pending,omitempty"`
	// Recorded says that the message of a Tell is in the outbox, or has left it.
	Recorded bool `json:"recorded,omitempty"`
	// Told says that a channel took news of the watch during a Run.
	Told bool `json:"told,omitempty"`
	// Changed and Kept are the ids that a change to many watches did and did not touch.
	Changed []string `json:"changed,omitempty"`
	Kept    []string `json:"kept,omitempty"`
	// Moved counts the messages of a Redirect.
	Moved int `json:"moved,omitempty"`
	// Checked counts the checks of a Tick, and Faults are those that remain after it.
	Checked int     `json:"checked,omitempty"`
	Faults  []Fault `json:"faults,omitempty"`
	// OfAll is the pause of all, after a PauseAll or a Resume.
	OfAll Pausing `json:"of_all,omitzero"`
	// Accepted says that Revive put a doubt to rest.
	Accepted bool `json:"accepted,omitempty"`
	// Unchanged says that there was nothing to do: the watch was already retired, say.
	Unchanged bool `json:"unchanged,omitempty"`
}
