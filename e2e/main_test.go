package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

// bin holds the programs under test.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "apollo-e2e"); err != nil {
		log.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", bin, "apollobar/cmd/...").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	m.Run()
	os.RemoveAll(bin)
}

const (
	trueWatch = "- id: job\n  run: \"true\"\n"
	// The inbox is a file in the person's home folder, where commands run.
	toInbox = "cat >> inbox"
)

// person is a home folder with one command channel.
type person struct {
	t    *testing.T
	home string
	dir  home.Dir
	cli  string
	env  []string
}

func newPerson(t *testing.T, watches, channel string) *person {
	p := &person{t: t, home: t.TempDir(), cli: filepath.Join(bin, "apollo-watch")}
	p.dir = home.Dir(filepath.Join(p.home, "apollo"))
	p.env = append(os.Environ(), "HOME="+p.home, home.Variable+"="+string(p.dir), "DBUS_SESSION_BUS_ADDRESS=unix:path=/nonexistent")
	p.must(p.dir.Create())
	p.write(p.dir.Watches(), watches)
	p.write(p.dir.Config(), "notify: [log]\nfallback: []\nchannels:\n  log:\n    type: command\n    run: |\n      "+channel+"\n")
	return p
}

func (p *person) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *person) write(path, content string) {
	p.t.Helper()
	p.must(os.WriteFile(path, []byte(content), 0o600))
}

func (p *person) file(name string) string { return filepath.Join(p.home, name) }

func (p *person) has(name string) bool {
	_, err := os.Stat(p.file(name))
	return err == nil
}

func (p *person) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.cli, args...)
	cmd.Env = p.env
	return cmd
}

func (p *person) run(args ...string) string {
	p.t.Helper()
	var stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("apollo-watch %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// background starts cmd, and kills it when the test ends.
func (p *person) background(cmd *exec.Cmd) *exec.Cmd {
	p.t.Helper()
	p.must(cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return cmd
}

func (p *person) serve() *exec.Cmd {
	p.t.Helper()
	agent := p.background(p.command("serve"))
	p.eventually("the agent to listen", func() bool { return p.has("apollo/agent.json") })
	return agent
}

func (p *person) eventually(what string, happened func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (p *person) watch(id string) dispatcher.Watch {
	p.t.Helper()
	var w dispatcher.Watch
	p.must(json.Unmarshal([]byte(p.run("show", id, "--json")), &w))
	return w
}

// job is the one watch that most tests have.
func (p *person) job() dispatcher.Watch {
	p.t.Helper()
	return p.watch("job")
}

func (p *person) inbox() []notifiers.Message {
	p.t.Helper()
	content, err := os.ReadFile(p.file("inbox"))
	if !errors.Is(err, fs.ErrNotExist) {
		p.must(err)
	}
	var messages []notifiers.Message
	for line := range bytes.Lines(content) {
		var m notifiers.Message
		p.must(json.Unmarshal(line, &m))
		messages = append(messages, m)
	}
	return messages
}

func (p *person) wantInbox(kinds ...notifiers.Kind) {
	p.t.Helper()
	var got []notifiers.Kind
	for _, m := range p.inbox() {
		got = append(got, m.Kind)
	}
	if !slices.Equal(got, kinds) {
		p.t.Fatalf("got %v, want %v: %+v", got, kinds, p.inbox())
	}
}
