package cli

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"apollobar/internal/client/lease"
	"apollobar/internal/fake/launchdtest"
	"apollobar/internal/system/home"
)

func TestMain(m *testing.M) {
	launchdtest.Main()
	testscript.Main(m, map[string]func(){"apollo-watch": Main})
}

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata")) }

// scriptParams is for the *.txtar in dir. In each, $HOME is $WORK, $APOLLO_HOME is
// $WORK/home, and $SITE serves $WORK/site.
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site"))))
			env.Defer(site.Close)
			env.Setenv("SITE", site.URL)
			env.Setenv("HOME", env.WorkDir)
			env.Setenv(home.Variable, filepath.Join(env.WorkDir, "home"))
			env.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent") // never the tester's own desktop
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":      exits,
			"eventually": eventually,
			"stop-agent": stopAgent,
		},
	}
}

// exits CODE PROGRAM ARG... runs a program and requires that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// eventually PATTERN PROGRAM ARG... runs a program until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		_ = ts.Exec(args[1], args[2:]...) // only the output counts
		if pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("the output never matched %q", args[0])
}

// stop-agent sends SIGTERM to the agent that the script started.
func stopAgent(ts *testscript.TestScript, _ bool, _ []string) {
	pid, running := lease.Holder(home.Dir(ts.Getenv(home.Variable)))
	if !running || pid == 0 {
		ts.Fatalf("no agent is running")
	}
	ts.Check(syscall.Kill(pid, syscall.SIGTERM))
}
