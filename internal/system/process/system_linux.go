package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

func systemSpawn(l launch) (int, error) {
	attr := &syscall.ProcAttr{Dir: l.dir, Env: l.env, Sys: &syscall.SysProcAttr{Setsid: l.newSession}}
	for _, fd := range l.files {
		attr.Files = append(attr.Files, uintptr(fd))
	}
	return syscall.ForkExec(l.path, l.args, attr)
}

func list() (all []entry) {
	files, _ := os.ReadDir("/proc")
	for _, file := range files {
		if pid, err := strconv.Atoi(file.Name()); err == nil {
			if p, ok := lookUp(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all
}

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

func lookUp(pid int) (entry, bool) {
	// The fields after the name, as in proc_pid_stat(5).
	const state, parent, session, flags, start = 0, 1, 3, 6, 19
	const forkedWithoutExec = 0x40
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	stat := string(content)
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if len(fields) <= start {
		return entry{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field])
		return n
	}
	return entry{
		ID:   ID{pid, fields[start] + "@" + bootID()},
		name: stat[strings.IndexByte(stat, '(')+1 : nameEnd], parent: number(parent), session: number(session),
		zombie: fields[state] == "Z", beforeExec: number(flags)&forkedWithoutExec != 0,
	}, true
}

func environOf(pid int) []byte {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return text
}

// Args returns a process's command line, or nothing if that cannot be read.
func Args(pid int) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 })
}
