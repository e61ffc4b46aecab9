package notifiers

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// installed has the real programs that tests use, found before PATH is emptied.
var installed = map[string]string{}

// TestMain puts the person's own Messages, Things and desktop out of reach.
func TestMain(m *testing.M) {
	for _, name := range []string{"sqlite3", "ntfy", "mailpit", "dbus-daemon"} {
		installed[name], _ = exec.LookPath(name)
	}
	empty, err := os.MkdirTemp("", "notifiers")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(empty)
	for _, variable := range []string{"PATH", "HOME", "XDG_RUNTIME_DIR"} {
		os.Setenv(variable, empty)
	}
	os.Setenv(busVariable, "unix:path="+filepath.Join(empty, "bus"))
	// A channel that fell back on its real service would reach only a closed port here.
	for _, variable := range []string{"HTTPS_PROXY", "https_proxy"} {
		os.Setenv(variable, "http://127.0.0.1:1")
	}
	m.Run()
}

func need(t *testing.T, program string) string {
	t.Helper()
	if installed[program] == "" {
		t.Skip("needs " + program)
	}
	return installed[program]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// background runs a server until the test ends.
func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A machine is a home folder that is also the whole of PATH.
type machine struct {
	t   *testing.T
	dir string
}

func newMachine(t *testing.T) machine {
	dir := filepath.Join(t.TempDir(), "a home & more?")
	must(t, os.Mkdir(dir, 0o700))
	t.Setenv("HOME", dir)
	t.Setenv("PATH", dir)
	return machine{t, dir}
}

// install writes a stand-in, in which `record` keeps its arguments for calls.
func (m machine) install(name, script string) {
	const prelude = "#!/bin/bash\n[ \"$*\" = --first-run ] && exit\nrecord() { printf '%s\\0' \"$@\" $'\\2' >> \"$HOME/calls\"; }\n"
	must(m.t, os.WriteFile(filepath.Join(m.dir, name), []byte(prelude+script+"\n"), 0o700))
	// macOS can take seconds over a new script's first run, which must not count against a timeout.
	must(m.t, exec.Command(filepath.Join(m.dir, name), "--first-run").Run())
}

func (m machine) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(m.dir, name))
	return string(data)
}

func (m machine) calls() (calls [][]string) {
	records := strings.Split(m.read("calls"), "\x00\x02\x00")
	for _, record := range records[:len(records)-1] {
		calls = append(calls, strings.Split(record, "\x00"))
	}
	return calls
}

func news() Message {
	return Message{
		Key: "k-1", Kind: Resolved, ID: "tickets", Title: "Tickets on sale?", Body: "Sales open on Friday",
		Link: "http://localhost/p?a=1&b=2", ObservedAt: time.Date(2027, 3, 14, 9, 0, 0, 0, time.UTC),
	}
}

// expect compares all but the error, which must hold want's.
func expect(t *testing.T, got, want Result) {
	t.Helper()
	rest := got
	rest.Error = want.Error
	if rest != want || !strings.Contains(got.Error, want.Error) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	expectWellFormed(t, got)
}

func expectWellFormed(t *testing.T, r Result) {
	t.Helper()
	if r.Outcome == Sent {
		if r.Proof == "" || r.Error != "" {
			t.Errorf("%+v: want a proof and no error", r)
		}
	} else if r.Proof != "" || !strings.Contains(r.Error, "; ") || strings.ContainsAny(r.Error, "\n\x1b") {
		t.Errorf("%+v: want no proof, and a cause and a cure on one line", r)
	}
}
