package process

import (
	"context"
	"errors"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ebitengine/purego"
)

// The code that starts children on macOS, against the only C library at hand.
func TestPosixSpawn(t *testing.T) {
	libc, err := purego.Dlopen("libc.so.6", purego.RTLD_NOW)
	if err != nil {
		t.Skip("needs glibc")
	}
	const setSigmask, setSID = 0x08, 0x80
	glibc := &posixSpawn{always: setSigmask, newSession: setSID}
	glibc.bind(func(function any, name string) { purego.RegisterLibFunc(function, libc, name) })
	// glibc has no flag that closes the rest, so a harmless one stands in, and is noted.
	const useVfork = 0x40
	var closesOthers atomic.Bool
	setFlags := glibc.setFlags
	glibc.closeOthers, glibc.setFlags = useVfork, func(attr *opaque, flags int16) int32 {
		closesOthers.Store(flags&useVfork != 0)
		return setFlags(attr, flags)
	}
	replaceSpawn(t, startPatience, glibc.start)
	for _, inherit := range []bool{false, true} {
		cmd := Bash(t.Context(), "true")
		cmd.Inherit = inherit
		if err := cmd.Run(); err != nil || closesOthers.Load() == inherit {
			t.Errorf("with Inherit %v, the other descriptors are closed: %v (%v)", inherit, closesOthers.Load(), err)
		}
	}
	t.Run("given", TestAChildGetsWhatItWasGiven)
	t.Run("cancelled", TestCancellingEndsThoseThatLeftTheGroup)
}

// forkAndHang leaves a child as macOS 26 can: a copy of this process that never runs its program.
//
//go:norace
//go:nosplit
func forkAndHang() int {
	pid, _, _ := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	for pid == 0 {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
	return int(pid)
}

func TestAChildThatHangsBeforeExecIsKilledAndRetried(t *testing.T) {
	var tries atomic.Int32
	hung := make(chan ID, 1)
	replaceSpawn(t, time.Second, func(l launch) (int, error) {
		if tries.Add(1) > 1 {
			return systemSpawn(l)
		}
		id, _, _ := Find(forkAndHang())
		t.Cleanup(func() { id.signal(syscall.SIGKILL) })
		hung <- id
		for id.Running() {
			time.Sleep(10 * time.Millisecond)
		}
		return id.PID, nil
	})
	if got := output(t, "echo ran"); got != "ran" {
		t.Errorf("got %q", got)
	}
	id := <-hung
	if id.PID <= 0 {
		t.Fatal("no child hung")
	}
	expectEnd(t, id)
}

func TestAChildThatALibraryLeftHangingIsKilled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	hung := make(chan ID, 1)
	err := Guard(ctx, func() error {
		id, _, _ := Find(forkAndHang())
		t.Cleanup(func() { id.signal(syscall.SIGKILL) })
		hung <- id
		cancel()
		<-t.Context().Done()
		return nil
	})
	id := <-hung
	if !errors.Is(err, context.Canceled) || id.PID <= 0 {
		t.Fatalf("got %v, with the child %d", err, id.PID)
	}
	expectEnd(t, id)
}
