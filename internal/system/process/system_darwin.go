package process

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// From sys/spawn.h and sys/proc.h.
const (
	spawnSetSigmask     = 0x0008
	spawnSetSID         = 0x0400
	spawnCloexecDefault = 0x4000
	stateZombie         = 5
	flagExec            = 0x4000
)

var libSystem = sync.OnceValue(func() *posixSpawn {
	p := &posixSpawn{always: spawnSetSigmask, newSession: spawnSetSID, closeOthers: spawnCloexecDefault}
	p.bind(func(function any, name string) { purego.RegisterLibFunc(function, purego.RTLD_DEFAULT, name) })
	return p
})

func systemSpawn(l launch) (int, error) { return libSystem().start(l) }

func list() (all []entry) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		all = append(all, entryOf(&infos[i]))
	}
	return all
}

func lookUp(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 {
		return entry{}, false
	}
	return entryOf(info), true
}

func entryOf(info *unix.KinfoProc) entry {
	p := &info.Proc
	session, _ := unix.Getsid(int(p.P_pid))
	return entry{
		ID:   ID{int(p.P_pid), fmt.Sprintf("%d.%06d", p.P_starttime.Sec, p.P_starttime.Usec)},
		name: unix.ByteSliceToString(p.P_comm[:]), parent: int(info.Eproc.Ppid), session: session,
		zombie: p.P_stat == stateZombie, beforeExec: p.P_flag&flagExec == 0,
	}
}

// environOf gives the arguments too, and nothing else for Apple's own programs.
func environOf(pid int) []byte {
	text, _ := unix.SysctlRaw("kern.procargs2", pid)
	return text
}

// Args returns a process's command line, or nothing if that cannot be read.
func Args(pid int) []string { return parseProcArgs(environOf(pid)) }
