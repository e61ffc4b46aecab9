package check

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestExitCodesAndPipelines(t *testing.T) {
	for _, c := range []struct{ script, want, phrase string }{
		{"true", met, "exited 0"},
		{"echo done", met, "done"},
		{"false", notYet, "exit 1"},
		{"echo one; echo two; exit 1", notYet, "two"},
		{"echo oops >&2; exit 2", "exit 2", "exited 2: oops; it must exit 0"},
		{"no-such-tool", "exit 127", "no-such-tool: command not found; install"},
		{"/dev/null", "exit 126", "chmod +x"},
		{"-e", "exit 127", ""},
		{"read -r line", notYet, ""},
		{"exec <&-; true", met, ""},
		{"kill -TERM $$", "signal 15", "terminated"},
		{"kill -KILL $$", "signal 9", "killed"},
		{"sh -c 'kill -KILL $$'", "exit 137", ""},

		{"echo 1 | no-such-tool | cat", "exit 127", "stage 2 of 3 in the pipeline exited 127: bash: no-such-tool: command not found"},
		{"(exit 23) | no-such-tool", "exit 127", "no-such-tool: command not found; install"},
		{"yes | /dev/null", "exit 126", "chmod +x"},
		{"(exit 6) | grep -q x", "exit 6", "stage 1 of 2"},
		{"(echo x; exit 6) | grep x", "exit 6", ""},
		{"false | cat", met, ""},
		{"echo a | grep b | grep -q c", notYet, ""},
		{"yes | grep -q y", met, ""},
		{"yes | head -1 | grep -q n", notYet, ""},
		{"(exit 23) | true", met, ""},
		{"{ echo 'curl: (23) question.Failure writing output to destination' >&2; exit 23; } | true", met, "The command exited 0."},
		{"(exit 56) | true", "exit 56", "add -S"},
		{"(exit 23) | false", "exit 23", ""},
		{"(exit 141) | false", "exit 141", ""},
		{"(exit 6) | yes | head -1", "exit 6", ""},
		{"(exit 6) | cat; true", met, ""},
		{"true && (exit 6) | grep -q x", "exit 6", ""},
		{"(exit 6) | grep -q x && echo found", "exit 6", ""},
		{"(exit 6) | grep -q x || exit 1", "exit 6", ""},
		{"(exit 6) | cat; exit 0", "exit 6", ""},
		{"(exit 6) || exit 1", notYet, ""},
		{"! (exit 6) | grep -q x", "exit 6", ""},
		{"! echo a | grep -q x", met, ""},
		{"! no-such-tool", "exit 127", "not found"},
		{"if (exit 6) | grep -q x; then echo found; fi", "exit 6", ""},
		{"(exit 6) | cat # a comment", "exit 6", ""},
		{"true\n(exit 6) | cat\n", "exit 6", ""},
		{"set -eu; (exit 6) | grep -q x; echo after", "exit 6", ""},
		{"set -o pipefail; echo a | grep -q b", notYet, ""},
		{"IFS=,; (exit 6) | cat", "exit 6", ""},
		{"exec 3>&1 4>&1 2>/dev/null; (exit 6) | cat", "exit 6", ""},
		{"set -e; exec 27>&-; true", met, ""},
		{"exec true", met, ""},
		{"exec false", notYet, ""},
		{"true &", met, ""},

		{"trap 'echo bye' EXIT; (exit 6) | cat", "exit 6", ""},
		{"trap 'echo bye' EXIT; echo a | cat # a comment", met, "a\nbye"},
		{"trap 'echo bye' EXIT; false", notYet, "bye"},
		{"trap 'exit 1' EXIT; true", notYet, ""},
		{"trap : EXIT; true &", met, ""},
		{"trap : EXIT; false ||", "syntax", "syntax error"},
		{"echo mousetrap | grep -q trap", met, ""},

		{"echo 'open", "syntax", ""},
		{"true &&", "syntax", "syntax error"},
		{"[[ a b ]]", "syntax", ""},
		{"true\n[[ a b ]]", "syntax", ""},
		{"# only a comment", "syntax", ""},

		// The first is how bash 3.2 ends after a fatal error.
		{`echo "$0: X: unbound variable" >&2; exit 0`, "bash", "unbound variable"},
		{"echo a warning >&2; exit 0", met, ""},
		{"cd /no/such/folder; true", met, ""},

		// What the manual says escapes the rule.
		{`test -z "$( (exit 6) | cat)"`, met, ""},
		{"( (exit 6) | cat )", met, ""},
		{"(exit 6) | grep -q x || false", notYet, ""},
		{"! (exit 6)", met, ""},
		{"trap : EXIT; (exit 6) | cat; exit 0", met, ""},
	} {
		t.Run(c.script, func(t *testing.T) { expect(t, checkOnce(t, runWatch(c.script)), c.want, c.phrase) })
	}
}

