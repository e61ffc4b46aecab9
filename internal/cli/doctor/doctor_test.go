package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"howett.net/plist"

	"apollobar/dispatcher"
	"apollobar/internal/client/lease"
	"apollobar/internal/fake/launchdtest"
	"apollobar/internal/system/home"
)

func TestMain(m *testing.M) {
	launchdtest.Main()
	os.Exit(m.Run())
}

const logOnly = "notify: [log]\nchannels:\n  log: {type: command, run: cat}\n"

// machine has a working channel, and on PATH only what a test puts there.
type machine struct {
	*testing.T
	root string
	dir  home.Dir
}

func newMachine(t *testing.T) machine {
	root := t.TempDir()
	m := machine{t, root, home.Dir(filepath.Join(root, "data"))}
	t.Setenv("HOME", root)
	t.Setenv("PATH", root)
	t.Setenv(home.Variable, string(m.dir))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(root, "no-bus"))
	m.write("data/config.yaml", logOnly)
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(name, content string) {
	path := filepath.Join(m.root, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(content), 0o700))
}

func (m machine) examine() []Line {
	return Examine(m.Context(), m.dir, dispatcher.OpenReadOnly(m.dir).Snapshot())
}

func want(t *testing.T, lines []Line, subject string, level Level, text string) {
	t.Helper()
	for _, line := range lines {
		if line.Subject == subject && line.Level == level && strings.Contains(line.Text, text) {
			return
		}
	}
	t.Errorf("no line {%s %s …%s…} in %v", subject, level, text, lines)
}

func TestAWorkingSetUpHasNothingBad(t *testing.T) {
	m := newMachine(t)
	m.write("data/watches.yaml", "- {id: a, run: 'true'}\n")
	held, err := lease.Claim(m.dir)
	m.must(err)
	defer held.Release()
	lines := m.examine()
	want(t, lines, "watches.yaml", OK, "1 valid watch")
	want(t, lines, "agent", OK, "running")
	want(t, lines, "channel things", Note, "not in use")
	for _, line := range lines {
		if line.Level == Bad || line.Subject == "browser" {
			t.Errorf("unexpected %v", line)
		}
	}
}

func TestFiles(t *testing.T) {
	const (
		watches, config = "data/watches.yaml", "data/config.yaml"
		phone           = logOnly + "  phone: {type: imessage, to: '+15555550123'}\n"
		rendered        = "- {id: a, url: 'http://localhost/', contains: x, render: true}\n"
		program         = "#!/bin/sh\n"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  Line
	}{
		"no watches":            {nil, Line{"watches.yaml", Note, "no watches yet"}},
		"invalid entries":       {files{watches: "- id: a\n- id: b\n"}, Line{"watches.yaml", Bad, "lists 1 more"}},
		"unknown channel":       {files{watches: "- {id: a, run: x, notify: lgo}\n"}, Line{"watches.yaml", Bad, "line 1 (a): unknown channel"}},
		"unreadable watches":    {files{watches + "/x": ""}, Line{"watches.yaml", Bad, "watches.yaml"}},
		"unreadable config":     {files{config: "channels: [\n", watches: rendered}, Line{"config.yaml", Bad, "line"}},
		"unknown fallback":      {files{config: "fallback: [x]\n"}, Line{"config.yaml", Bad, "fallback: unknown channel"}},
		"damaged state":         {files{"data/watches_state.json": "{"}, Line{"state", Bad, "watches_state.json"}},
		"unused, broken":        {files{config: logOnly + "  push: {type: ntfy}\n"}, Line{"channel push", Note, "not in use"}},
		"used, broken":          {files{config: "notify: push\nchannels:\n  push: {type: ntfy}\n"}, Line{"channel push", Bad, "url"}},
		"used by a watch":       {files{config: phone, watches: "- {id: a, run: x, notify: Phone}\n"}, Line{"channel phone", Bad, "osascript"}},
		"a fallback":            {files{config: phone + "fallback: phone\n"}, Line{"channel phone", Note, "only a fallback"}},
		"program found":         {files{config: phone, "osascript": program}, Line{"channel phone", OK, "osascript"}},
		"no Full Disk Access":   {files{config: phone, "sqlite3": program + "exit 23"}, Line{"Full Disk Access", Note, "Privacy & Security"}},
		"the terminal's access": {files{config: phone, "sqlite3": program + "echo 7", "Library/Messages/chat.db": ""}, Line{"Full Disk Access", Note, "the app needs its own"}},
		"no browser":            {files{config: "browser: /no/chrome\n", watches: rendered}, Line{"browser", Bad, "/no/chrome"}},
		"a browser":             {files{config: "browser: /bin/sh\n", watches: rendered}, Line{"browser", OK, "/bin/sh"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for name, content := range c.files {
				m.write(name, content)
			}
			want(t, m.examine(), c.want.Subject, c.want.Level, c.want.Text)
		})
	}
}

