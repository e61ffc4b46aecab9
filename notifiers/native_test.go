package notifiers

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"testing"

	"apollobar/internal/mac/notifycenter"
)

func TestNativeOnAMac(t *testing.T) {
	outside := fmt.Errorf("%w; install the app", notifycenter.ErrUnavailable)
	errTimeRunsOut := errors.New("time runs out")
	for name, test := range map[string]struct {
		center, beeep error
		fallsBack     bool
		want          Result
	}{
		"posted":      {want: accepted},
		"denied":      {center: errors.New("off; turn it on"), want: Result{Outcome: Failed, RC: NoRC, Error: "off; turn it on"}},
		"unconfirmed": {center: notifycenter.ErrUnconfirmed, want: Result{Outcome: Unknown, RC: NoRC}},
		"no bridge":   {center: outside, fallsBack: true, want: accepted},
		"beeep fails": {outside, errors.New("exit status 1"), true, Result{Outcome: Failed, RC: NoRC, Error: "exit status 1"}},
		"beeep hangs": {outside, errTimeRunsOut, true, Result{Outcome: Unknown, RC: NoRC, Error: "timed out"}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			fellBack := false
			expect(t, afterCenter(ctx, news(), test.center, func(_ context.Context, title, body string) error {
				fellBack = lines(title, body) == news().text()
				if errors.Is(test.beeep, errTimeRunsOut) {
					cancel()
				}
				return test.beeep
			}), test.want)
			if fellBack != test.fallsBack {
				t.Errorf("fell back: %t", fellBack)
			}
		})
	}
}

func TestPrintableIsAnAppleScriptString(t *testing.T) {
	got := printable("1\u202f299\u00a0€ \"a\\b\"\n\tsoft\u00adhyphen 👨\u200d👧\ue000")
	if want := "1 299 € \"a\\b\"\n\tsofthyphen 👨👧"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if literal := fmt.Sprintf("%q", got); !regexp.MustCompile(`^"([^"\\]|\\["\\nt])*"$`).MatchString(literal) {
		t.Errorf("AppleScript cannot read %s", literal)
	}
}

func TestCenterFinding(t *testing.T) {
	for err, want := range map[error]Finding{
		nil:                         {OK: true},
		errors.New("turned off"):    {},
		notifycenter.ErrUnavailable: {Optional: true},
		notifycenter.ErrQuiet:       {Optional: true},
	} {
		if got := centerFinding(err); got.OK != want.OK || got.Optional != want.Optional || err != nil && got.Text != err.Error() {
			t.Errorf("%v: got %+v", err, got)
		}
	}
}
