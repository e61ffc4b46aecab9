package launchd

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"howett.net/plist"

	"apollobar/internal/client/lease"
	"apollobar/internal/fake/launchdtest"
	"apollobar/internal/system/home"
)

func TestMain(m *testing.M) {
	launchdtest.Main()
	if strings.HasPrefix(filepath.Base(os.Args[0]), "apollo-") {
		actAsAgent()
	}
	os.Exit(m.Run())
}

// actAsAgent takes a moment to stop, as an agent does that is sending, and
// leaves a file behind unless a second signal cut that short.
func actAsAgent() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	dir := home.Dir(os.Getenv(home.Variable))
	if held, err := lease.Claim(dir); err == nil {
		<-ctx.Done()
		stop()
		time.Sleep(200 * time.Millisecond)
		_ = os.WriteFile(dir.File(fmt.Sprint("finished-", os.Getpid())), nil, 0o600)
		held.Release()
	}
	syscall.Exit(0)
}

// mac is a user with Apollo Bar's programs and a stand-in launchctl.
type mac struct {
	*testing.T
	userHome, programs, cli, plist string
	dir                            home.Dir
}

func newMac(t *testing.T) mac {
	root, err := filepath.EvalSymlinks(t.TempDir())
	m := mac{T: t, userHome: filepath.Join(root, "Ann & <Bo>")}
	m.must(err)
	m.programs = filepath.Join(m.userHome, "R&D", "Apollo Bar.app", "Contents", "MacOS")
	m.plist = filepath.Join(m.userHome, "Library", "LaunchAgents", "com.apollo.watches.plist")
	m.dir = home.Dir(filepath.Join(m.userHome, "it's \"my\" data"))
	bin := filepath.Join(m.userHome, "bin")
	m.cli = filepath.Join(bin, "apollo-watch")
	self, err := os.Executable()
	m.must(err, os.MkdirAll(m.programs, 0o755), os.MkdirAll(bin, 0o755), launchdtest.Link(bin))
	m.must(os.Symlink(self, m.program("apollo-bar")), os.Symlink(m.program("apollo-watch"), m.cli))
	m.must(os.WriteFile(m.program("apollo-watch"), []byte("#!/bin/sh\nexec \"${0%/*}/apollo-bar\"\n"), 0o755))
	t.Setenv("HOME", m.userHome)
	t.Setenv("PATH", bin+":/usr/bin:/bin")
	t.Cleanup(func() {
		_, err := StopAgent(context.Background(), m.dir)
		m.must(err)
	})
	return m
}

func (m mac) must(errs ...error) {
	m.Helper()
	for _, err := range errs {
		if err != nil {
			m.Fatal(err)
		}
	}
}

func (m mac) wantError(err error, text string) {
	m.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		m.Fatalf("got error %v, want one with %q", err, text)
	}
}

func (m mac) program(name string) string { return filepath.Join(m.programs, name) }
func (m mac) launchd() launchdtest.State { return launchdtest.Read(m.userHome) }

func (m mac) tryInstall() error {
	_, err := install(m.Context(), m.cli, m.dir, false)
	return err
}

// install returns once the job's process is the agent.
func (m mac) install(headless bool) (pid int) {
	m.Helper()
	path, err := install(m.Context(), m.cli, m.dir, headless)
	if err != nil || path != m.plist {
		m.Fatalf("install = %q, %v", path, err)
	}
	return m.awaitAgent(m.launchd().PID)
}

func (m mac) awaitAgent(want int) int {
	m.Helper()
	if !await(m.Context(), func() bool { pid, ok := lease.Holder(m.dir); return ok && pid == want }) {
		m.Fatalf("process %d did not become the agent", want)
	}
	return want
}

func (m mac) wantFinished(pid int) {
	m.Helper()
	if _, err := os.Stat(m.dir.File(fmt.Sprint("finished-", pid))); err != nil {
		m.Fatalf("agent %d did not stop in its own time: %v", pid, err)
	}
}

