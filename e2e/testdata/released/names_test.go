// This file uses every name that the first release exported, and every field and method
// that those lead to. It is only compiled. Add to it, but change no line.

package main

import (
	"context"
	"embed"
	"io"
	"log/slog"
	"net/http"
	"time"

	"apollobar/app"
	"apollobar/app/dashboard"
	"apollobar/app/launchd"
	"apollobar/app/tray"
	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/notifiers"
)

func is[T any](T)              {}
func same[T any](T, T)         {}
func compares[T comparable](T) {}

// A constant whose value has changed gives its map the key false twice.
var (
	_ = map[bool]int{false: 0, dispatcher.Add == "add": 1}
	_ = map[bool]int{false: 0, dispatcher.ConfigFault == "config": 1}
	_ = map[bool]int{false: 0, dispatcher.Delivering == "delivering": 1}
	_ = map[bool]int{false: 0, dispatcher.Dismiss == "dismiss": 1}
	_ = map[bool]int{false: 0, dispatcher.DismissFaults == "dismiss-faults": 1}
	_ = map[bool]int{false: 0, dispatcher.Expired == "expired": 1}
	_ = map[bool]int{false: 0, dispatcher.Failing == "failing": 1}
	_ = map[bool]int{false: 0, dispatcher.Invalid == "invalid": 1}
	_ = map[bool]int{false: 0, dispatcher.Manual == "manual": 1}
	_ = map[bool]int{false: 0, dispatcher.MarkRead == "mark-read": 1}
	_ = map[bool]int{false: 0, dispatcher.Remove == "remove": 1}
	_ = map[bool]int{false: 0, dispatcher.Resolved == "resolved": 1}
	_ = map[bool]int{false: 0, dispatcher.RestoredFault == "restored": 1}
	_ = map[bool]int{false: 0, dispatcher.Retire == "retire": 1}
	_ = map[bool]int{false: 0, dispatcher.Retired == "retired": 1}
	_ = map[bool]int{false: 0, dispatcher.Revive == "revive": 1}
	_ = map[bool]int{false: 0, dispatcher.Run == "run": 1}
	_ = map[bool]int{false: 0, dispatcher.SendTest == "send-test": 1}
	_ = map[bool]int{false: 0, dispatcher.StateFault == "state": 1}
	_ = map[bool]int{false: 0, dispatcher.Tick == "tick": 1}
	_ = map[bool]int{false: 0, dispatcher.TickAll == "tick-all": 1}
	_ = map[bool]int{false: 0, dispatcher.Try == "try": 1}
	_ = map[bool]int{false: 0, dispatcher.Update == "update": 1}
	_ = map[bool]int{false: 0, dispatcher.Waiting == "waiting": 1}
	_ = map[bool]int{false: 0, dispatcher.WatchesFault == "watches": 1}
	_ = map[bool]int{false: 0, notifiers.Accepted == "accepted": 1}
	_ = map[bool]int{false: 0, notifiers.Alert == "alert": 1}
	_ = map[bool]int{false: 0, notifiers.Expired == "expired": 1}
	_ = map[bool]int{false: 0, notifiers.Failed == "failed": 1}
	_ = map[bool]int{false: 0, notifiers.NoRC == -1: 1}
	_ = map[bool]int{false: 0, notifiers.RepeatLabel == " (possible repeat)": 1}
	_ = map[bool]int{false: 0, notifiers.Resolved == "resolved": 1}
	_ = map[bool]int{false: 0, notifiers.Sent == "sent": 1}
	_ = map[bool]int{false: 0, notifiers.Test == "test": 1}
	_ = map[bool]int{false: 0, notifiers.Unknown == "unknown": 1}
	_ = map[bool]int{false: 0, notifiers.Verified == "verified": 1}
	_ = map[bool]int{false: 0, launchd.BundleID == "com.apollo.bar": 1}
	_ = map[bool]int{false: 0, launchd.Label == "com.apollo.watches": 1}
	_ = map[bool]int{false: 0, assets.Alert == 2: 1}
	_ = map[bool]int{false: 0, assets.Plain == 0: 1}
	_ = map[bool]int{false: 0, assets.Unread == 1: 1}
)

