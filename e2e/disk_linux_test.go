package e2e

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

// TestAFullDisk makes the agent's writes fail for real, by a limit on the size of its files.
func TestAFullDisk(t *testing.T) {
	p := newPerson(t, waitingWatch, "ulimit -f unlimited; "+toInbox)
	agent := p.serve()
	limit := func(bytes uint64) {
		p.must(unix.Prlimit(agent.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	p.eventually("the first check", func() bool { return p.job().LastChecked != nil })
	limit(16)
	p.write(p.file("done"), "")
	if out, err := p.command("run", "job").CombinedOutput(); err == nil || !strings.Contains(string(out), "free some disk space") {
		t.Errorf("run: %v\n%s", err, out)
	}
	if out, err := p.command("status").Output(); err == nil || !strings.Contains(string(out), "cannot save") {
		t.Errorf("status: %v\n%s", err, out)
	}
	p.eventually("the alert", func() bool { return len(p.inbox()) > 0 })
	p.wantInbox(notifiers.Alert)

	limit(unix.RLIM_INFINITY)
	p.run("tick")
	p.eventually("the news", func() bool { return p.job().Status == dispatcher.Retired })
	p.wantInbox(notifiers.Alert, notifiers.Resolved)
	p.run("status")
}

func TestExecIsToldOnceThoughTheDiskIsFull(t *testing.T) {
	p := newPerson(t, waitingWatch, "ulimit -f unlimited; "+toInbox)
	agent := p.serve()
	p.eventually("the first check", func() bool { return p.job().LastChecked != nil })
	p.must(unix.Prlimit(agent.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 16, Max: unix.RLIM_INFINITY}, nil))
	told := func() int {
		return len(slices.DeleteFunc(p.inbox(), func(m notifiers.Message) bool { return m.Title != "Done: true" }))
	}
	if p.run("exec", "true"); told() != 1 {
		t.Fatalf("got %+v", p.inbox())
	}
	p.must(unix.Prlimit(agent.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))
	if p.run("tick", "--all"); told() != 1 {
		t.Errorf("once there was room: %+v", p.inbox())
	}
}
