package process

import (
	"bytes"
	"os"
	"syscall"
	"time"
)

const (
	// markVariable is inherited by all that a child starts, wherever that goes.
	markVariable = "APOLLO_CHILD"
	// independentMark belongs to no family.
	independentMark = "independent"
)

// ID names one process for good, where its number alone is used again.
type ID struct {
	PID int `json:"pid"`
	// Start is when it began, in the system's own terms, which no restart repeats.
	Start string `json:"start"`
}

// Find returns the running process that has a number, and its program's name.
func Find(pid int) (id ID, name string, running bool) {
	p, ok := lookUp(pid)
	return p.ID, p.name, ok && !p.zombie
}

// Running reports whether the process has yet to end. In doubt, it has.
func (id ID) Running() bool {
	if now, ok := lookUp(id.PID); ok {
		return now.ID == id && !now.zombie
	}
	return id.PID > 0 && syscall.Kill(id.PID, 0) != syscall.ESRCH
}

func (id ID) signal(signal syscall.Signal) {
	if now, _, running := Find(id.PID); running && now == id {
		_ = syscall.Kill(id.PID, signal)
	}
}

// entry is a row of the system's table of processes.
type entry struct {
	ID
	name            string
	parent, session int
	zombie          bool
	// beforeExec says that it is still a copy of its parent.
	beforeExec bool
}

func markOf(pid int) string {
	_, rest, _ := bytes.Cut(append([]byte{0}, environOf(pid)...), []byte("\x00"+markVariable+"="))
	mark, _, _ := bytes.Cut(rest, []byte{0})
	return string(mark)
}

// family is a child and all that it started. No one sign finds them all: a daemon
// leaves its parent and its session, and macOS hides the variables of its own programs.
type family struct {
	leader ID
	mark   string
}

// kill ends the family, and waits briefly for it to be gone.
func (f family) kill() {
	known := map[ID]bool{f.leader: true}
	for pause := time.Millisecond; pause < time.Second; pause *= 2 {
		members := f.members(known)
		if len(members) == 0 {
			return
		}
		// All stop before any dies, or a shell would go on to its next command.
		for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
			for _, id := range members {
				id.signal(signal)
			}
		}
		time.Sleep(pause)
	}
}

// members lists those that are running, and adds them to known. A parent or a session
// counts only while a member holds its number, which may otherwise be a stranger's.
func (f family) members(known map[ID]bool) (running []ID) {
	var queue []entry
	dependants := map[int][]entry{}
	for _, p := range list() {
		switch mark := markOf(p.PID); {
		case p.PID == os.Getpid():
		case known[p.ID], mark == f.mark && mark != independentMark:
			queue = append(queue, p)
		case mark != independentMark || f.mark == independentMark:
			dependants[p.parent] = append(dependants[p.parent], p)
			dependants[p.session] = append(dependants[p.session], p)
		}
	}
	for seen := map[ID]bool{}; len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !seen[p.ID] {
			seen[p.ID], known[p.ID] = true, true
			queue = append(queue, dependants[p.PID]...)
			if !p.zombie {
				running = append(running, p.ID)
			}
		}
	}
	return running
}

// killGroup kills what is left of the group of a child that has just ended, and waits briefly for it to be gone.
func killGroup(pid int) {
	// The wait is bounded because a dead process stays in its group until it is reaped.
	for pause := time.Millisecond; pause < 200*time.Millisecond; pause *= 2 {
		if syscall.Kill(-pid, syscall.SIGKILL) != nil {
			return
		}
		time.Sleep(pause)
	}
}