func TestThePlist(t *testing.T) {
	m := newMac(t)
	m.install(false)
	data, err := os.ReadFile(m.plist)
	var got map[string]any
	format, parseErr := plist.Unmarshal(data, &got)
	m.must(err, parseErr)
	want := map[string]any{
		"Label":            "com.apollo.watches",
		"ProgramArguments": []any{m.program("apollo-bar")},
		"EnvironmentVariables": map[string]any{
			"PATH": os.Getenv("PATH"), "HOME": m.userHome, "APOLLO_HOME": string(m.dir), "APOLLO_LAUNCH_AGENT": "1",
		},
		"RunAtLoad":                   true,
		"KeepAlive":                   map[string]any{"SuccessfulExit": false},
		"ExitTimeOut":                 uint64(20),
		"ProcessType":                 "Interactive",
		"StandardErrorPath":           m.userHome + "/Library/Logs/com.apollo.watches.log",
		"AssociatedBundleIdentifiers": []any{"com.apollo.bar"},
	}
	if format != plist.XMLFormat || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestInstallReinstallUninstall(t *testing.T) {
	m := newMac(t)
	first := m.install(false)

	m.must(os.Chmod(m.plist, 0o666))
	second := m.install(true)
	m.wantFinished(first)
	installed, err := Inspect(t.Context())
	m.must(err)
	if !installed.Loaded || !installed.Headless || installed.Program != m.program("apollo-watch") || installed.Dir != m.dir {
		t.Errorf("after reinstalling headless: %+v", installed)
	}

	for _, want := range []bool{true, false} {
		if removed, err := Uninstall(t.Context()); removed != want || err != nil {
			t.Fatalf("Uninstall = %v, %v; want %v", removed, err, want)
		}
		m.wantFinished(second)
	}
	if StartsAtLogin() || m.launchd().Loaded {
		t.Error("the LaunchAgent outlived Uninstall")
	}
	m.install(false)
}

func TestInstallTakesOverFromAnAgentStartedByHand(t *testing.T) {
	m := newMac(t)
	byHand := exec.Command(m.program("apollo-bar"))
	byHand.Env = []string{home.Variable + "=" + string(m.dir)}
	m.must(byHand.Start())
	m.awaitAgent(byHand.Process.Pid)
	m.install(false)
	m.must(byHand.Wait())
	m.wantFinished(byHand.Process.Pid)
}

func TestInstallOutlastsLaunchd(t *testing.T) {
	for name, state := range map[string]launchdtest.State{
		"disabled":          {Disabled: true},
		"still stopping":    {Loaded: true, Lingering: 6, Settling: 2},
		"loaded, but ended": {Loaded: true},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			state.Write(m.userHome)
			m.install(false)
		})
	}
}

func TestBootstrapGivesUpOnALastingFailure(t *testing.T) {
	m := newMac(t)
	launchdtest.State{Refuse: 5}.Write(m.userHome)
	m.wantError(bootstrap(t.Context(), m.plist, 3*pollInterval), "bootstrap exited 5")

	launchdtest.State{Refuse: 119}.Write(m.userHome)
	m.wantError(m.tryInstall(), "nothing is being watched")
	if calls := m.launchd().Calls; !slices.Equal(calls, []string{"bootout", "enable", "bootstrap"}) {
		t.Errorf("a refusal that is no race led to %v", calls)
	}
}

func TestWithoutAGUILogin(t *testing.T) {
	m := newMac(t)
	launchdtest.State{NoGUI: true}.Write(m.userHome)
	m.wantError(m.tryInstall(), "logged in at the Mac's screen")
	if removed, err := Uninstall(t.Context()); !removed || err != nil {
		t.Errorf("Uninstall = %v, %v", removed, err)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	for want, spoil := range map[string]func(*mac){
		"needs macOS":        func(m *mac) { m.Setenv("PATH", m.programs) },
		"in a terminal":      func(m *mac) { m.Setenv(ownerVariable, "1") },
		"pass --headless":    func(m *mac) { m.must(os.Remove(m.program("apollo-bar"))) },
		"program's own file": func(m *mac) { m.must(os.Remove(m.program("apollo-watch"))) },
		"translocated": func(m *mac) {
			moved := filepath.Join(m.userHome, "AppTranslocation")
			m.must(os.Rename(m.programs, moved))
			m.cli = filepath.Join(moved, "apollo-watch")
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMac(t)
			spoil(&m)
			m.wantError(m.tryInstall(), want)
			if StartsAtLogin() || len(m.launchd().Calls) > 0 {
				t.Errorf("a refusal wrote the plist or called launchctl: %+v", m.launchd())
			}
		})
	}
}

