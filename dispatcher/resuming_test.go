package dispatcher

import (
	"testing"
	"time"
)

// Markers are gathered before they are saved, so a backlog in mid-drain leaves several receipts of one watch.
func TestACrashInMidDrainSendsNothingTwice(t *testing.T) {
	scenario(t, chatty, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(25 * time.Second)
		h.answer("a", notYet)
		h.channel("phone", accepted)
		h.slowSend("phone", 100*time.Millisecond)
		h.click(Run, "a")
		h.slowSend("phone", 20*time.Second)
		h.wait(150 * time.Millisecond)
		h.crash()
		h.slowSend("phone", 0)
		h.start()
		h.wait(time.Hour)
		h.wantInbox("phone resolved a", "phone resolved a", "phone resolved a")
	})
}

func TestABackupWithOtherWatchesIsTakenUpByAHaltedAgent(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.tick(Tick)
		backup := h.read(h.dir.State())
		h.write(h.dir.Watches(), twoWatches)
		h.write(h.dir.State(), "{")
		h.write(h.dir.Mirror(), "{")
		h.start()
		h.wantFault("damaged")

		h.write(h.dir.State(), backup)
		h.edit(oneWatch)
		h.wait(time.Hour)
		h.wantChecks("a", 2)
		h.wantRed(false)
	})
}
