package process

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func output(t *testing.T, script string) string {
	t.Helper()
	out, err := Bash(t.Context(), script).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func TestPathGainsHomebrewLast(t *testing.T) {
	const system = "/usr/bin:/bin:/usr/sbin:/sbin"
	for path, want := range map[string]string{
		system:                    system + ":/opt/homebrew/bin:/opt/homebrew/sbin:/usr/local/bin",
		"":                        system + ":/opt/homebrew/bin:/opt/homebrew/sbin:/usr/local/bin",
		"/opt/homebrew/bin:/mine": "/opt/homebrew/bin:/mine:/opt/homebrew/sbin:/usr/local/bin",
	} {
		t.Setenv("PATH", path)
		if got := output(t, `echo "$PATH"`); got != want {
			t.Errorf("%q became %q, want %q", path, got, want)
		}
	}
}

func TestAHomebrewToolIsFound(t *testing.T) {
	defer func(folders []string) { homebrew = folders }(homebrew)
	homebrew = []string{t.TempDir()}
	if err := os.WriteFile(filepath.Join(homebrew[0], "brewed"), []byte("#!/bin/sh\necho found\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")
	if got := output(t, "brewed"); got != "found" {
		t.Errorf("got %q", got)
	}
}

func TestLocaleIsUTF8(t *testing.T) {
	for _, c := range []struct{ all, ctype, lang string }{{}, {lang: "C"}, {ctype: "POSIX", lang: utf8Locale()}, {all: "C", lang: utf8Locale()}} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_CTYPE", c.ctype)
		t.Setenv("LANG", c.lang)
		if got := output(t, "printf año | wc -m"); got != "3" {
			t.Errorf("%+v: año has %s characters", c, got)
		}
	}
	t.Setenv("LC_ALL", "")
	t.Setenv("LC_CTYPE", "")
	t.Setenv("LANG", "de_DE.UTF-8")
	if got := output(t, "echo $LANG"); got != "de_DE.UTF-8" {
		t.Errorf("the person's own locale became %q", got)
	}
}

func TestAScriptIsNeverAnOption(t *testing.T) {
	err := Bash(t.Context(), "--version").Run()
	if exit, ok := errors.AsType[*ExitError](err); !ok || exit.Code != 127 {
		t.Errorf("got %v", err)
	}
}

// startHolder starts a script that leaves a child holding a pipe, which ends when all are dead.
func startHolder(ctx context.Context, t *testing.T, script string) (cmd *Cmd, expectDead func()) {
	held, end, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd = Bash(ctx, script)
	cmd.ExtraFiles, cmd.Stdout = []*os.File{end}, io.Discard
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	end.Close()
	if _, err := bufio.NewReader(held).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return cmd, func() {
		t.Helper()
		defer held.Close()
		defer time.AfterFunc(20*time.Second, func() { held.Close() }).Stop()
		if _, err := io.ReadAll(held); err != nil {
			t.Errorf("a child is still running: %v", err)
		}
	}
}

func TestCancellingKillsTheGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd, expectDead := startHolder(ctx, t, "trap '' TERM; sleep 100 & echo >&3; wait")
	cancel()
	if cmd.Wait() == nil {
		t.Error("a killed command succeeded")
	}
	expectDead()
}

func TestABackgroundChildDoesNotKeepWaitOpen(t *testing.T) {
	cmd, expectDead := startHolder(t.Context(), t, "sleep 100 & echo >&3")
	if err := cmd.Wait(); err != nil {
		t.Errorf("got %v", err)
	}
	expectDead()
}