func TestSomeoneElsesPlistIsLeftAlone(t *testing.T) {
	for _, theirs := range []string{
		`<plist><dict><key>Label</key><string>com.apollo.watches</string><key>ProgramArguments</key><array><string>/bin/apollo-watch</string><string>tick</string></array></dict></plist>`,
		`<plist><dict><key>KeepAlive</key><true/></dict></plist>`,
		"not a plist <",
	} {
		m := newMac(t)
		m.must(os.MkdirAll(filepath.Dir(m.plist), 0o755), os.WriteFile(m.plist, []byte(theirs), 0o644))
		_, uninstallErr := Uninstall(t.Context())
		for _, err := range []error{m.tryInstall(), uninstallErr, SetStartAtLogin(m.dir, false)} {
			m.wantError(err, "not written by Apollo Bar")
		}
		if now, _ := os.ReadFile(m.plist); string(now) != theirs || StartsAtLogin() || len(m.launchd().Calls) > 0 {
			t.Errorf("%q became %q, with calls %v", theirs, now, m.launchd().Calls)
		}
	}
}

func TestStartAtLoginOnlyTouchesThePlist(t *testing.T) {
	m := newMac(t)
	pid := m.install(false)
	calls := len(m.launchd().Calls)
	for _, on := range []bool{false, false, true, true, false} {
		m.must(setStartAtLogin(m.cli, m.dir, on))
		if StartsAtLogin() != on {
			t.Fatalf("StartsAtLogin is not %v", on)
		}
	}
	if now, _ := lease.Holder(m.dir); now != pid || len(m.launchd().Calls) != calls {
		t.Errorf("the agent went from %d to %d, with calls %v", pid, now, m.launchd().Calls)
	}
	if removed, err := Uninstall(t.Context()); !removed || err != nil {
		t.Errorf("Uninstall of a job without its plist = %v, %v", removed, err)
	}
	m.wantFinished(pid)
}

func TestAHomebrewUpgradeDoesNotStrandTheLaunchAgent(t *testing.T) {
	m := newMac(t)
	const inKeg = "/Apollo Bar.app/Contents/MacOS/"
	keg, opt := m.userHome+"/brew/Cellar/apollo-bar/1.2.3", m.userHome+"/brew/opt/apollo-bar"
	m.must(os.MkdirAll(keg+inKeg, 0o755), os.MkdirAll(filepath.Dir(opt), 0o755))
	m.must(os.WriteFile(keg+inKeg+"apollo-bar", nil, 0o755), os.WriteFile(keg+inKeg+"apollo-watch", nil, 0o755))
	want := func(folder string) {
		t.Helper()
		if got, err := command(keg+inKeg+"apollo-watch", false); err != nil || got[0] != folder+inKeg+"apollo-bar" {
			t.Errorf("got %q, %v, want it in %s", got, err, folder)
		}
	}
	want(keg)
	m.must(os.Symlink(keg, opt))
	want(opt)
}

func TestThePlistIsLeftOutOfQuarantine(t *testing.T) {
	m := newMac(t)
	self, err := os.Executable()
	m.must(err, os.Symlink(self, filepath.Join(filepath.Dir(m.cli), "xattr")))
	launchdtest.State{Quarantined: true}.Write(m.userHome)
	m.must(setStartAtLogin(m.cli, m.dir, true))
	if launchdtest.Read(m.userHome).Quarantined {
		t.Fatal("launchd would not load the plist at the next login")
	}
	launchdtest.State{Quarantined: true}.Write(m.userHome)
	m.install(true)
}