func TestWhatOnlyTheAgentKnows(t *testing.T) {
	m := newMachine(t)
	m.must(os.Chmod(string(m.dir), 0o755))
	lines := Examine(t.Context(), m.dir, dispatcher.Snapshot{Faults: []dispatcher.Fault{
		{Key: dispatcher.WatchesFault, Text: "vanished"}, {Key: "saving", Text: "disk full"}, {Key: "agent", Text: "no answer"},
	}})
	want(t, lines, "watches.yaml", Bad, "vanished")
	want(t, lines, "fault", Bad, "disk full")
	want(t, lines, "agent", Bad, "no answer")
	want(t, lines, "state", Note, "chmod 700")

	lines = Examine(t.Context(), m.dir, dispatcher.Snapshot{Watches: []dispatcher.Watch{{ID: "a", AlertPending: true}}})
	want(t, lines, "watches.yaml", Bad, "apollo-watch show a")
}

func TestLaunchAgent(t *testing.T) {
	const path = "Library/LaunchAgents/com.apollo.watches.plist"
	m := newMachine(t)
	install := func(dir home.Dir, arguments ...string) {
		job, err := plist.Marshal(map[string]any{
			"ProgramArguments":     arguments,
			"EnvironmentVariables": map[string]string{"APOLLO_HOME": string(dir), "APOLLO_LAUNCH_AGENT": "1"},
		}, plist.XMLFormat)
		m.must(err)
		m.write(path, string(job))
	}
	want(t, m.examine(), "LaunchAgent", Note, "needs macOS")
	m.must(launchdtest.Link(m.root))
	want(t, m.examine(), "LaunchAgent", Note, "not installed")
	want(t, m.examine(), "agent", Note, "not running")
	want(t, m.examine(), "signature", Note, "not the one inside")
	m.write(path, "<plist><dict/></plist>")
	want(t, m.examine(), "LaunchAgent", Bad, "not written by Apollo Bar")
	install(m.dir, "/moved/apollo-watch", "serve")
	want(t, m.examine(), "LaunchAgent", Bad, "is gone; run `apollo-watch install --headless`")
	install("/elsewhere", "/bin/sh")
	want(t, m.examine(), "LaunchAgent", Note, "/elsewhere")
	install(m.dir, "/bin/sh")
	want(t, m.examine(), "LaunchAgent", Note, "not loaded")
	launchdtest.State{Loaded: true}.Write(m.root)
	want(t, m.examine(), "LaunchAgent", OK, "at login")
	want(t, m.examine(), "agent", Bad, "installed but not running")
}

func TestSignature(t *testing.T) {
	const ours = `Identifier=com.apollo.bar\n`
	for text, c := range map[string]struct {
		folder, verify, display, quarantine string
		level                               Level
	}{
		"valid, as com.apollo.bar": {"Applications", "0", ours + "Signature size=1720", "1", OK},
		"SIGN_IDENTITY":            {"Applications", "0", ours + "Signature=adhoc", "1", Note},
		`Ann'\''s/Apollo Bar.app'`: {"Ann's", "0", ours, "0", Note},
		"not signed as":            {"Applications", "0", `Identifier=a.out\nSignature=adhoc`, "1", Bad},
		"a sealed resource":        {"Applications", "1", ours, "1", Bad},
		"translocated":             {"AppTranslocation/1F/d", "0", ours, "0", Bad},
	} {
		m := newMachine(t)
		// codesign prints everything on stderr.
		m.write("codesign", "#!/bin/sh\nexec >&2\ncase \"$*\" in\n"+
			"'--verify --deep --strict '*.app) echo a sealed resource is missing; exit "+c.verify+";;\n"+
			"'--display --verbose '*.app) printf '"+c.display+"';;\n*) exit 2;;\nesac\n")
		m.write("xattr", "#!/bin/sh\nexit "+c.quarantine)
		program, link := c.folder+"/Apollo Bar.app/Contents/MacOS/apollo-watch", filepath.Join(m.root, "apollo-watch")
		m.write(program, "")
		m.must(os.Symlink(program, link))
		want(t, bundleLines(t.Context(), link), "signature", c.level, text)
	}
}
