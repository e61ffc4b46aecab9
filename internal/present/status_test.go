package present

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

func TestEachStandingHasItsWordsAndActions(t *testing.T) {
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	type w = dispatcher.Watch
	pending := func(p dispatcher.Pending) []dispatcher.Pending { p.Channel = "phone"; return []dispatcher.Pending{p} }
	for _, c := range []struct {
		watch                          w
		state, status, actions, delays string
	}{
		{w{Status: dispatcher.Waiting}, "waiting", "waiting", "run retire", ""},
		{w{Status: dispatcher.Waiting, Unread: true}, "news", "waiting", "run retire dismiss", ""},
		{w{Status: dispatcher.Waiting, Offline: true}, "offline", "waiting (offline)", "run retire", ""},
		{w{Status: dispatcher.Waiting, Overdue: true, OverdueSince: &now}, "overdue", "waiting (overdue)", "run retire", "has waited since 12:00"},
		{w{Status: dispatcher.Invalid}, "invalid", "invalid", "", ""},
		{w{Status: dispatcher.Failing, AlertPending: true, Pending: pending(dispatcher.Pending{Kind: notifiers.Alert})}, "failing", "failing (alert)", "run retire", "The alert is waiting"},
		{w{Status: dispatcher.Delivering}, "delivering", "delivering", "run retire dismiss", "until config.yaml is mended"},
		{w{Status: dispatcher.Delivering, AlertPending: true, Pending: pending(dispatcher.Pending{Sending: true, Overlong: true})}, "delivering", "delivering (alert)", "run retire dismiss", "on phone, past its timeout"},
		{w{Status: dispatcher.Retired, AlertPending: true, Pending: pending(dispatcher.Pending{Attempts: 2})}, "undelivered", "retired (alert)", "run revive dismiss", "between Run Now and Dismiss"},
		{w{Status: dispatcher.Retired, RetiredReason: dispatcher.Manual}, "retired", "retired (manual)", "revive", ""},
		{w{Status: dispatcher.Retired, RetiredReason: dispatcher.Expired, Unread: true}, "expired", "retired (expired)", "revive dismiss", ""},
	} {
		var offered []string
		for _, action := range []dispatcher.Action{dispatcher.Run, dispatcher.Retire, dispatcher.Revive, dispatcher.Dismiss} {
			if Offers(c.watch, action) {
				offered = append(offered, string(action))
			}
		}
		if got, want := [3]string{State(c.watch), Status(c.watch), strings.Join(offered, " ")}, [3]string{c.state, c.status, c.actions}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := strings.Join(Buttons.Delays(c.watch, now), " "); !strings.Contains(got, c.delays) || got != "" && c.delays == "" {
			t.Errorf("%s: the delays are %q, want %q", c.status, got, c.delays)
		}
	}
}

func TestACureIsInEachFrontEndsTerms(t *testing.T) {
	p := problem.Of("select", "nothing; matched").WithCure("correct {select}, or try {render: true} or {new_item: v2} with {headers}")
	for _, c := range []struct {
		got  *Trouble
		want Trouble
	}{
		{Commands.Refusal(p), Trouble{"nothing", "correct select, or try render: true or new_item: v2 with headers", "select"}},
		{Flags.Refusal(p), Trouble{"nothing", "correct --select, or try --render or --new-item v2 with --header", "select"}},
		{Flags.Refusal(fmt.Errorf("first: %w", p)), Trouble{"first: " + p.Error(), "", "select"}},
		{Flags.Refusal(errors.New("a; b")), Trouble{Cause: "a; b"}},
	} {
		if *c.got != c.want {
			t.Errorf("got %#v, want %#v", *c.got, c.want)
		}
	}
}
