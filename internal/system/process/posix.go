package process

import (
	"cmp"
	"syscall"
)

// opaque has room for any system's posix_spawnattr_t, posix_spawn_file_actions_t or sigset_t.
type opaque [64]uint64

// posixSpawn starts children with the C library's posix_spawn. Go's own way is fork, whose
// handlers can spin for ever on macOS 26 in a process that has used the network
// (github.com/ollama/ollama/issues/17057). Only macOS uses it, but it is tested against glibc.
type posixSpawn struct {
	// These are flags, whose values differ between systems. closeOthers is for macOS,
	// where a new pipe or socket is for an instant open to any child.
	always, newSession, closeOthers int16

	spawn                       func(pid *int32, path string, actions, attr *opaque, args, env **byte) int32
	initActions, destroyActions func(*opaque) int32
	addDup2                     func(actions *opaque, from, to int32) int32
	addChdir                    func(actions *opaque, dir string) int32
	initAttr, destroyAttr       func(*opaque) int32
	setFlags                    func(attr *opaque, flags int16) int32
	setMask                     func(attr, signals *opaque) int32
}

// bind fills in the functions by their names in C.
func (p *posixSpawn) bind(register func(function any, name string)) {
	register(&p.spawn, "posix_spawn")
	register(&p.initActions, "posix_spawn_file_actions_init")
	register(&p.destroyActions, "posix_spawn_file_actions_destroy")
	register(&p.addDup2, "posix_spawn_file_actions_adddup2")
	register(&p.addChdir, "posix_spawn_file_actions_addchdir_np")
	register(&p.initAttr, "posix_spawnattr_init")
	register(&p.destroyAttr, "posix_spawnattr_destroy")
	register(&p.setFlags, "posix_spawnattr_setflags")
	register(&p.setMask, "posix_spawnattr_setsigmask")
}

func (p *posixSpawn) start(l launch) (int, error) {
	args, argsErr := syscall.SlicePtrFromStrings(l.args)
	env, envErr := syscall.SlicePtrFromStrings(l.env)
	if err := cmp.Or(argsErr, envErr); err != nil {
		return 0, err
	}
	actions, attr, noSignals := new(opaque), new(opaque), new(opaque)
	errno := cmp.Or(p.initActions(actions), p.initAttr(attr))
	defer p.destroyActions(actions)
	defer p.destroyAttr(attr)

	flags := p.always
	if l.newSession {
		flags |= p.newSession
	}
	if !l.inherit {
		flags |= p.closeOthers
	}
	errno = cmp.Or(errno, p.setFlags(attr, flags), p.setMask(attr, noSignals))
	for to, from := range l.files {
		if from >= 0 {
			errno = cmp.Or(errno, p.addDup2(actions, int32(from), int32(to)))
		}
	}
	if l.dir != "" {
		errno = cmp.Or(errno, p.addChdir(actions, l.dir))
	}
	var pid int32
	if errno == 0 {
		errno = p.spawn(&pid, l.path, actions, attr, &args[0], &env[0])
	}
	if errno != 0 {
		return 0, syscall.Errno(errno)
	}
	return int(pid), nil
}
