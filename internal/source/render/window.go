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
	// signingIn keeps the password out of the profile, and the cookies with no expiry in it when the last window closes.
	signingIn = `{"credentials_enable_service": false, "session": {"restore_on_startup": 1}, "background_mode": {"enabled": false}}`
	// A browser drops those cookies as it next starts, unless it is to restore its session or has crashed. Brave heeds only the latter.
	restore    = "--restore-last-session"
	afterCrash = `{"profile": {"exit_type": "Crashed"}}`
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
	if err := profile.prefer(afterCrash); err != nil {
		return nil, browserError(program, err.Error())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, windowPatience, browserError(program, "it did not give up its cookies in time"))
	defer cancel()
	err = profile.drive(ctx, program, append(renderFlags(&url.URL{}), restore), func(ctx context.Context, _ *instance) (err error) {
		cookies, err = cookiesOf(ctx)
		return err
	})
	return cookies, err
}

// show starts the browser with no pipe or port to drive it by. Some sites refuse
// a sign-in otherwise, and this way nothing that is typed can reach us.
func (p profile) show(ctx context.Context, program string, address *url.URL, done <-chan struct{}) error {
	if err := p.prefer(signingIn); err != nil {
		return browserError(program, err.Error())
	}
	life, kill := context.WithCancel(ctx)
	defer kill()
	stderr := process.Tail{Size: 8 << 10}
	cmd := p.command(life, program, []string{"--window-size=1000,800", address.String()})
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