func TestAFatalErrorNeverResolves(t *testing.T) {
	for _, script := range []string{"set -u; echo $nothing; true", "set -eu; echo $nothing", "echo ${nothing:?}; true", "echo ${a b}"} {
		if r := checkOnce(t, runWatch(script)); r.Met {
			t.Errorf("%s: %s", script, asJSON(r))
		}
	}
}

func TestRealCurlInAPipeline(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("needs curl")
	}
	s := newSite(t, routes{"/long": page("found\n" + strings.Repeat("more\n", 1<<20))}.handle)
	expect(t, checkOnce(t, runWatch("curl -fsS "+s.URL+"/long | grep -q found")), met)
	expect(t, checkOnce(t, runWatch("curl -fsS "+s.URL+"/long | grep -q absent")), notYet)
	expect(t, checkOnce(t, runWatch("curl -fsS "+s.URL+"/long | no-such-tool")), "exit 127", "no-such-tool: command not found")
	expect(t, checkOnce(t, runWatch("curl -fsS "+s.URL+"/gone | grep -q found")), "exit 22", "404")
}

func TestConditionOnOutput(t *testing.T) {
	for script, want := range map[string]string{
		"echo state: done":                 met,
		"echo state: busy":                 notYet,
		"echo busy; echo done >&2":         notYet,
		"echo done; exit 1":                "exit 1",
		"(echo done; exit 6) | cat":        "exit 6",
		"yes done | head -1":               met,
		"sleep 40 & echo done":             met,
		"seq 200000; echo done; seq 20000": met,
		"yes done":                         "too large",
		"trap '' PIPE; yes; sleep 100":     "too large",
	} {
		t.Run(script, func(t *testing.T) {
			w := runWatch(script)
			w.Question = asking("run", w.Get("run"), "contains", "done")
			expect(t, checkOnce(t, w), want)
		})
	}
}

func TestLongOutputIsCutNotRefused(t *testing.T) {
	r := checkOnce(t, runWatch("echo first; yes middle | head -c 20000000; echo; echo last"))
	expect(t, r, met)
	if !strings.HasPrefix(r.Evidence, "first\n") || !strings.Contains(r.Evidence, "middle\n…\nmiddle\n") || r.Seen != "last" || len(r.Evidence) > 1800 {
		t.Errorf("got %s", asJSON(r))
	}

	r = checkOnce(t, runWatch(`printf x; for i in $(seq 5000); do printf 'é🎉'; done; printf y`))
	if strings.ContainsRune(r.Evidence, utf8.RuneError) || !strings.HasPrefix(r.Evidence, "xé🎉") || !strings.HasSuffix(r.Evidence, "é🎉y") {
		t.Errorf("not cut between characters: %q", r.Evidence)
	}
}

