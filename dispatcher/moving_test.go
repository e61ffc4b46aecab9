package dispatcher

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/files/watch"
)

func (h *harness) ask(req Request) Reply {
	h.t.Helper()
	reply, err := h.d.Do(context.Background(), req)
	if err != nil {
		h.t.Fatalf("%s: %v", req.Action, err)
	}
	synctest.Wait()
	return reply
}

func TestRedirectMovesNewsAlertsAndTheMessagesOfExec(t *testing.T) {
	scenario(t, "- {id: a, run: x}\n- {id: b, run: x, every: 1m}\n- {id: both, run: x, notify: [phone, mail]}\n", func(h *harness) {
		h.write(h.dir.Config(), strings.Replace(testConfig, "[backup]", "[phone]", 1))
		h.answer("a", met)
		h.answer("both", met)
		h.answer("b", broken)
		h.channel("phone", refused)
		h.start()
		h.ask(Request{Action: Tell, News: &News{Title: "Done"}})
		h.wait(time.Hour)
		if reply := h.ask(Request{Action: Redirect, Channel: "phone", To: "mail"}); reply.Moved < 4 {
			t.Errorf("moved %d", reply.Moved)
		}
		h.wait(time.Second)
		h.channel("phone", accepted)
		h.wait(3 * time.Hour)
		h.wantInbox("mail resolved a", "mail resolved both", "mail resolved", "mail alert b")
		h.wantStatus("a", Retired)
		h.wantStatus("both", Retired)
	})
}

func TestAMessageInMidSendMovesOnlyIfThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		first func(h *harness)
		want  []string
	}{
		"taken":    {func(*harness) {}, []string{"phone resolved a"}},
		"refused":  {func(h *harness) { h.channel("phone", refused) }, []string{"mail resolved a"}},
		"in doubt": {func(h *harness) { h.channel("phone", doubtful) }, []string{"phone resolved a", "mail resolved a?"}},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				c.first(h)
				h.slowSend("phone", 20*time.Second)
				h.answer("a", met)
				h.start()
				h.wait(time.Second)
				h.ask(Request{Action: Redirect, Channel: "phone", To: "mail"})
				h.crash()
				h.start()
				h.wait(time.Minute)
				h.wantInbox(c.want...)
				h.wantStatus("a", Retired)
			})
		})
	}
}

func TestARenamedChannelKeepsItsWatchesAndItsNews(t *testing.T) {
	scenario(t, "- {id: a, run: x, notify: [mail]} # mine\n- {id: tired, run: x, notify: [mail]}\n- {id: bad, notify: [mail]}\n", func(h *harness) {
		h.answer("tired", met)
		h.channel("mail", doubtful)
		h.start()
		h.wait(5 * time.Minute)
		h.channel("mail", refused)
		h.answer("a", met)
		h.do(Run, "a")
		h.with(func() { h.inbox = nil })

		h.configure(strings.ReplaceAll(testConfig, "mail", "post"))
		reply := h.ask(Request{Action: RenameChannel, Channel: "mail", To: "post"})
		h.wait(time.Minute)
		h.wantInbox("post resolved a") // and no third copy of the other
		text, _ := os.ReadFile(h.dir.Watches())
		if !slices.Equal(reply.Kept, []string{"bad"}) || strings.Count(string(text), "post") != 2 || !strings.Contains(string(text), "# mine") {
			t.Errorf("got %+v and\n%s", reply, text)
		}
	})
}

func TestAddAllAddsAllOrNoneAndCanBeAskedTwice(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		drafts := []watch.Draft{watch.NewDraft("id", "b", "run", "x"), watch.NewDraft("id", "c", "run", "x"), watch.NewDraft("id", "a", "run", "other")}
		if _, err := h.d.Do(context.Background(), Request{Action: AddAll, Drafts: &drafts}); err == nil || len(h.snapshot().Watches) != 1 {
			t.Fatalf("a taken id gave %v", err)
		}
		h.ask(Request{Action: AddAll, Drafts: new(drafts[:1])})
		if reply := h.ask(Request{Action: AddAll, Drafts: new(drafts[:2])}); !slices.Equal(reply.Changed, []string{"c"}) || !slices.Equal(reply.Kept, []string{"b"}) {
			t.Errorf("got %+v", reply)
		}
		h.wantChecks("b", 1)
		h.wantChecks("c", 1)
	})
}

func TestPruneDecidesUnderTheLockAndSavesOnce(t *testing.T) {
	scenario(t, manyWatches(50, ""), func(h *harness) {
		h.start()
		for _, w := range h.snapshot().Watches {
			h.do(Retire, w.ID)
		}
		if reply := h.ask(Request{Action: Prune, DryRun: true}); len(reply.Changed) != 50 {
			t.Errorf("would remove %d", len(reply.Changed))
		}
		h.do(Revive, "w7")
		h.wait(time.Minute)
		h.with(func() { h.saves = 0 })
		h.ask(Request{Action: Prune})
		if h.wantStatus("w7", Waiting); len(h.snapshot().Watches) != 1 || h.saves > 2 {
			t.Errorf("%d are left after %d saves", len(h.snapshot().Watches), h.saves)
		}
	})
}
