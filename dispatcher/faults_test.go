package dispatcher

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
)

func (h *harness) wantFault(parts ...string) {
	h.t.Helper()
	faults := h.snapshot().Faults
	if len(faults) != 1 {
		h.t.Fatalf("want one fault, got %+v", faults)
	}
	h.wantText(faults[0].Text, parts...)
}

func (h *harness) delete(path string) {
	if err := os.RemoveAll(path); err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) read(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		h.t.Fatal(err)
	}
	return string(content)
}

func TestOnAFullDiskNewsWaitsAndOneAlertGoes(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.fillDisk(true)
		h.channel("phone", refused)
		h.start()
		h.channel("phone", accepted)
		h.wait(10 * time.Hour)
		h.wantInbox("backup alert")
		h.wantFault("no space left", "free some disk space")

		h.fillDisk(false)
		h.wait(store.RetryAfter)
		h.wantInbox("backup alert", "phone resolved a")
		h.wantRed(false)
	})
}

func TestATickOnAFullDiskFailsAndSendsNothing(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.fillDisk(true)
		if err := h.pass(Tick, ""); err == nil {
			t.Error("the tick succeeded")
		}
		h.wantInbox()
		h.fillDisk(false)
		h.tick(Tick)
		h.wantInbox("phone resolved a")
	})
}

func TestAMarkerThatCannotBeSavedIsKeptByItsReceipt(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", time.Second)
		h.start()
		h.fillDisk(true)
		h.wait(time.Minute)
		h.crash()
		h.fillDisk(false)
		h.tick(TickAll)
		h.wantInbox("phone resolved a", "phone alert")
		h.wantStatus("a", Retired)
	})
}

func TestAVanishedFileIsAFaultAndWatchingGoesOn(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.delete(h.dir.Watches())
		h.wait(90 * time.Minute)
		h.wantFault("watches.yaml has vanished", "restore it")
		h.wantChecks("a", 2)
		h.crash()
		h.start()
		h.wait(2 * day)
		h.wantFault("vanished")
		h.wantInbox("phone alert")

		h.edit(oneWatch)
		h.wantRed(false)
	})
}

func TestAFileThatIsGoneForAMomentRaisesNoAlert(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.delete(h.dir.Watches())
		h.refresh()
		h.wait(3 * time.Second)
		h.edit(oneWatch)
		h.wait(time.Hour)
		h.wantInbox()
	})
}

func TestFilesThatNeverExistedAreNoFault(t *testing.T) {
	scenario(t, "", func(h *harness) {
		h.delete(h.dir.Watches())
		h.delete(h.dir.Config())
		h.start()
		h.wantRed(false)
	})
}

func TestWithAnUnreadableConfigChecksGoOnAndMessagesWait(t *testing.T) {
	scenario(t, twoChannels+"- {id: b, run: x}\n", func(h *harness) {
		h.delete(h.dir.Config())
		if err := os.Mkdir(h.dir.Config(), 0o700); err != nil {
			t.Fatal(err)
		}
		h.answer("a", met)
		h.answer("b", met)
		h.start()
		h.wait(time.Hour)
		h.wantFault("config.yaml", "messages wait")
		h.wantInbox("native alert")
		h.wantStatus("b", Delivering)

		h.delete(h.dir.Config())
		h.write(h.dir.Config(), testConfig)
		h.refresh()
		h.wait(channelSettleTime)
		h.wantInbox("native alert", "phone resolved a", "mail resolved a", "phone resolved b")
	})
}

