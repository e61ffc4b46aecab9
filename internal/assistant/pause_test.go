package assistant

import "testing"

func TestPauseAndResume(t *testing.T) {
	c := newChat(t, false, "- {id: tour, url: SITE, contains: Buy}\n- {id: own, run: 'true'}\n")
	c.fails("pause_watch", `{}`, "either an id")
	c.fails("pause_watch", `{"id": "tour", "all": true}`, "either an id")
	c.fails("pause_watch", `{"id": "tour", "until": ["2h"]}`, "not text")
	c.fails("pause_watch", `{"id": "tour", "until": "soon"}`, "not a date")
	c.ok("pause_watch", `{"id": "tour", "all": false, "until": "2099-03-14"}`, `"status":"waiting"`, `"paused":true`, `"paused_until":"2099-03-14`, "resume_watch")
	c.ok("resume_watch", `{"all": true}`, "Resumed tour.")

	c.ok("pause_watch", `{"all": true}`, "until resumed")
	c.ok("list_watches", `{}`, "All watches are paused")
	c.ok("resume_watch", `{"id": "tour"}`, "goes on for the others")
	// Each of these would set off a command.
	c.fails("resume_watch", `{"id": "own"}`, "--allow-commands")
	c.fails("resume_watch", `{"all": true}`, "--allow-commands")
	c.fails("pause_watch", `{"all": true, "until": "1s"}`, "--allow-commands")
}
