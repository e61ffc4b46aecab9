package notifycenter

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhyNotificationsAreOff(t *testing.T) {
	for name, test := range map[string]struct {
		unsigned, missed bool
		want             string
	}{
		"the prompt is up":      {want: "choose Allow"},
		"the prompt was missed": {missed: true, want: "turn on Allow Notifications"},
		"a refused signature":   {unsigned: true, want: "without asking you (UNErrorDomain 1"},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, s := newMac(t).process(settings{})
			s.unsigned, s.missed = test.unsigned, test.missed
			c.launched()
			time.Sleep(2 * time.Minute)
			for _, err := range []error{c.trouble(t.Context()), c.post(t.Context(), tickets)} {
				if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "restart") {
					t.Errorf("%s: got %v", name, err)
				}
			}
			s.set(allowed)
			must(t, c.trouble(t.Context()))
			s.set(settings{authorization: denied})
			if err := c.trouble(t.Context()); !errors.Is(err, errDenied) {
				t.Errorf("%s, then turned on and off: got %v", name, err)
			}
		})
	}
}

func TestAQuietStyleIsNoTrouble(t *testing.T) {
	c, _ := newMac(t).process(settings{authorized, disabled, enabled})
	must(t, c.trouble(t.Context()))
}

func TestATemporaryCopyDoesNotSpendTheOnlyPrompt(t *testing.T) {
	c, s := newMac(t).process(settings{})
	c.isTemporary = func(string) bool { return isTemporary("/private/var/folders/x/T/AppTranslocation/1/d/Apollo Bar.app") }
	c.launched()
	if err := c.trouble(t.Context()); !errors.Is(err, errTemporary) || strings.Contains(s.called(), "ask") || s.registered != "" {
		t.Errorf("got %v, after %s, having registered %q", err, s.called(), s.registered)
	}
	if isTemporary("/Applications/Apollo Bar.app") {
		t.Error("Applications counts as temporary")
	}
}

func TestOnlyTheMainProgramPosts(t *testing.T) {
	m := newMac(t)
	cli, link := filepath.Join(filepath.Dir(m.program()), "apollo-watch"), filepath.Join(string(m), "link")
	must(t, errors.Join(os.WriteFile(cli, nil, 0o700), os.Symlink(cli, link)))
	for program, want := range map[string]string{cli: m.program(), link: m.program(), "/opt/apollo-watch": "/opt/apollo-watch"} {
		if got := Poster(program); got != want {
			t.Errorf("%s sends with %s", program, got)
		}
	}
}
