package dispatcher

import (
	"strings"
	"testing"
	"time"
)

var halfTyped = strings.Replace(testConfig, "phone: {type: command, run: cat}", "phone: {type: command, run: tee}", 1)

func TestAChannelEditedByHandWaitsUntilTheFileIsStill(t *testing.T) {
	scenario(t, "- {id: a, run: x, every: 10s, notify: [phone, mail]}\n- {id: other, run: x}\n", func(h *harness) {
		h.start()
		h.do(Run, "other")
		h.configure(halfTyped)
		h.answer("a", met)
		h.wait(25 * time.Second)
		h.wantInbox("mail resolved a")
		h.do(Run, "other")
		h.configure(halfTyped + "# still typing\n")
		h.wait(29 * time.Second)
		h.wantInbox("mail resolved a")
		h.wait(2 * time.Second)
		h.wantInbox("mail resolved a", "phone resolved a")
	})
}

func TestAnEditThatNobodyReportedHoldsARetry(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(45 * time.Second)
		h.refresh()
		h.channel("phone", accepted)
		h.write(h.dir.Config(), halfTyped)
		h.wait(20 * time.Second)
		h.wantInbox()
	})
}

func TestWhatDoesNotWaitForAnEditedChannel(t *testing.T) {
	for name, act := range map[string]func(h *harness){
		"Run Now":  func(h *harness) { h.do(Run, "a") },
		"tick":     func(h *harness) { h.do(TickAll, "") },
		"an undo":  func(h *harness) { h.configure(testConfig); h.wait(11 * time.Second) },
		"Settings": func(h *harness) { h.d.SettingsSaved(); h.wait(11 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, "- {id: a, run: x, every: 10s}\n", func(h *harness) {
				h.start()
				h.configure(halfTyped)
				h.answer("a", met)
				act(h)
				h.wantInbox("phone resolved a")
			})
		})
	}
}
