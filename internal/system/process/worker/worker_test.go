package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"apollobar/internal/system/process"
)

var (
	garbage []byte
	task    = Task[string, int]{Argument: "__test", Do: func(what string) int {
		var kept [][]byte
		switch what {
		case "keep all":
			for {
				kept = append(kept, make([]byte, 1<<20))
				time.Sleep(10 * time.Microsecond)
			}
		case "keep some":
			kept = append(kept, make([]byte, baseAllowance*9/10))
			time.Sleep(20 * time.Millisecond)
		case "garbage":
			for range 4 * baseAllowance >> 20 {
				garbage = make([]byte, 1<<20)
			}
		case "hang":
			time.Sleep(time.Hour)
		case "crash":
			panic(what)
		}
		runtime.KeepAlive(kept)
		return os.Getpid()
	}}
)

// prepared takes more memory to prepare than any work may, and then waits for a file, which it removes.
var prepared = Task[string, int]{Argument: "__prepared", Do: task.Do, Prepare: func() {
	garbage = make([]byte, 3*baseAllowance)
	garbage = nil
	_ = os.Mkdir(os.Getenv("STARTED"), 0o700)
	for os.Remove(os.Getenv("AWAITED")) != nil {
		time.Sleep(5 * time.Millisecond)
	}
}}

func init() {
	task.Serve()
	prepared.Serve()
}

func run(t *testing.T, what string) (pid int) {
	t.Helper()
	pid, err := task.Run(t.Context(), what, 0)
	if err != nil || pid == os.Getpid() {
		t.Fatalf("%q ran in %d: %v", what, pid, err)
	}
	return pid
}

func TestOnlyWhatTheWorkKeepsCounts(t *testing.T) {
	for _, what := range []string{"garbage", "keep some", "keep some", "keep some"} {
		run(t, what)
	}
	if _, err := task.Run(t.Context(), "keep all", 0); !errors.Is(err, LimitError("needs more than 128 MiB of memory")) {
		t.Errorf("got %v", err)
	}
}

func TestWorkEndsWithItsContextOrItsProcess(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := task.Run(ctx, "hang", 0); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a hang gave %v", err)
	}
	_, err := task.Run(t.Context(), "crash", 0)
	if _, ok := errors.AsType[*process.ExitError](err); !ok {
		t.Errorf("a crash gave %v", err)
	}
}

func TestAWorkerIsReusedReplacedAndLetGo(t *testing.T) {
	first := run(t, "")
	if second := run(t, ""); second != first {
		t.Errorf("ran in %d and then in %d", first, second)
	}
	if err := syscall.Kill(first, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	id, _, _ := process.Find(run(t, ""))
	for deadline := time.Now().Add(time.Minute); id.Running(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("an idle worker stays")
		}
	}
}

func TestABusyWorkerExitsWithItsParent(t *testing.T) {
	c, err := start(t.Context(), task.Argument)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.requests.Encode(request[string]{baseAllowance, "hang"}); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, c.kill).Stop()
	c.pipe.Close()
	if err := c.cmd.Wait(); err != nil {
		t.Errorf("got %v", err)
	}
}

func TestPreparingHasLimitsOfItsOwnAndOutlastsTheCaller(t *testing.T) {
	started, awaited := filepath.Join(t.TempDir(), "started"), filepath.Join(t.TempDir(), "awaited")
	t.Setenv("STARTED", started)
	t.Setenv("AWAITED", awaited)
	await := func(path string, there bool) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(path); (err == nil) == there {
				return
			}
		}
		t.Errorf("waited in vain for %s", path)
	}
	letFinish := func() {
		if err := os.WriteFile(awaited, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		await(started, true)
		cancel()
	}()
	if _, err := prepared.Run(ctx, "", 0); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	letFinish()
	await(awaited, false)

	letFinish()
	if _, err := prepared.Run(t.Context(), "keep some", 0); err != nil {
		t.Errorf("got %v", err)
	}
}
