package render

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/cookie"
	"apollobar/internal/system/process"
)

const (
	// keepSession keeps a browser from deleting the cookies with no expiry, as it ends and as it next starts.
	keepSession = "--restore-last-session"
	// preferences keep the password out of the profile, and have the browser end with its last window where it can.
	preferences = `{"credentials_enable_service": false, "profile": {"password_manager_enabled": false}, "background_mode": {"enabled": false}}`
	// windowPatience bounds each of the two steps that follow the person's: quitting, and reading the cookies.
	windowPatience = time.Minute
)

// Window shows address in an ordinary browser with a new profile, until the person quits that or
// done is closed, and returns all the cookies that it then has. configured is as Find takes it.
func Window(ctx context.Context, configured string, address *url.URL, done <-chan struct{}) (cookies []cookie.Cookie, _ error) {
	program, err := findWindowed(appFolders(), configured)
	if err != nil {
		return nil, err
	}
	profile, err := newProfile()
	if err != nil {
		return nil, browserError(program, err.Error())
	}
	defer profile.remove()
	if err := profile.show(ctx, program, address, done); err != nil {
		return nil, err
	}

	// Only a browser can read its own files. It must not open the tabs again.
	profile.removeSocket()
	os.RemoveAll(filepath.Join(string(profile), "Default", "Sessions"))
	ctx, cancel := context.WithTimeoutCause(ctx, windowPatience, browserError(program, "it did not give up its cookies in time"))
	defer cancel()
	err = profile.drive(ctx, program, append(renderFlags(&url.URL{}), keepSession), func(ctx context.Context, _ *instance) (err error) {
		cookies, err = cookiesOf(ctx)
		return err
	})
	return cookies, err
}

// show starts the browser with no pipe or port to drive it by. Some sites refuse
// a sign-in otherwise, and this way nothing that is typed can reach us.
func (p profile) show(ctx context.Context, program string, address *url.URL, done <-chan struct{}) error {
	folder := filepath.Join(string(p), "Default")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return browserError(program, err.Error())
	}
	if err := os.WriteFile(filepath.Join(folder, "Preferences"), []byte(preferences), 0o600); err != nil {
		return browserError(program, err.Error())
	}
	life, kill := context.WithCancel(ctx)
	defer kill()
	stderr := process.Tail{Size: 8 << 10}
	cmd := p.command(life, program, []string{keepSession, "--window-size=1000,800", address.String()})
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		return browserError(program, err.Error())
	}
	go func() {
		select {
		case <-done:
			cmd.Signal(syscall.SIGINT) // which it takes as Quit, and so writes its cookies
			time.AfterFunc(windowPatience, kill)
		case <-life.Done():
		}
	}()
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return problem.Errorf("browser", "the window of %s failed (%s); sign in on a machine with a screen, or set another browser in config.yaml",
			program, plain.Line(plain.Redact(exitReason(&stderr, err)), 200))
	}
	return nil
}
