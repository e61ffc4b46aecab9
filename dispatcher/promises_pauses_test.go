package dispatcher

import (
	"maps"
	"time"
)

func (l *life) pauseOne(id string) {
	req := Request{Action: pick(l, Pause, Pause, Resume), ID: l.name(id), Until: pick(l, "", "30s")}
	l.note("%s %s %s", req.Action, id, req.Until)
	l.send(req, func(Reply, error) {})
}

// pauseAllAWhile holds a pause of all to no check at all, across a tick, a sleep and a crash.
func (l *life) pauseAllAWhile() {
	if l.diskFull { // the pause could not be saved
		return
	}
	l.note("all are paused for a while")
	l.wait(2 * time.Minute) // for any Run Now that is under way
	l.send(Request{Action: PauseAll, Until: pick(l, "", "3d")}, func(Reply, error) {})
	var before, after map[string]int
	l.with(func() { before = maps.Clone(l.checks) })
	l.click(TickAll, "")
	l.sleep(pick(l, 0, 9*time.Hour, -2*time.Hour))
	if l.wait(time.Hour); l.random.IntN(2) == 0 {
		l.crash()
		l.restart()
	}
	if l.with(func() { after = maps.Clone(l.checks) }); !maps.Equal(before, after) {
		l.t.Fatalf("in a pause of all, the checks went from %v to %v", before, after)
	}
	l.send(Request{Action: ResumeAll}, func(Reply, error) {})
}
