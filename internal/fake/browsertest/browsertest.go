// Package browsertest is a strict stand-in for osascript on a Mac that has a browser, for tests.
package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const variable = "BROWSERTEST_MAC"

// Mac has one app installed, which is in front.
type Mac struct {
	ID, Name string
	// Tab is what its dictionary calls the front tab, if it has such a word, and Address is that tab's.
	Tab, Address string
	NoWindow     bool
	// Quits is an app that is closed by the time that it is asked.
	Quits bool
	// Error is the number that every event fails with.
	Error int
}

// Use puts the stand-in on PATH. It is this test binary, whose TestMain calls Main.
// The test fails if a script starts the app.
func (m Mac) Use(t testing.TB) {
	self, err := os.Executable()
	folder := t.TempDir()
	if err == nil {
		err = os.Symlink(self, filepath.Join(folder, "osascript"))
	}
	if err != nil {
		t.Fatal(err)
	}
	started := filepath.Join(folder, "started")
	described, _ := json.Marshal(session{m, started})
	t.Setenv(variable, string(described))
	t.Setenv("PATH", folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Cleanup(func() {
		if _, err := os.Stat(started); err == nil {
			t.Errorf("%s was started", m.Name)
		}
	})
}

type session struct {
	Mac
	// Started is the file to make if a script starts the app.
	Started string
}

// Main acts as osascript and exits, if that is the name that this process was started by.
func Main() {
	var s session
	if filepath.Base(os.Args[0]) != "osascript" || json.Unmarshal([]byte(os.Getenv(variable)), &s) != nil {
		return
	}
	result, number := s.run(os.Args[1:])
	if number != 0 {
		fmt.Fprintf(os.Stderr, "12:34: execution error: %s (%d)\n", result, number)
		syscall.Exit(1)
	}
	fmt.Println(result)
	syscall.Exit(0) // os.Exit sleeps for a second under the race detector
}

const (
	noSuchObject = -1728
	invalidIndex = -1719
	syntaxError  = -2741
)

var (
	ifRunning = regexp.MustCompile(`^if application id "([^"]+)" is running then$`)
	tell      = regexp.MustCompile(`^tell application id "([^"]+)"$`)
	getURL    = regexp.MustCompile(`^(if \(count of windows\) > 0 then )?return URL of (\w+ tab) of front window$`)
)

func (s session) run(args []string) (result string, number int) {
	if len(args) == 4 && slices.Equal(args[:3], []string{"-l", "JavaScript", "-e"}) && strings.Contains(args[3], "NSWorkspace") {
		return s.ID + "\n" + s.Name, 0
	}
	var lines []string
	for ; len(args) >= 2 && args[0] == "-e"; args = args[2:] {
		lines = append(lines, args[1])
	}
	if len(args) > 0 && args[0] != "--" {
		return "illegal option", syntaxError
	}
	// All of a script is compiled before any of it runs.
	for _, line := range lines {
		named, asked := append(ifRunning.FindStringSubmatch(line), tell.FindStringSubmatch(line)...), getURL.FindStringSubmatch(line)
		switch {
		case named != nil && named[1] != s.ID:
			return "Can’t get application id.", noSuchObject
		case asked != nil && asked[2] != s.Tab,
			named == nil && asked == nil && !slices.Contains([]string{"end tell", "end if", `return ""`}, line):
			return "Expected end of line but found identifier.", syntaxError
		}
	}
	return s.perform(lines)
}

func (s session) perform(lines []string) (result string, number int) {
	for _, line := range lines {
		asked := getURL.FindStringSubmatch(line)
		switch {
		case s.Quits && ifRunning.MatchString(line):
			return "", 0
		case asked == nil:
		case s.Quits:
			_ = os.WriteFile(s.Started, nil, 0o600)
		case s.Error != 0:
			return "Fehler bei " + s.Address + ".", s.Error
		case !s.NoWindow:
			return s.Address, 0
		case asked[1] == "":
			return "Can’t get window 1. Invalid index.", invalidIndex
		}
	}
	return "", 0
}