func TestErrorsHoldNoSecrets(t *testing.T) {
	for _, script := range []string{
		"echo hunter2 )",
		"trap : EXIT; echo hunter2 )",
		"true\necho hunter2 )",
		"set -x; test hunter2 = x; exit 3",
		"sh -c 'kill -KILL $$' hunter2",
		"true hunter2 | sh -c 'kill -KILL $$' hunter2",
		`echo "$BASH_EXECUTION_STRING" >&2; exit 3 # hunter2`,
		"echo 'cannot get https://me:hunter2@example.com/?token=hunter2' >&2; exit 3",
	} {
		r := checkOnce(t, runWatch(script))
		if text := asJSON(r); r.Failure == nil || strings.Contains(text, "hunter2") || strings.Contains(text, "__apollo") {
			t.Errorf("%s: %s", script, text)
		}
	}
}

func TestACommandRunsInItsDir(t *testing.T) {
	dir := t.TempDir()
	w := runWatch(fmt.Sprintf("test . -ef %q", dir))
	w.Set("dir", dir)
	expect(t, checkOnce(t, w), met)
	w.Set("dir", dir+"/gone")
	expect(t, checkOnce(t, w), "dir", dir+"/gone: no such file")
}

// sleeper returns a command that sleeps, and a function that gives its process id once it does.
func sleeper(t *testing.T) (script string, pid func() string) {
	file := filepath.Join(t.TempDir(), "pid")
	return fmt.Sprintf(`sh -c 'echo $$ >"$0"; exec sleep 100' %q`, file), func() (pid string) {
		eventually(t, "the child starts", func() bool {
			text, _ := os.ReadFile(file)
			pid = strings.TrimSpace(string(text))
			return pid != ""
		})
		return pid
	}
}

func expectDead(t *testing.T, pid string) {
	t.Helper()
	state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	if _, missing := err.(*exec.Error); missing { //nolint:errorlint // Output does not wrap
		t.Skip("needs ps")
	}
	if s := strings.TrimSpace(string(state)); s != "" && s[0] != 'Z' {
		t.Errorf("process %s is still there, in state %s", pid, s)
	}
}

func TestNoChildIsLeftBehind(t *testing.T) {
	t.Run("after a timeout", func(t *testing.T) {
		t.Parallel()
		script, pid := sleeper(t)
		w := runWatch("echo working >&2; " + script + " | cat")
		w.Timeout = 2 * time.Second
		expect(t, checkOnce(t, w), "timeout", "timed out after 2s: working;")
		expectDead(t, pid())
	})
	t.Run("in the background", func(t *testing.T) {
		t.Parallel()
		script, pid := sleeper(t)
		expect(t, checkOnce(t, runWatch(script+" & sleep 0.5; echo ready")), met, "ready")
		expectDead(t, pid())
	})
	t.Run("when cancelled", func(t *testing.T) {
		t.Parallel()
		script, pid := sleeper(t)
		ctx, cancel := context.WithCancel(t.Context())
		result := start(t, New("1"), Job{Ctx: ctx, Watch: runWatch("trap '' TERM; " + script + " | cat")})[0]
		child := pid()
		cancel()
		expect(t, await(t, result), "cancelled")
		expectDead(t, child)
	})
}

func TestExitOneMayMeanThatNothingWasFound(t *testing.T) {
	for _, c := range [][4]string{
		{"grep -c ERROR /dev/null", "above", "5", notYet}, {"grep -c ERROR /dev/null", "below", "5", "exit 1"},
		{"grep ERROR /dev/null", "new_item", "true", notYet}, {"grep ERROR /dev/null", "contains", "a", notYet}, {"grep ERROR /dev/null", "lacks", "a", "exit 1"},
		{"echo no such log >&2; exit 1", "new_item", "true", "exit 1"}, {"echo half; exit 1", "contains", "whole", "exit 1"},
	} {
		w := runWatch(c[0])
		w.Question = asking("run", c[0], c[1], c[2])
		if r := checkOnce(t, w); outcome(r) != c[3] || r.Failure == nil && c[1] == "new_item" && !r.Baseline.Listed {
			t.Errorf("%v: got %s", c, asJSON(r))
		}
	}
}
