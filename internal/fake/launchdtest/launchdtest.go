// Package launchdtest is a strict stand-in for launchctl, for tests. It has the
// real one's exit codes and its race between bootout and bootstrap, and it
// starts and stops the job's program.
package launchdtest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"howett.net/plist"

	"apollobar/internal/client/lease"
	"apollobar/internal/system/home"
)

const (
	label     = "com.apollo.watches"
	stateFile = "launchd.json"
)

// State is launchd's memory. It lives in $HOME.
type State struct {
	// Calls lists the verbs that launchctl was given.
	Calls []string
	// NoGUI is a user who is not logged in at the screen.
	NoGUI bool
	// Disabled lasts until `enable`.
	Disabled bool
	// Quarantined is a plist with that attribute, which macOS 27 does not load. It lasts until `xattr -d`.
	Quarantined bool
	// Refuse is a code that every bootstrap exits with.
	Refuse int

	Loaded bool
	// Lingering counts the calls for which a job outlasts its bootout, and
	// Settling the bootstraps that fail even after it has gone.
	Lingering, Settling int

	PID int
	Dir home.Dir
}

// Read returns the state of the user whose home folder is userHome.
func Read(userHome string) (s State) {
	if data, err := os.ReadFile(filepath.Join(userHome, stateFile)); err == nil {
		must(json.Unmarshal(data, &s))
	}
	return s
}

// Write replaces the state.
func (s State) Write(userHome string) {
	data, err := json.Marshal(s)
	must(err)
	must(os.WriteFile(filepath.Join(userHome, stateFile), data, 0o600))
}

// Link puts a launchctl in folder. It is this test binary, whose TestMain calls Main.
func Link(folder string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return os.Symlink(self, filepath.Join(folder, "launchctl"))
}

// Main acts as launchctl or xattr and exits, if that is the name that this process was started by.
func Main() {
	act := map[string]func(*State, string, []string) (int, string){"launchctl": (*State).do, "xattr": (*State).xattr}[filepath.Base(os.Args[0])]
	if act == nil {
		return
	}
	s := Read(os.Getenv("HOME"))
	code, complaint := act(&s, os.Args[1], os.Args[2:])
	s.Write(os.Getenv("HOME"))
	fmt.Fprint(os.Stderr, complaint)
	syscall.Exit(code) // os.Exit sleeps for a second under the race detector
}

func (s *State) do(verb string, args []string) (code int, complaint string) {
	s.Calls = append(s.Calls, verb)
	if s.Lingering > 0 && !s.agentRuns() {
		s.Lingering--
		s.Loaded = s.Lingering > 0
	}
	domain := fmt.Sprintf("gui/%d", os.Getuid())
	bootstrap := verb == "bootstrap" && len(args) == 2 && args[0] == domain
	switch {
	case !bootstrap && strings.Join(args, " ") != domain+"/"+label:
		return 64, fmt.Sprintf("unexpected target %q", args)
	case s.NoGUI:
		return 125, "Domain does not support specified action"
	case bootstrap:
		return s.bootstrap(args[1])
	case verb == "bootout":
		return s.bootout()
	case verb == "enable":
		s.Disabled = false
		return 0, ""
	case verb == "print" && s.Loaded:
		return 0, ""
	case verb == "print":
		return 113, "Could not find service"
	}
	return 64, "unexpected subcommand " + verb
}

func (s *State) xattr(option string, args []string) (code int, complaint string) {
	switch {
	case option != "-p" && option != "-d", len(args) != 2, filepath.Base(args[1]) != label+".plist":
		return 64, fmt.Sprintf("unexpected arguments %s %q", option, args)
	case !s.Quarantined, args[0] != "com.apple.quarantine":
		return 1, "No such xattr: " + args[0]
	}
	s.Quarantined = option != "-d"
	return 0, ""
}

func (s *State) agentRuns() bool {
	if s.PID == 0 {
		return false
	}
	pid, _ := lease.Holder(s.Dir)
	return pid == s.PID
}

func (s *State) bootout() (code int, complaint string) {
	switch {
	case !s.Loaded:
		return 3, "Boot-out failed: 3: No such process"
	case s.Lingering > 0:
		return 36, "Boot-out failed: 36: Operation now in progress"
	case s.agentRuns():
		must(syscall.Kill(s.PID, syscall.SIGTERM))
	}
	s.Lingering, s.Settling = 4, 1
	return 0, ""
}

func (s *State) bootstrap(path string) (code int, complaint string) {
	const catchAll = "Bootstrap failed: 5: Input/output error"
	var job struct {
		Label, StandardErrorPath string
		ProgramArguments         []string
		EnvironmentVariables     map[string]string
		RunAtLoad                bool
	}
	data, _ := os.ReadFile(path)
	_, err := plist.Unmarshal(data, &job)
	switch {
	case s.Refuse != 0:
		return s.Refuse, fmt.Sprintf("Bootstrap failed: %d", s.Refuse)
	case s.Loaded, s.Quarantined, err != nil, job.Label != label, len(job.ProgramArguments) == 0, !filepath.IsAbs(job.ProgramArguments[0]):
		return 5, catchAll
	case s.Settling > 0:
		s.Settling--
		return 5, catchAll
	case s.Disabled:
		return 119, "Bootstrap failed: 119: Service is disabled"
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&0o022 != 0 {
		return 122, "Bootstrap failed: 122: Path had bad ownership/permissions"
	}

	// As with launchd, a job that loads but cannot start is no error.
	s.Loaded, s.PID, s.Dir = true, 0, home.Dir(job.EnvironmentVariables[home.Variable])
	log, err := os.OpenFile(job.StandardErrorPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil || !job.RunAtLoad {
		return 0, ""
	}
	defer log.Close()
	cmd := exec.Command(job.ProgramArguments[0], job.ProgramArguments[1:]...)
	cmd.Dir, cmd.Stderr = "/", log
	cmd.Env = []string{"PATH=/usr/bin:/bin:/usr/sbin:/sbin"}
	for name, value := range job.EnvironmentVariables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if cmd.Start() == nil {
		s.PID = cmd.Process.Pid
	}
	return 0, ""
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
