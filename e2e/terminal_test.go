package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// shell is a person's interactive shell, in a terminal of 30 by 100.
type shell struct {
	*person
	keyboard *os.File
	mu       sync.Mutex
	screen   bytes.Buffer
}

func newShell(t *testing.T) *shell {
	s := &shell{person: newPerson(t, "", toInbox)}
	bash := exec.Command("bash", "--norc", "--noediting", "-ib")
	bash.Dir, bash.Env = s.home, slices.Concat(s.env, []string{"PS1=ready> ", "PATH=" + bin + ":" + os.Getenv("PATH")})
	var err error
	s.keyboard, err = pty.StartWithSize(bash, &pty.Winsize{Rows: 30, Cols: 100})
	s.must(err)
	go io.Copy(s, s.keyboard) //nolint:errcheck // it ends with the shell
	t.Cleanup(func() {
		_ = bash.Process.Kill()
		_ = bash.Wait()
		if s.mu.Lock(); t.Failed() {
			t.Logf("the screen ends with %q", &s.screen)
		}
	})
	s.press("", "ready> ")
	return s
}

func (s *shell) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.screen.Write(p)
}

// press types keys, and reads the screen up to each of the texts in turn.
func (s *shell) press(keys string, texts ...string) {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	s.must(err)
	for _, text := range texts {
		s.eventually(text, func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			at := strings.Index(s.screen.String(), text)
			if at >= 0 {
				s.screen.Next(at + len(text))
			}
			return at >= 0
		})
	}
}

func (s *shell) wantLast(title, body string) {
	s.t.Helper()
	inbox := s.inbox()
	if len(inbox) == 0 || !strings.HasPrefix(inbox[len(inbox)-1].Title, title) || !strings.HasSuffix(inbox[len(inbox)-1].Body, body) {
		s.t.Fatalf("want %q ending in %q, got %+v", title, body, inbox)
	}
}

func TestExecLeavesTheCommandItsTerminal(t *testing.T) {
	s := newShell(t)
	s.write(s.file("job"), `test -t 0 && test -t 1 && test -t 2 && stty size
stty -echo; echo Password:; read secret </dev/tty; stty echo
trap 'stty size' WINCH; echo "${#secret} letters"; until test -f go; do sleep 0.05; done; exit 4`)
	// The first line has the size, and macOS sets pendin by itself.
	s.write(s.file("modes"), `stty -a | sed 1d | tr -s ' \t' '\n\n' | grep -v pendin`)
	s.press("sh modes > before; apollo-watch exec -- sh job; echo code $?; sh modes | cmp - before && echo $((6*7))\n", "30 100\r\n", "Password:")
	s.press("hunter2\r", "7 letters")
	s.must(pty.Setsize(s.keyboard, &pty.Winsize{Rows: 40, Cols: 120}))
	s.press("", "40 120")
	s.write(s.file("go"), "")
	s.press("", "code 4\r\n42")
	s.wantLast("Failed: sh job", "30 100\nPassword:\n7 letters\n40 120")
}

func TestExecLeavesTheCommandCtrlCAndCtrlZ(t *testing.T) {
	for name, redirect := range map[string]string{"whole": "", "no input": "</dev/null", "no output": ">log"} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			s.write(s.file("job"), `trap 'echo caught >&2; trap - INT' INT; test -t 2 && echo begun >&2; while :; do sleep 0.05; done`)
			s.press("apollo-watch exec -- sh job "+redirect+"\n", "begun\r\n")
			s.press("\x03", "caught")
			s.press("\x1a", "Stopped", "ready> ")
			s.press("bg\n", "ready> ")
			s.press("sleep 0.5; jobs\n", "Running", "ready> ")
			s.press("fg\n", "sh job")
			s.eventually("the job to have the terminal", func() bool {
				group, _ := unix.IoctlGetInt(int(s.keyboard.Fd()), unix.TIOCGPGRP)
				session, _ := unix.Getsid(group)
				return group != session
			})
			s.press("\x03", "ready> ")
			s.press("echo code $?\n", "code 130")
			s.wantLast("Stopped: sh job", "")
		})
	}
}

func TestCtrlCInExecEndsTheLoopAroundIt(t *testing.T) {
	const loop = `for i in 1 2; do apollo-watch exec -- sh -c 'echo round $(($0*7)); exec sleep 600' $i; done`
	for name, line := range map[string]string{"typed": loop, "in a script": "bash loop"} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			s.write(s.file("loop"), loop)
			s.press(line+"\n", "round 7")
			s.press("\x03", "ready> ")
			s.wantLast("Stopped: sh -c", "")
		})
	}
}
