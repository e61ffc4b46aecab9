package command

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

func TestACallThatCannotBeInterruptedIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		release, began := make(chan error), time.Now()
		defer close(release)
		err := unlessStuck(ctx, func() error { return <-release })
		if took := time.Since(began); !errors.Is(err, ctx.Err()) || took != time.Minute+stuckAfter {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestTheCurlOfMacOSIsCutOffOnlyIfItSaysSo(t *testing.T) {
	const (
		closed   = "curl: (56) Failure writing output to destination, passed 16375 returned 0\n"
		notFound = "curl: (56) The requested URL returned error: 404\n"
	)
	for _, c := range []struct {
		stderr       string
		last, broken int
	}{{closed, 0, -1}, {closed, 1, 0}, {notFound, 0, 0}, {closed + notFound, 0, 0}, {"", 0, 0}} {
		if got := (Outcome{Code: c.last, Stages: []int{56, c.last}, Stderr: c.stderr}).BrokenStage(); got != c.broken {
			t.Errorf("%+v: got stage %d", c, got)
		}
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add("é🎉", uint16(5000), uint16(7))
	f.Add("a line\n", uint16(1000), uint16(5000))
	f.Add("\x80", uint16(5000), uint16(100))
	f.Add(" ", uint16(4097), uint16(0))
	f.Fuzz(func(t *testing.T, piece string, times, chunk uint16) {
		text := strings.Repeat(piece[:min(len(piece), 16)], int(times))
		var atOnce, inChunks excerpt
		_, _ = atOnce.Write([]byte(text))
		for rest := text; rest != ""; {
			n, _ := inChunks.Write([]byte(rest[:min(len(rest), int(chunk)+1)]))
			rest = rest[n:]
		}
		got := atOnce.String()
		if got != inChunks.String() || !utf8.ValidString(got) || utf8.RuneCountInString(got) > keepWhole {
			t.Errorf("got %q at once and %q in chunks", got, inChunks.String())
		}
		if utf8.ValidString(text) && !strings.ContainsRune(text, utf8.RuneError) && strings.ContainsRune(got, utf8.RuneError) {
			t.Errorf("cut inside a character: %q", got)
		}
	})
}

func TestACommandDoesNotFindItself(t *testing.T) {
	if _, err := exec.LookPath("pgrep"); err != nil {
		t.Skip("needs pgrep")
	}
	job := rand.Text()
	for script, want := range map[string]int{
		"pgrep -f " + job: 1,
		"test -n \"$(pgrep -f " + job + " | cat)\"":                                        1,
		"env | grep -q " + job:                                                             1,
		"ps -o args= -p $$ | grep -e eval -e script -e echo":                               1,
		"(exec -a " + job + " sleep 30) & until pgrep -f " + job + "; do sleep 0.05; done": 0,
	} {
		if got, err := Run(t.Context(), script, t.TempDir(), nil); err != nil || got.Code != want {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}

func TestDir(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	sub := filepath.Join(home, "my jobs")
	if err := os.Mkdir(sub, 0o700); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{"": home, "~": home, "~/my jobs": sub, "my jobs": sub, "$HOME/my jobs/": sub, elsewhere: elsewhere} {
		if got, err := Run(t.Context(), fmt.Sprintf("test . -ef %q", want), dir, nil); err != nil || got.Code != 0 {
			t.Errorf("%q: got %+v, %v", dir, got, err)
		}
	}
	for dir, phrase := range map[string]string{"~/gone": home + "/gone: no such file", "/etc/hosts": "not a directory"} {
		if _, err := Run(t.Context(), "true", dir, nil); !errors.Is(err, ErrDir) || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q: got %v", dir, err)
		}
	}
}

func TestOutputIsMadeSafe(t *testing.T) {
	for _, name := range []string{"LANG", "LC_ALL", "LC_CTYPE"} {
		t.Setenv(name, "")
	}
	for script, want := range map[string]string{
		`test "$(printf 'año' | wc -m)" -eq 3`:  "",
		`printf 'caf\351\n'`:                    "caf\uFFFD",
		`printf 'a\tb\n\033[32mc:\\d\033[0m\n'`: "a\tb\nc:\\d",
	} {
		if got, err := Run(t.Context(), script, t.TempDir(), nil); err != nil || got.Code != 0 || got.Stdout != want {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}
