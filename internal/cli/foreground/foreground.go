// Package foreground runs a person's command as their shell would, and keeps its last lines.
package foreground

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"apollobar/internal/plain"
	"apollobar/internal/system/process"
)

// Ending is how a command ended.
type Ending struct {
	// Code is as a shell gives it: 128 and the number, if Signal ended it.
	Code   int
	Signal syscall.Signal
	// LastLines are from both its outputs, as plain text with credentials hidden.
	LastLines string

	// keptCtrlC says that the command's terminal had a Ctrl-C which the real one never made a signal of.
	keptCtrlC bool
}

// PassOnInterrupt ends this process as an interrupt ended the command, and otherwise
// returns. A shell's loop or script goes on after a mere exit code of 130.
func (e Ending) PassOnInterrupt() {
	if e.Signal != syscall.SIGINT {
		return
	}
	target := os.Getpid()
	if e.keptCtrlC {
		target = 0 // all that the real terminal would have interrupted
	}
	signal.Reset(syscall.SIGINT)
	_ = syscall.Kill(target, syscall.SIGINT)
	time.Sleep(time.Second) // the signal comes on another thread
}

// Run runs a program with this process's input, outputs and environment. After
// an error it has not run, and Code is what a shell would give.
func Run(args []string) (Ending, error) {
	notStarted := func(err error) (Ending, error) {
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
			return Ending{Code: 127}, err
		}
		return Ending{Code: 126}, err
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		return notStarted(errors.Unwrap(err))
	}
	if isBareScript(path) {
		args = append([]string{"/bin/sh", "--", path}, args[1:]...)
	}
	last := process.Tail{Size: keptBytes}
	t, err := openTerminal(&last)
	if err != nil {
		return notStarted(err)
	}
	cmd := command(args, t, &last)

	signals := make(chan os.Signal, 4)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	if err = cmd.Start(); err != nil {
		t.close()
		return notStarted(err)
	}
	wasInForeground := inForeground()
	go func() {
		for s := range signals {
			// On a terminal that we share, what the keyboard sent has reached it already.
			shared := cmd.Kind == process.Foreground && (wasInForeground || inForeground())
			if typed := s == syscall.SIGINT || s == syscall.SIGQUIT; !typed || !shared {
				cmd.Signal(s.(syscall.Signal))
			}
		}
	}()
	err = cmd.Wait()
	// A window that closes hangs up more than once, and there is news to tell. One that came during signal.Ignore would be fatal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	t.close()

	ending := Ending{LastLines: lastLines(last.String()), keptCtrlC: t != nil && t.keyboard != nil && t.keyboard.hadCtrlC.Load()}
	if exit, ok := errors.AsType[*process.ExitError](err); ok {
		ending.Code, ending.Signal = exit.Code, exit.Signal
	} else if err != nil { // its output had nowhere to go
		ending.Signal = syscall.SIGPIPE
	}
	if ending.Signal != 0 {
		ending.Code = 128 + int(ending.Signal)
	}
	return ending, nil
}

// isBareScript reports whether a program is text with no #! line, which only a shell will run.
func isBareScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 80))
	return err == nil && !bytes.HasPrefix(head, []byte("#!")) && !bytes.Contains(head, []byte{0})
}

func command(args []string, t *terminal, last *process.Tail) *process.Cmd {
	cmd := process.Command(context.Background(), args[0], args[1:]...)
	cmd.Kind, cmd.Stdin = process.Foreground, os.Stdin
	if t != nil && t.keyboard != nil {
		cmd = process.Self(context.Background(), append([]string{attachArgument}, args...)...)
		cmd.Kind, cmd.Stdin = process.Independent, t.theirs
	}
	output := func(file *os.File) io.Writer {
		if isTerminal(file) {
			return t.theirs
		}
		return io.MultiWriter(last, file)
	}
	cmd.Env, cmd.Stdout, cmd.Stderr = os.Environ(), output(os.Stdout), output(os.Stderr)
	cmd.Inherit = true
	out, _ := os.Stdout.Stat()
	if errs, err := os.Stderr.Stat(); err == nil && os.SameFile(out, errs) {
		cmd.Stderr = cmd.Stdout // one pipe keeps their order
	}
	return cmd
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

const (
	keptBytes = 16 << 10
	keptLines = 10
	lineWidth = 200
)

// lastLines is the end of output as it stands on the screen.
func lastLines(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		// Of a progress bar, only its last state stays on the screen.
		shown := ""
		for state := range strings.SplitSeq(plain.Text(line), "\n") {
			if state = strings.TrimRight(state, " \t"); state != "" {
				shown = state
			}
		}
		if shown != "" {
			lines = append(lines, plain.Shorten(plain.RedactOutput(shown), lineWidth))
		}
	}
	return strings.Join(lines[max(0, len(lines)-keptLines):], "\n")
}
