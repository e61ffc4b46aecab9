package notifiers

import (
	"context"
	"net/http"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"apollobar/internal/files/setting"
)

// A behaviour is what the far end of a channel does with a message.
type behaviour int

const (
	works   behaviour = iota
	absent            // there is no such program or server
	refuses           // says no, and delivers nothing
	hangs             // delivers, and never answers
	dies              // delivers, and is gone before it answers
)

// private is in every address, topic and token that the tests use.
const private = "s3cr3t-Xy_9"

// A rig is a channel joined to a far end that enforces the real one's rules.
type rig struct {
	Notifier
	// delivered returns each message so far, as its reader would see it.
	delivered func() []string
	// refusalRC is the return code of a far end that refuses.
	refusalRC int
}

// rigs is keyed by type, or type/variant.
var rigs = map[string]func(*testing.T, behaviour) rig{
	"command":         commandRig,
	"email":           emailRig,
	"pushover":        pushoverRig,
	"telegram":        telegramRig,
	"imessage":        imessageRig,
	"ntfy":            ntfyRig,
	"things":          thingsRig,
	"webhook":         webhookRig(formatJSON),
	"webhook/discord": webhookRig(formatDiscord),
	"webhook/slack":   webhookRig(formatSlack),
}

// ending is the end of a stand-in program that has checked its arguments.
func ending(b behaviour, deliver, refuse string) string {
	return map[behaviour]string{
		works:   deliver,
		refuses: refuse,
		hangs:   deliver + "; /bin/sleep 60",
		dies:    deliver + "; kill -9 $$",
	}[b]
}

func forEachChannel(t *testing.T, b behaviour, test func(*testing.T, rig)) {
	for name, newRig := range rigs {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, b)
			must(t, r.Validate())
			test(t, r)
		})
	}
}

// send checks the outcome, and returns what this message added to the far end.
func (r rig) send(ctx context.Context, t *testing.T, m Message, want Outcome, copies int) (Result, string) {
	t.Helper()
	before := len(r.delivered())
	result := r.Send(ctx, m)
	expectWellFormed(t, result)
	added := r.delivered()[before:]
	if result.Outcome != want || len(added) != copies {
		t.Fatalf("got %+v and %d copies, want %s and %d", result, len(added), want, copies)
	}
	if strings.Contains(result.Error, private) || strings.Contains(result.Error, "127.0.0.1") {
		t.Errorf("the error gives away a secret: %s", result.Error)
	}
	return result, strings.Join(added, "")
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	if !utf8.ValidString(text) {
		t.Errorf("%.300q is not UTF-8", text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.300q lacks %q", text, part)
		}
	}
}

func TestEveryTypeKeepsTheContract(t *testing.T) {
	for _, typ := range Types() {
		// On a Mac, native's far end is the real screen.
		if rigs[typ] == nil && (typ != "native" || runtime.GOOS == "linux") {
			t.Errorf("%s has no rig", typ)
		}
		n, _ := New(typ)
		if other, _ := New(typ); n == other && typ != "native" {
			t.Errorf("%s: two channels share their settings", typ)
		}
		for field := range reflect.TypeOf(n).Elem().Fields() {
			switch field.Type {
			case reflect.TypeFor[string](), reflect.TypeFor[[]string](), reflect.TypeFor[http.Header]():
			default:
				t.Errorf("%s: config.yaml cannot fill %s, a %s", typ, field.Name, field.Type)
			}
			if field.Tag.Get("yaml") == "" {
				t.Errorf("%s: %s has no yaml tag", typ, field.Name)
			}
		}
		if err, needsNothing := n.Validate(), typ == "native" || typ == "things"; (err == nil) != needsNothing {
			t.Errorf("%s with no settings: %v", typ, err)
		}
		about, offered := Describe(n)
		for _, field := range setting.Fields(n) {
			if offered == field.Command || offered && (about.Title == "" || about.Name == "" || about.Summary == "" || field.Label == "" || field.Example == "") {
				t.Errorf("%s: Settings cannot offer %+v as %+v", typ, field, about)
			}
		}
		if !strings.HasSuffix(WhatToExpect(n), ".") {
			t.Errorf("%s: WhatToExpect is %q", typ, WhatToExpect(n))
		}
	}
	if _, ok := New("pigeon"); ok {
		t.Error("New knows a type that Types does not")
	}
}

