// Package desktop hands a link or a file to the person's own programs.
package desktop

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/system/process"
)

// verdictWait is how long an opener gets to fail. Some stay for as long as the browser does.
const verdictWait = 3 * time.Second

// OpenLink opens an http or https address in the browser, and refuses any other.
func OpenLink(ctx context.Context, link string) error {
	if !plain.IsWebLink(link) {
		return errors.New("only http and https links are opened")
	}
	return open(ctx, nil, link)
}

// EditText opens the file at an absolute path in the default text editor.
func EditText(ctx context.Context, path string) error {
	// Without -t, a Mac with no app for .yaml asks the person to choose one.
	return open(ctx, []string{"-t"}, path)
}

// OpenSettings opens a pane of System Settings, on a Mac.
func OpenSettings(ctx context.Context, pane string) error {
	return open(ctx, nil, "x-apple.systempreferences:"+pane)
}

// open keeps target out of its errors, since an address may hold a token.
func open(ctx context.Context, macFlags []string, target string) error {
	cmd := process.Command(context.WithoutCancel(ctx), "xdg-open", target)
	if runtime.GOOS == "darwin" {
		cmd = process.Command(context.WithoutCancel(ctx), "open", append(macFlags, target)...)
	}
	// An editor's terminal would inherit these, and pass for a command of the LaunchAgent.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "APOLLO_") })
	cmd.Kind = process.Independent
	if err := cmd.Start(); err != nil {
		return problem.Errorf("opener", "%v; install it, or open the page or file yourself", err).Wrapping(err)
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		if err != nil {
			return problem.Errorf("opener", "%s failed (%v); check that a default browser and text editor are set", cmd.Args[0], err)
		}
	case <-time.After(verdictWait):
	case <-ctx.Done():
	}
	return nil
}
