package sender

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
	"apollobar/notifiers"
)

func TestASenderWhoseStartNeverReturnsHasFailed(t *testing.T) {
	// Whoever opens a file that another has leased waits, as for a dead network drive.
	program := t.TempDir() + "/program"
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	lease, err := os.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer lease.Close()
	signal.Ignore(syscall.SIGIO)
	if _, err := unix.FcntlInt(lease.Fd(), unix.F_SETLEASE, unix.F_WRLCK); err != nil {
		t.Fatal(err)
	}
	r := NewRunner(home.Dir(t.TempDir()))
	r.command = func(ctx context.Context, args ...string) *process.Cmd { return process.Command(ctx, program, args...) }

	receipt := ReceiptFor("key", "log", 1)
	result := r.Send(receipt, "log", time.Second-2*grace, notifiers.Message{})
	if result.Outcome != notifiers.Failed || !strings.Contains(result.Error, "hung as it started") || r.read(receipt).Started {
		t.Errorf("got %+v", result)
	}
}
