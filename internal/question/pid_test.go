package question

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/problem"
)

// look parses a question with one key, and looks at its source.
func look(t *testing.T, key, value string, old Baseline) (Result, error) {
	t.Helper()
	q, mistake := new(Parser).Parse(setting.ValuesOf(key, value))
	if mistake != nil {
		return Result{}, mistake
	}
	reply, err := q.get(t.Context(), &Visit{Timeout: time.Minute, Baseline: func() Baseline { return old }})
	if err != nil {
		return Result{}, err
	}
	return *reply.own, nil
}

func TestAProcessEnds(t *testing.T) {
	job := exec.Command("sleep", "100")
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	defer job.Process.Kill() //nolint:errcheck // it is dead unless the test failed
	pid := strconv.Itoa(job.Process.Pid)
	var first Result
	for deadline := time.Now().Add(time.Minute); first.Seen != "sleep 100 (process "+pid+") is running"; time.Sleep(10 * time.Millisecond) {
		var err error
		if first, err = look(t, "pid", pid, Baseline{}); err != nil || first.Met || time.Now().After(deadline) {
			t.Fatalf("got %+v, %v", first, err)
		}
	}
	if again, err := look(t, "pid", pid, first.Baseline); err != nil || again.Met || again.Baseline != first.Baseline {
		t.Errorf("while it runs: %+v, %v", again, err)
	}

	earlier := stateOf[watchedProcess](first.Baseline)
	earlier.ID.Start, earlier.Command, earlier.Since = "before a restart", "make all", time.Now().Add(-125*time.Minute)
	if v, err := look(t, "pid", pid, baselineOf(earlier)); err != nil || !v.Met || v.Evidence != "make all (process "+pid+") has ended. It was watched for 2h5m." {
		t.Errorf("with its number used again: %+v, %v", v, err)
	}

	_ = job.Process.Kill()
	_ = job.Wait()
	if v, err := look(t, "pid", pid, first.Baseline); err != nil || !v.Met || !strings.HasPrefix(v.Evidence, "sleep 100 (process") {
		t.Errorf("after its end: %+v, %v", v, err)
	}
	if _, err := look(t, "pid", pid, Baseline{}); problem.From(err).Class != "no process" {
		t.Errorf("one that was never seen: %v", err)
	}
}

func TestANumberThatIsNoProcessIsRefused(t *testing.T) {
	for _, value := range []string{"0", "-1", "make", "12 13", "1.5", strconv.Itoa(1 << 40)} {
		if _, err := look(t, "pid", value, Baseline{}); err == nil || !strings.Contains(err.Error(), "pgrep") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}

func TestACommandIsNamedWithoutItsSecrets(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/python3 jobs/train.py --key hunter2":   "python3 train.py",
		"mysql -phunter2 shop":                           "mysql",
		"git clone https://me:hunter2@example.com/r.git": "git clone",
		"env TOKEN=hunter2 make":                         "env",
		"":                                               "short",
	} {
		if got := commandName("short", strings.Fields(line)); got != want {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