func TestTextArrivesUnchanged(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		for _, text := range []string{
			"-5 degrees", "[shop] boots", "(maybe) rain", "-e", "--help",
			"Salt & pepper #2 at 50% + tax", `The "big" sale`,
			"It's the 27\" one, $40 \\ each 🎉\nsecond line",
			"$(exit 9) `exit 9` \" & quit & \" '; --",
			"<b>bold</b> &amp; <!channel> <@U1> @everyone",
			`*a* _b_ ~~c~~ ||d|| [e](http://localhost/f) c:\new\*`,
			"año 👨‍👩‍👧 مرحبا",
		} {
			m := news()
			m.Title, m.Body = text, "before "+text
			_, got := r.send(t.Context(), t, m, Sent, 1)
			expectAll(t, got, m.Title+"\n"+m.Body+"\n"+m.Link)
		}
	})
}

func TestTitleAloneIsAMessage(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		m := news()
		m.Body, m.Link = "", ""
		_, got := r.send(t.Context(), t, m, Sent, 1)
		if expectAll(t, got, m.Title); strings.TrimSpace(strings.ReplaceAll(got, m.Title, "")) != "" {
			t.Errorf("got %q, want the title alone", got)
		}
	})
}

func TestRawOutputIsCleaned(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		m := news()
		m.Body = "a\tb\n\x1b[32mc:\\d\x1b[0m caf\xe9 nul\x00 end"
		_, got := r.send(t.Context(), t, m, Sent, 1)
		expectAll(t, got, "a\tb\nc:\\d caf\uFFFD nul end")
	})
}

func TestLongMessagesAreShortened(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		for _, unit := range []string{"é🎉", "👨‍👩‍👧", `<"&*`, "x\n"} {
			m := news()
			m.Title, m.PossibleRepeat = m.Title+RepeatLabel, true
			m.Body = strings.Repeat(unit, commandLimit/len(unit)+1)
			_, got := r.send(t.Context(), t, m, Sent, 1)
			expectAll(t, got, m.Title+"\n"+unit+unit, "…\n"+m.Link)
			if strings.Count(got, "👨") != strings.Count(got, "👧") {
				t.Error("cut inside a character")
			}
		}

		m := news()
		m.Title = strings.Repeat("title 🎉 ", commandLimit/10) + RepeatLabel
		_, got := r.send(t.Context(), t, m, Sent, 1)
		expectAll(t, got, "title 🎉 title", "…"+RepeatLabel+"\n"+m.Body+"\n"+m.Link)
	})
}

func TestNothingThereIsAFailure(t *testing.T) {
	forEachChannel(t, absent, func(t *testing.T, r rig) { r.send(t.Context(), t, news(), Failed, 0) })
}

func TestRefusalIsAFailureWithItsRealCode(t *testing.T) {
	forEachChannel(t, refuses, func(t *testing.T, r rig) {
		if result, _ := r.send(t.Context(), t, news(), Failed, 0); result.RC != r.refusalRC {
			t.Errorf("rc is %d, want %d", result.RC, r.refusalRC)
		}
	})
}

func TestNoTimeToStartIsAFailure(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		r.send(ctx, t, news(), Failed, 0)
	})
}

func TestTimeoutIsUnknown(t *testing.T) {
	forEachChannel(t, hangs, func(t *testing.T, r rig) {
		result, _ := r.send(endingOnce(t, func() bool { return len(r.delivered()) > 0 }), t, news(), Unknown, 1)
		expectAll(t, result.Error, "timed out")
	})
}

func TestDeathBeforeTheAnswerIsUnknown(t *testing.T) {
	forEachChannel(t, dies, func(t *testing.T, r rig) { r.send(t.Context(), t, news(), Unknown, 1) })
}

func TestExamineSendsNothing(t *testing.T) {
	forEachChannel(t, works, func(t *testing.T, r rig) {
		for _, finding := range Examine(t.Context(), r.Notifier) {
			if !finding.OK && !finding.Optional || finding.Subject == "" || finding.Text == "" {
				t.Errorf("a working channel has the finding %+v", finding)
			}
		}
		if got := r.delivered(); len(got) > 0 {
			t.Errorf("delivered %q", got)
		}
	})
}

// endingOnce returns a context whose time runs out at a chosen point, however slow the machine.
func endingOnce(t *testing.T, reached func() bool) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && !reached() {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	return ctx
}
