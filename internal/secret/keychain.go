package secret

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"

	"apollobar/internal/problem"
)

const (
	// service is the name under which the keychain lists our secrets.
	service = "Apollo Bar"
	// MaxBytes is a little less than fits on a line of macOS's security program.
	MaxBytes = 2800
	// patience is how long anyone waits for the keychain, which may be asking for its password.
	patience = 10 * time.Second
	// abandon is when a question to the keychain is taken to be lost, and may be asked again.
	abandon = 10 * time.Minute
)

// ErrNoKeychain is wrapped by the error on a system that has none.
var ErrNoKeychain = errors.New("there is no keychain here")

// ErrNotFound is wrapped by the error for what the keychain does not hold.
var ErrNotFound = keyring.ErrNotFound

// lookups shares a question that is under way, so that a locked keychain puts up one prompt and not one for each check.
var lookups singleflight.Group

func get(ctx context.Context, name string) (string, error) {
	return await(ctx, name, lookups.DoChan(name, func() (any, error) {
		defer time.AfterFunc(abandon, func() { lookups.Forget(name) }).Stop()
		return read(name)
	}))
}

// read is a variable so that a test can make it slow on a fake clock.
var read = func(name string) (string, error) {
	if err := reach(); err != nil {
		return "", err
	}
	return system.Get(service, name)
}

// Set stores a secret, in place of any of that name.
func Set(ctx context.Context, name, value string) error {
	switch {
	case value == "":
		return problem.Errorf(Class, "the secret is empty; type or paste its value")
	case len(value) > MaxBytes:
		return problem.Errorf(Class, "the secret is longer than the limit of %d bytes; give the token alone", MaxBytes)
	case !isOneLine(value):
		return problem.Errorf(Class, "the secret has a line break or a control character; give the token alone, on one line")
	}
	if err := CheckName(name); err != nil {
		return err
	}
	return keep(ctx, name, value)
}

func keep(ctx context.Context, name, value string) error {
	return change(ctx, name, func() error {
		if err := system.Set(service, name, value); err != nil {
			return err
		}
		// On a Mac the value goes through security's interactive mode, whose exit code is no proof.
		if stored, _ := system.Get(service, name); stored != value {
			return errors.New("it did not keep the value")
		}
		return nil
	})
}

// Remove deletes a secret.
func Remove(ctx context.Context, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	err := change(ctx, name, func() error { return system.Delete(service, name) })
	if errors.Is(err, keyring.ErrNotFound) {
		return problem.Errorf(Class, "there is no secret named %s; check its spelling", name)
	}
	return err
}

func change(ctx context.Context, name string, do func() error) error {
	done := make(chan singleflight.Result, 1)
	go func() {
		err := reach()
		if err == nil {
			err = do()
		}
		done <- singleflight.Result{Val: "", Err: err}
	}()
	_, err := await(ctx, name, done)
	return err
}

// await puts a limit on go-keyring, which has none.
func await(ctx context.Context, name string, done <-chan singleflight.Result) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case result := <-done:
		return result.Val.(string), explain(name, result.Err)
	case <-ctx.Done():
		return "", problem.Errorf(Class, "the keychain did not answer in time about the secret %s; unlock it, or answer its prompt", name)
	}
}

func explain(name string, err error) error {
	refusal, _ := errors.AsType[dbus.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, keyring.ErrNotFound):
		return problem.Errorf(Class, "there is no secret named %s; store it with: apollo-watch secret set %s", name, name).Wrapping(err)
	case errors.Is(err, ErrNoKeychain), strings.HasSuffix(refusal.Name, ".ServiceUnknown"):
		return problem.Errorf(Class, "%v to hold the secret %s; start a Secret Service such as gnome-keyring, or use ${env:NAME}", ErrNoKeychain, name).
			Wrapping(ErrNoKeychain)
	}
	return problem.Errorf(Class, "the keychain is locked or refused the secret %s (%v); unlock it, and allow access if it asks", name, err)
}

// reach keeps go-keyring from launching a session bus of its own, on which there would be no keychain.
func reach() error {
	if runtime.GOOS == "darwin" {
		return nil
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return ErrNoKeychain
	}
	return bus.Close()
}
