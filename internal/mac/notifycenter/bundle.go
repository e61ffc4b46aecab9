package notifycenter

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"apollobar/internal/system/process"
)

const (
	bundleID = "com.apollo.bar"
	// mainProgram is the bundle's CFBundleExecutable.
	mainProgram = "apollo-bar"
	// lsregister is not on PATH, where a stand-in for it may be.
	lsregister = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)

// EnterBundle replaces a process that was started through a symlink into the
// bundle with one started by its real path, with the same arguments. macOS
// looks for the bundle beside the link, and would find none. In any other case,
// failure included, it just returns. Call it before anything has been done.
func EnterBundle() {
	system("").enterBundle()
}

func (c center) enterBundle() {
	if target := resolve(c.executable); c.bundled() && target != c.executable {
		_ = syscall.Exec(target, os.Args, os.Environ()) // connect explains what follows from a failure
	}
}

// Poster returns the program to send with in place of program. Of those in a
// bundle, Notification Center serves only the main one.
func Poster(program string) string {
	if bundle := bundleOf(program); bundle != "" {
		if main, err := exec.LookPath(filepath.Join(bundle, "Contents", "MacOS", mainProgram)); err == nil {
			return main
		}
	}
	return program
}

// Register makes the app at bundle known to LaunchServices. If an app that it
// does not know asks for permission, macOS raises no prompt and stores a refusal.
func Register(ctx context.Context, bundle string) error { return launchServices(ctx, "-f", bundle) }

// Unregister withdraws a copy of the app, even a deleted one. With a stale
// record, a click on a banner can bring a dialog that calls the app damaged.
func Unregister(ctx context.Context, bundle string) error { return launchServices(ctx, "-u", bundle) }

func launchServices(ctx context.Context, flag, bundle string) error {
	program, err := exec.LookPath("lsregister")
	if err != nil {
		program = lsregister
	}
	ctx, cancel := context.WithTimeout(ctx, registerWait)
	defer cancel()
	// Records go by the real path, of which a deleted bundle still has the folder.
	bundle = filepath.Join(resolve(filepath.Dir(bundle)), filepath.Base(bundle))
	if err := process.Command(ctx, program, flag, bundle).Run(); err != nil {
		return fmt.Errorf("lsregister %s failed: %w", flag, err)
	}
	return nil
}

func (c center) bundled() bool { return c.bridge != nil && bundleOf(c.executable) != "" }

// bundleOf returns the app that program is part of, or "".
func bundleOf(program string) string {
	if app, inside := strings.CutSuffix(filepath.Dir(resolve(program)), ".app/Contents/MacOS"); inside {
		return app + ".app"
	}
	return ""
}

// isTemporary includes a download that macOS has translocated.
func isTemporary(bundle string) bool {
	return strings.HasPrefix(bundle, "/private/tmp/") || strings.HasPrefix(bundle, "/private/var/folders/")
}

func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