func _() {
	// dispatcher
	var anAction dispatcher.Action
	_ = string(anAction)
	is[func() bool](anAction.ReadOnly)
	is[dispatcher.Action](dispatcher.Add)
	var aChannel dispatcher.Channel
	compares(aChannel)
	is[string](aChannel.Name)
	is[string](aChannel.Type)
	is[bool](aChannel.Default)
	is[string](aChannel.Error)
	is[dispatcher.Status](dispatcher.Delivering)
	var aDetail dispatcher.Detail
	is[dispatcher.Watch](aDetail.Watch)
	is[string](aDetail.Why)
	aField := aDetail.Definition[0]
	compares(aField)
	is[string](aField.Key)
	is[string](aField.Value)
	is[[]dispatcher.Event](aDetail.Events)
	is[[]dispatcher.Marker](aDetail.Markers)
	is[[]dispatcher.Reading](aDetail.Readings)
	is[*float64](aDetail.Threshold)
	aDraft := aDetail.Draft
	is[string](aDraft.ID)
	is[string](aDraft.Title)
	is[string](aDraft.Link)
	is[string](aDraft.Run)
	is[string](aDraft.Dir)
	is[string](aDraft.URL)
	is[[]string](aDraft.Headers)
	is[string](aDraft.Render)
	is[string](aDraft.Select)
	is[string](aDraft.JQ)
	is[string](aDraft.Ignore)
	is[string](aDraft.Contains)
	is[string](aDraft.Lacks)
	is[string](aDraft.Matches)
	is[string](aDraft.Below)
	is[string](aDraft.Above)
	is[string](aDraft.Decimal)
	is[string](aDraft.InStock)
	is[string](aDraft.Changes)
	is[string](aDraft.NewItem)
	is[string](aDraft.Exists)
	is[string](aDraft.Every)
	is[string](aDraft.Cron)
	is[string](aDraft.After)
	is[string](aDraft.Until)
	is[string](aDraft.Repeat)
	is[string](aDraft.Timeout)
	is[[]string](aDraft.Notify)
	result := aDraft.Fields()
	same(aField, result[0])
	result2, result3 := aDraft.Watch(*new(*time.Location))
	aWatch := result2
	is[string](aWatch.ID)
	is[string](aWatch.Title)
	is[string](aWatch.Link)
	aQuestion := aWatch.Question
	is[string](aQuestion.Run)
	is[string](aQuestion.Dir)
	is[string](aQuestion.URL)
	is[http.Header](aQuestion.Headers)
	is[bool](aQuestion.Render)
	is[string](aQuestion.Select)
	is[string](aQuestion.JQ)
	is[string](aQuestion.Ignore)
	aCondition := aQuestion.Condition
	compares(aCondition)
	aKind := aCondition.Kind
	_ = string(aKind)
	is[func() bool](aKind.HasBaseline)
	is[string](aCondition.Text)
	is[float64](aCondition.Number)
	is[string](aCondition.Decimal)
	is[func() string](aQuestion.Describe)
	is[func() string](aQuestion.Fingerprint)
	is[string](aWatch.Run)
	is[string](aWatch.Dir)
	is[string](aWatch.URL)
	is[http.Header](aWatch.Headers)
	is[bool](aWatch.Render)
	is[string](aWatch.Select)
	is[string](aWatch.JQ)
	is[string](aWatch.Ignore)
	same(aCondition, aWatch.Condition)
	aSchedule := aWatch.Schedule
	compares(aSchedule)
	is[time.Duration](aSchedule.Every)
	is[func(time.Time) time.Time](aSchedule.Cron.Next)
	is[time.Time](aSchedule.After)
	is[time.Time](aSchedule.Until)
	is[func(time.Time) time.Time](aSchedule.Next)
	is[time.Duration](aWatch.Every)
	is[func(time.Time) time.Time](aWatch.Cron.Next)
	is[time.Time](aWatch.After)
	is[time.Time](aWatch.Until)
	is[bool](aWatch.Repeat)
	is[time.Duration](aWatch.Timeout)
	is[[]string](aWatch.Notify)
	is[func() string](aWatch.Describe)
	is[func() string](aWatch.Fingerprint)
	is[func(time.Time) time.Time](aWatch.Next)
	is[error](result3)
	is[func() string](aDraft.YAML)
	is[func() bool](aDetail.NeedsAttention)
	is[func() bool](aDetail.Red)
	is[dispatcher.Action](dispatcher.Dismiss)
	is[dispatcher.Action](dispatcher.DismissFaults)
	var aDispatcher dispatcher.Dispatcher
	is[func() <-chan struct{}](aDispatcher.Changed)
	is[func() error](aDispatcher.Close)
	is[func(string) (dispatcher.Detail, error)](aDispatcher.Detail)
	is[func(context.Context, dispatcher.Request) (dispatcher.Reply, error)](aDispatcher.Do)
	is[func()](aDispatcher.Refresh)
	is[func(string, error)](aDispatcher.ReportFault)
	is[func() dispatcher.Snapshot](aDispatcher.Snapshot)
	is[error](dispatcher.ErrBusy)
	var anEvent dispatcher.Event
	compares(anEvent)
	is[time.Time](anEvent.At)
	is[string](anEvent.Kind)
	is[string](anEvent.Text)
	is[dispatcher.Reason](dispatcher.Expired)
	is[dispatcher.Status](dispatcher.Failing)
	var aFault dispatcher.Fault
	compares(aFault)
	is[string](aFault.Key)
	is[string](aFault.Text)
	is[bool](aFault.Dismissible)
	var aGap dispatcher.Gap
	compares(aGap)
	is[time.Time](aGap.From)
	is[time.Time](aGap.To)
	is[dispatcher.Status](dispatcher.Invalid)
	is[dispatcher.Reason](dispatcher.Manual)
	is[dispatcher.Action](dispatcher.MarkRead)
	var aMarker dispatcher.Marker
	compares(aMarker)
	is[string](aMarker.Key)
	is[notifiers.Kind](aMarker.Kind)
	is[string](aMarker.Channel)
	is[int](aMarker.RC)
	is[notifiers.Proof](aMarker.Proof)
	is[time.Time](aMarker.At)
	var aNews dispatcher.News
	compares(aNews)
	is[string](aNews.Key)
	is[notifiers.Kind](aNews.Kind)
	is[string](aNews.Title)
	is[string](aNews.Body)
	is[string](aNews.Link)
	is[time.Time](aNews.ObservedAt)
	result4, result5 := dispatcher.Open("", *new(dispatcher.Options))
	is[*dispatcher.Dispatcher](result4)
	is[error](result5)
	result6 := dispatcher.OpenReadOnly("")
	is[*dispatcher.Dispatcher](result6)
	var anOptions dispatcher.Options
	compares(anOptions)
	is[bool](anOptions.Agent)
	is[*slog.Logger](anOptions.Log)
	var aPending dispatcher.Pending
	compares(aPending)
	is[notifiers.Kind](aPending.Kind)
	is[string](aPending.Channel)
	is[time.Time](aPending.Since)
	is[int](aPending.Attempts)
	is[bool](aPending.Sending)
	is[bool](aPending.Stuck)
	is[notifiers.Outcome](aPending.Outcome)
	is[int](aPending.RC)
	is[string](aPending.Error)
	is[*time.Time](aPending.NextAttempt)
	var aReading dispatcher.Reading
	compares(aReading)
	is[time.Time](aReading.At)
	is[float64](aReading.Value)
	var aReason dispatcher.Reason
	_ = string(aReason)
	is[dispatcher.Action](dispatcher.Remove)
	var aReply dispatcher.Reply
	is[*dispatcher.Watch](aReply.Watch)
	aResult := *aReply.Check
	compares(aResult)
	aFailure := *aResult.Failure
	compares(aFailure)
	is[string](aFailure.Cause)
	is[string](aFailure.Text)
	is[string](aFailure.Unreachable)
	is[time.Duration](aFailure.RetryAfter)
	is[bool](aResult.Met)
	is[string](aResult.Seen)
	is[string](aResult.Why)
	is[string](aResult.Evidence)
	is[string](aResult.Link)
	is[*float64](aResult.Value)
	aMemory := aResult.Memory
	compares(aMemory)
	aBaseline := aMemory.Baseline
	compares(aBaseline)
	is[string](aBaseline.Digest)
	is[string](aBaseline.Text)
	is[string](aBaseline.Packed)
	is[string](aBaseline.Sketch)
	is[bool](aBaseline.Listed)
	is[string](aBaseline.Items)
	is[int64](aBaseline.Horizon)
	is[bool](aMemory.Rendered)
	anAnswer := aMemory.Last
	compares(anAnswer)
	is[string](anAnswer.Question)
	is[string](anAnswer.Page)
	aValidators := anAnswer.Validators
	compares(aValidators)
	is[string](aValidators.ETag)
	is[string](aValidators.LastModified)
	is[uint32](aValidators.Address)
	is[string](anAnswer.ETag)
	is[string](anAnswer.LastModified)
	is[uint32](anAnswer.Address)
	is[int64](anAnswer.Judged)
	is[string](anAnswer.Seen)
	is[string](anAnswer.Why)
	is[*float64](anAnswer.Value)
	is[bool](aResult.NewBaseline)
	is[string](aResult.Answered)
	is[*notifiers.Result](aReply.Send)
	is[int](aReply.Checked)
	is[[]dispatcher.Fault](aReply.Faults)
	is[bool](aReply.Unchanged)
	var aRequest dispatcher.Request
	compares(aRequest)
	is[dispatcher.Action](aRequest.Action)
	is[string](aRequest.ID)
	is[string](aRequest.Key)
	is[string](aRequest.Channel)
	same(aDraft, *aRequest.Draft)
	same(aMemory, *aRequest.Memory)
	is[dispatcher.Reason](dispatcher.Resolved)
	is[dispatcher.Action](dispatcher.Retire)
	is[dispatcher.Status](dispatcher.Retired)
	is[dispatcher.Action](dispatcher.Revive)
	is[dispatcher.Action](dispatcher.Run)
	is[dispatcher.Action](dispatcher.SendTest)
	var aSnapshot dispatcher.Snapshot
	is[time.Time](aSnapshot.Now)
	is[[]dispatcher.Watch](aSnapshot.Watches)
	is[[]dispatcher.Fault](aSnapshot.Faults)
	is[[]dispatcher.Channel](aSnapshot.Channels)
	is[string](aSnapshot.Browser)
	is[*time.Time](aSnapshot.LastCheck)
	is[*dispatcher.Gap](aSnapshot.Gap)
	is[func() bool](aSnapshot.Halted)
	is[func() bool](aSnapshot.Red)
	var aStatus dispatcher.Status
	_ = string(aStatus)
	is[dispatcher.Action](dispatcher.Tick)
	is[dispatcher.Action](dispatcher.TickAll)
	is[dispatcher.Action](dispatcher.Try)
	is[dispatcher.Action](dispatcher.Update)
	is[dispatcher.Status](dispatcher.Waiting)
	var aStanding dispatcher.Watch
	is[string](aStanding.ID)
	is[string](aStanding.Title)
	is[int](aStanding.Line)
	is[dispatcher.Status](aStanding.Status)
	is[bool](aStanding.AlertPending)
	is[int](aStanding.ConsecutiveErrors)
	is[string](aStanding.LastError)
	is[*time.Time](aStanding.LastChecked)
	is[*time.Time](aStanding.NextDue)
	is[dispatcher.Reason](aStanding.RetiredReason)
	is[*time.Time](aStanding.RetiredAt)
	same(aKind, aStanding.Condition)
	is[string](aStanding.Question)
	is[string](aStanding.Link)
	is[bool](aStanding.Repeat)
	is[bool](aStanding.Checking)
	is[bool](aStanding.Offline)
	is[string](aStanding.Seen)
	is[*dispatcher.News](aStanding.News)
	is[bool](aStanding.Unread)
	is[[]dispatcher.Pending](aStanding.Pending)
	is[func() bool](aStanding.NeedsAttention)
	is[func() bool](aStanding.Red)

	// notifiers
	is[notifiers.Proof](notifiers.Accepted)
	is[notifiers.Kind](notifiers.Alert)
	is[func(context.Context, notifiers.Notifier) []notifiers.Finding](notifiers.Examine)
	is[notifiers.Kind](notifiers.Expired)
	is[notifiers.Outcome](notifiers.Failed)
	var aFinding notifiers.Finding
	compares(aFinding)
	is[string](aFinding.Subject)
	is[bool](aFinding.OK)
	is[bool](aFinding.Optional)
	is[string](aFinding.Text)
	var aMessageKind notifiers.Kind
	_ = string(aMessageKind)
	var aMessage notifiers.Message
	compares(aMessage)
	is[string](aMessage.Key)
	is[notifiers.Kind](aMessage.Kind)
	is[string](aMessage.ID)
	is[string](aMessage.Title)
	is[string](aMessage.Body)
	is[string](aMessage.Link)
	is[time.Time](aMessage.ObservedAt)
	is[bool](aMessage.PossibleRepeat)
	is[func(string) (notifiers.Notifier, bool)](notifiers.New)
	var aNotifier interface {
		Send(context.Context, notifiers.Message) notifiers.Result
		Validate() error
	}
	aNotifier = notifiers.Notifier(aNotifier)
	_ = aNotifier
	var anOutcome notifiers.Outcome
	_ = string(anOutcome)
	var aProof notifiers.Proof
	_ = string(aProof)
	is[notifiers.Kind](notifiers.Resolved)
	var aSendResult notifiers.Result
	compares(aSendResult)
	is[notifiers.Outcome](aSendResult.Outcome)
	is[int](aSendResult.RC)
	is[notifiers.Proof](aSendResult.Proof)
	is[string](aSendResult.Error)
	is[time.Duration](aSendResult.RetryAfter)
	is[notifiers.Outcome](notifiers.Sent)
	is[notifiers.Kind](notifiers.Test)
	is[func() []string](notifiers.Types)
	is[notifiers.Outcome](notifiers.Unknown)
	is[notifiers.Proof](notifiers.Verified)
	is[func(notifiers.Notifier) string](notifiers.WhatToExpect)

	// app
	var anAgent app.Agent
	is[func(app.Click)](anAgent.Click)
	is[func() <-chan struct{}](anAgent.Done)
	is[func()](anAgent.JoinNotificationCenter)
	is[func(func(app.Menu))](anAgent.Menus)
	is[func() error](anAgent.Stop)
	var aClick app.Click
	compares(aClick)
	is[error](app.ErrRunning)
	var anItem app.Item
	is[string](anItem.Key)
	is[string](anItem.Label)
	is[app.Click](anItem.Click)
	is[[]app.Item](anItem.Children)
	is[bool](anItem.Separator)
	is[bool](anItem.Checkable)
	is[bool](anItem.Checked)
	is[func() bool](anItem.Enabled)
	var aMenu app.Menu
	is[assets.Icon](aMenu.Icon)
	is[string](aMenu.Tooltip)
	is[[]app.Item](aMenu.Items)
	result7, result8 := app.Start(*new(context.Context), "", *new(io.Writer))
	is[*app.Agent](result7)
	is[error](result8)
	is[func() (context.Context, context.CancelFunc)](app.UntilSignal)

	// app/dashboard
	is[func(*dispatcher.Dispatcher) *dashboard.Server](dashboard.New)
	var aServer dashboard.Server
	is[func() (string, error)](aServer.AddAddress)
	is[func() (string, error)](aServer.Address)
	is[func() error](aServer.Close)

	// app/launchd
	is[func() bool](launchd.InsideJob)
	is[func(context.Context) (*launchd.Installed, error)](launchd.Inspect)
	result9, result10 := launchd.Install(*new(context.Context), "", *new(bool))
	is[string](result9)
	is[error](result10)
	var anInstalled launchd.Installed
	compares(anInstalled)
	is[string](anInstalled.Program)
	is[bool](anInstalled.Headless)
	aDir := anInstalled.Dir
	_ = string(aDir)
	is[func() string](aDir.Config)
	is[func() error](aDir.Create)
	is[func(string) string](aDir.File)
	is[func() string](aDir.Log)
	is[func() string](aDir.Mirror)
	is[func() string](aDir.Receipts)
	is[func() string](aDir.State)
	is[func() string](aDir.Watches)
	is[string](anInstalled.Log)
	is[bool](anInstalled.Loaded)
	result11 := launchd.SetStartAtLogin("", *new(bool))
	is[error](result11)
	is[func() bool](launchd.StartsAtLogin)
	result12, result13 := launchd.StopAgent(*new(context.Context), "")
	is[bool](result12)
	is[error](result13)
	is[func() bool](launchd.Supported)
	is[func(context.Context) (bool, error)](launchd.Uninstall)

	// app/tray
	is[func() error](tray.Check)
	is[error](tray.ErrNoDesktop)
	is[func(*app.Agent, func())](tray.Run)

	// assets
	is[assets.Icon](assets.Alert)
	is[embed.FS](assets.Dashboard)
	var anIcon assets.Icon
	_ = int(anIcon)
	is[func() []byte](anIcon.PNG)
	is[func() []byte](anIcon.Template)
	is[assets.Icon](assets.Plain)
	is[assets.Icon](assets.Unread)
}
