package dispatcher

import (
	"slices"
	"testing"
	"time"
)

func TestMarkAllReadGivesUpOnNoMessage(t *testing.T) {
	scenario(t, "- {id: a, run: a}\n- {id: b, run: b, notify: mail}\n", func(h *harness) {
		h.answer("a", met)
		h.answer("b", met)
		h.channel("mail", refused)
		h.start()
		if reply := h.do(MarkAllRead, ""); !slices.Equal(reply.Changed, []string{"a"}) || !slices.Equal(reply.Kept, []string{"b"}) {
			t.Fatalf("got %+v", reply)
		}
		h.crash()
		h.channel("mail", accepted)
		h.start()
		h.wait(time.Hour)
		h.wantInbox("phone resolved a", "mail resolved b")
		if h.watch("a").Unread || !h.watch("b").Unread {
			t.Fatalf("got %+v", h.snapshot().Watches)
		}
	})
}
