package notifiers

import (
	"context"
	_ "embed" // for the script
	"strings"
	"unicode"

	"apollobar/internal/mac/applescript"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// imessageLimit is our own: about what a person will read on a phone.
const imessageLimit = 2000

const answerThePrompt = "if macOS is asking whether Apollo Bar may control Messages, choose Allow"

// imessageScript takes the recipient and the text as arguments, so neither is ever source.
//
//go:embed imessage.applescript
var imessageScript string

// imessage sends through the Messages app.
type imessage struct {
	To string `yaml:"to" label:"Phone number or Apple ID" example:"+15555550123" help:"A number starts with + and its country code." is:"required"`
}

func (*imessage) about() About {
	return About{
		Title: "iMessage", Name: "phone", Summary: "A message on your iPhone, sent by Messages on this Mac.", Unusable: !examineProgram("osascript").OK,
		lookFor: "The first time, macOS asks whether Apollo Bar may control Messages: choose Allow. " +
			"Then look at the phone. An iMessage to your own Apple ID may arrive silently; if it does, send to a second Apple ID or use ntfy.",
	}
}

func (i *imessage) Validate() error {
	to := i.address()
	switch {
	case to == "":
		return problem.Of("to", `to is missing; give a phone number or an Apple ID, such as +15555550123`)
	case isDigits(to):
		return problem.Of("to", `to has no country code, and Messages would take it and then fail; write it as "+15555550123"`)
	case strings.Contains(to, ","):
		return problem.Of("to", "to names more than one recipient; make one channel for each")
	}
	return nil
}

// address is To as Messages stores it: a phone number without its punctuation,
// or the invisible marks that come along when it is copied from Contacts.
func (i *imessage) address() string {
	number := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf) || strings.ContainsRune("().", r) {
			return -1
		}
		return r
	}, i.To)
	if isDigits(strings.TrimPrefix(number, "+")) {
		return number
	}
	return strings.TrimSpace(i.To)
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func (i *imessage) Send(ctx context.Context, m Message) Result {
	to := i.address()
	text := strings.TrimSpace(m.fit(func(m Message) bool { return characters(m.text()) <= imessageLimit }).text())
	history, historyErr := openChatHistory(ctx)

	result := runProgram(ctx, "osascript", applescript.Command(ctx, imessageScript, to, text), explainOsascript)
	if result.Outcome == Unknown && ctx.Err() != nil {
		return unknown(result.RC, "osascript timed out waiting for Messages; %s", answerThePrompt)
	}
	if result.Outcome != Sent || historyErr != nil {
		return result
	}

	switch status := history.follow(ctx, to, text); {
	case status.sent:
		return sent(result.RC, Verified)
	case status.errorCode != 0:
		return failed(result.RC, "Messages took the message but could not send it (error %d); "+
			"check that this Mac is online and that the channel's to can receive iMessages", status.errorCode)
	}
	return result
}

func explainOsascript(rc int, stderr string) Result {
	switch number := applescript.ErrorNumber(stderr); number {
	case applescript.NotPermitted, applescript.NoPrivilege:
		return failed(rc, "macOS does not let Apollo Bar control Messages (%d); "+
			"turn on System Settings > Privacy & Security > Automation > Apollo Bar > Messages", number)
	case applescript.TimedOut:
		return unknown(rc, "Messages did not answer in time (%d); %s", number, answerThePrompt)
	case applescript.ConnectionInvalid:
		return unknown(rc, "Messages quit during the send (%d); open Messages and check whether it went", number)
	case applescript.NoSuchObject, applescript.InvalidIndex:
		return failed(rc, "Messages has no iMessage account or does not know the recipient (%d); "+
			"sign in under Messages > Settings > iMessage, and write to the recipient once by hand", number)
	case applescript.NotRunning, applescript.HandlerFailed:
		return failed(rc, "Messages was not ready (%d); open Messages and check that it is signed in", number)
	}
	return failed(rc, "osascript exited with %d%s; check that Messages can write to the recipient by hand", rc, plain.Aside(plain.LastLine(stderr)))
}

func (*imessage) examine(ctx context.Context) []Finding {
	return []Finding{examineProgram("osascript"), examineChatHistory(ctx)}
}
