package process

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func replaceSpawn(t *testing.T, patience time.Duration, with func(launch) (int, error)) {
	oldPatience, oldSpawn := startPatience, spawn
	t.Cleanup(func() { startPatience, spawn = oldPatience, oldSpawn })
	startPatience, spawn = patience, with
}

func TestAChildGetsWhatItWasGiven(t *testing.T) {
	dir := t.TempDir()
	extra, err := os.Create(filepath.Join(dir, "extra"))
	if err != nil {
		t.Fatal(err)
	}
	defer extra.Close()
	cmd := Bash(t.Context(), `test . -ef "$DIR" && cat; echo "$0" >&2; echo extra >&4; cat extra; { true >&3; } 2>/dev/null || kill -0 -- -$$ && exit 7`)
	cmd.Args, cmd.Env = append(cmd.Args, "é b"), append(cmd.Env, "DIR=/", "DIR="+dir)
	cmd.Dir, cmd.Stdin, cmd.ExtraFiles = dir, strings.NewReader("input\n"), []*os.File{nil, extra}
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*ExitError](err); !ok || exit.Code != 7 || string(out) != "input\né b\nextra\n" {
		t.Errorf("got %q, %v", out, err)
	}

	cmd = Bash(t.Context(), "true")
	cmd.Dir = filepath.Join(dir, "gone")
	if err := cmd.Run(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("in a missing folder: %v", err)
	}
	if err := Bash(t.Context(), "true\x00false").Run(); err == nil {
		t.Error("a script with a zero byte ran")
	}
}

func TestAStartThatNeverReturnsIsGivenUp(t *testing.T) {
	var tries atomic.Int32
	replaceSpawn(t, 300*time.Millisecond, func(launch) (int, error) {
		tries.Add(1)
		<-t.Context().Done()
		return 0, fs.ErrClosed
	})
	if err := Bash(t.Context(), "true").Run(); !errors.Is(err, ErrStartHung) || tries.Load() < 2 {
		t.Errorf("got %v after %d tries", err, tries.Load())
	}
}

func TestAChildThatStartsTooLateIsKilled(t *testing.T) {
	var tries atomic.Int32
	release, late := make(chan struct{}), make(chan ID, 1)
	replaceSpawn(t, time.Second, func(l launch) (int, error) {
		pid, err := systemSpawn(l)
		if tries.Add(1) == 1 {
			id, _, _ := Find(pid)
			late <- id
			<-release
		}
		return pid, err
	})
	cmd := Bash(t.Context(), `read -r word; test "$word" = once || sleep 100; echo "$word"`)
	cmd.Stdin = strings.NewReader("once")
	if out, err := cmd.Output(); err != nil || string(out) != "once\n" {
		t.Errorf("got %q, %v", out, err)
	}
	close(release)
	expectEnd(t, <-late)
}

func expectEnd(t *testing.T, id ID) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); id.Running(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d still runs", id.PID)
		}
	}
}