func TestTheMirrorStandsInForDamagedState(t *testing.T) {
	for name, content := range map[string]string{
		"missing": "", "empty": " ", "cut short": `{"version":1,"watches":{"a"`, "no version": "{}", "null": "null",
		"null record": `{"version":1,"watches":{"a":null}}`, "wrong type": `{"version":1,"watches":[]}`,
		"no news to read": `{"version":1,"watches":{"a":{"unread":true}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				h.answer("a", met)
				h.tick(Tick)
				h.delete(h.dir.State())
				if content != "" {
					h.write(h.dir.State(), content)
				}
				h.wantFault("mirror")
				h.tick(TickAll)
				h.tick(TickAll)
				h.wantInbox("phone resolved a", "phone alert")
				h.wantFault("mirror")
				aside, _ := filepath.Glob(h.dir.State() + ".damaged-*")
				if content != "" && (len(aside) != 1 || h.read(aside[0]) != content) {
					t.Errorf("set aside: %v", aside)
				}
				h.tick(DismissFaults)
				h.wantRed(false)
			})
		})
	}
}

func TestUnusableStateHaltsUntilThePersonActs(t *testing.T) {
	for name, c := range map[string]struct{ state, mirror, cure string }{
		"both damaged": {"{", "[", "backup"},
		"newer":        {`{"version":4,"watches":"elsewhere"}`, `{"version":1,"watches":{}}`, "upgrade"},
		"newer mirror": {"{", `{"version":4}`, "upgrade"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				h.answer("a", met)
				h.write(h.dir.State(), c.state)
				h.write(h.dir.Mirror(), c.mirror)
				if err := h.pass(TickAll, ""); err == nil {
					t.Error("the tick succeeded")
				}
				h.start()
				h.wait(day)
				h.wantFault(c.cure)
				h.wantChecks("a", 0)
				h.wantInbox()
				if h.read(h.dir.State()) != c.state || h.read(h.dir.Mirror()) != c.mirror {
					t.Error("a file was overwritten")
				}

				h.delete(h.dir.State())
				h.delete(h.dir.Mirror())
				h.wait(longestWait)
				h.wantInbox("phone resolved a")
			})
		})
	}
}

func TestOneDispatcherAtATime(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		if _, err := Open(h.dir, Options{}); !errors.Is(err, ErrBusy) {
			t.Errorf("a second Open: %v", err)
		}
		h.delete(h.dir.File("dispatcher.lock"))
		h.answer("a", met)
		h.wait(2 * time.Hour)
		h.wantFault("start it again")
		h.wantInbox("phone alert")
	})
}

func TestAReportedFaultAlertsOnce(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		for range 3 {
			h.d.ReportFault("bridge", errors.New("it crashed"))
			h.wait(time.Minute)
			h.wantFault("it crashed")
			h.d.ReportFault("bridge", nil)
			h.wait(time.Minute)
			h.wantRed(false)
		}
		h.wantInbox("phone alert")
	})
}

func TestAnAgentThatLostItsLockRetriesNothing(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(time.Second)
		h.delete(h.dir.File("dispatcher.lock"))
		h.channel("phone", accepted)
		h.wait(time.Hour)
		h.wantFault("start it again")
		h.wantInbox("phone alert")
	})
}

func TestARestoredStateIsShownForADayFromItsAlert(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.tick(Tick)
		h.delete(h.dir.State())
		h.tick(MarkRead) // it restores, but sends nothing
		h.wait(2 * day)
		h.start()
		h.wait(day - time.Minute)
		h.wantFault("mirror")
		h.wait(3 * day)
		h.wantRed(false)
		h.wantInbox("phone alert")
	})
}

func TestDismissingOneFaultDropsNoOtherNews(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("a", met)
		h.answer("b", met)
		h.channel("phone", refused)
		for range outbox.AttemptsBeforeAlert {
			h.tick(TickAll)
		}
		h.write(h.dir.Watches(), "# none\n")
		h.delete(h.dir.State())
		h.start()
		for _, fault := range h.snapshot().Faults {
			if strings.Contains(fault.Text, "watch b ") {
				continue
			}
			if _, err := h.d.Do(h.t.Context(), Request{Action: DismissFaults, Key: fault.Key}); err != nil {
				t.Fatal(err)
			}
		}
		h.wantFault("watch b ")
	})
}
