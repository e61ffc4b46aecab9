// Package networktest is a strict stand-in for scutil, for tests.
package networktest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const scutil = `#!/bin/sh
[ "$*" = --proxy ] || exit 64
exec /bin/cat "${0%/*}/answer"
`

// Mac leaves the test with no proxy variables, and with a scutil that prints
// settings. It returns the file that holds them.
func Mac(t *testing.T, settings string) (file string) {
	t.Helper()
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	file = filepath.Join(bin, "answer")
	if err := errors.Join(os.WriteFile(file, []byte(settings), 0o600), os.WriteFile(filepath.Join(bin, "scutil"), []byte(scutil), 0o700)); err != nil {
		t.Fatal(err)
	}
	return file
}

// Through is the settings of a Mac whose web proxy listens at address.
func Through(address net.Addr) string {
	host, port, _ := net.SplitHostPort(address.String())
	return fmt.Sprintf("<dictionary> {\n  HTTPEnable : 1\n  HTTPPort : %[2]s\n  HTTPProxy : %[1]s\n  HTTPSEnable : 1\n  HTTPSPort : %[2]s\n  HTTPSProxy : %[1]s\n}\n", host, port)
}
