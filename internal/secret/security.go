package secret

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/zalando/go-keyring"

	"apollobar/internal/system/process"
)

// store is the part of go-keyring that is used.
type store struct {
	Get    func(service, name string) (string, error)
	Set    func(service, name, value string) error
	Delete func(service, name string) error
}

var system = func() store {
	if runtime.GOOS == "darwin" {
		return security("/usr/bin/security").store()
	}
	return store{keyring.Get, keyring.Set, keyring.Delete}
}()

// security is the path of macOS's program of that name. go-keyring would start it
// with fork, which on macOS 26 can leave a copy of the agent spinning for ever.
type security string

const (
	// encoded marks a value in base64, as go-keyring does. security prints anything but ASCII in hex.
	encoded = "go-keyring-base64:"
	// noSuchItem is the exit code for errSecItemNotFound.
	noSuchItem = 44
)

func (s security) store() store { return store{s.get, s.set, s.delete} }

func (s security) get(service, name string) (string, error) {
	output, err := s.run("", "find-generic-password", "-s", service, "-a", name, "-w")
	value, isEncoded := strings.CutPrefix(strings.TrimSpace(output), encoded)
	if err != nil || !isEncoded {
		return value, err
	}
	decoded, err := base64.StdEncoding.DecodeString(value)
	return string(decoded), err
}

// set keeps the value out of the list of processes. No name has a quotation mark.
func (s security) set(service, name, value string) error {
	value = encoded + base64.StdEncoding.EncodeToString([]byte(value))
	_, err := s.run(fmt.Sprintf("add-generic-password -U -s '%s' -a %s -w %s\n", service, name, value), "-i")
	return err
}

func (s security) delete(service, name string) error {
	_, err := s.run("", "delete-generic-password", "-s", service, "-a", name)
	return err
}

func (s security) run(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), abandon)
	defer cancel()
	cmd := process.Command(ctx, string(s), args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*process.ExitError](err); ok && exit.Code == noSuchItem {
		err = keyring.ErrNotFound
	}
	if err != nil {
		return "", err
	}
	return string(output), nil
}
