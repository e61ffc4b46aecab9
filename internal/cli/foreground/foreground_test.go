package foreground

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLastLinesAreAsTheyStandOnTheScreen(t *testing.T) {
	for output, want := range map[string]string{
		"10%\r50%\r100%\r\ndone\n":                      "100%\ndone",
		"\x1b[32mok\x1b[0m  \n\n\nnext":                 "ok\nnext",
		"first\n" + strings.Repeat("a\n", 9) + "last\n": strings.Repeat("a\n", 9) + "last",
	} {
		if got := lastLines(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
	if got := lastLines("cannot get https://me:hunter2@shop.example/"); strings.Contains(got, "hunter2") || !strings.Contains(got, "shop.example") {
		t.Errorf("got %q", got)
	}
}

func TestAProgramThatCannotRunHasAShellsCode(t *testing.T) {
	dir := t.TempDir()
	notExecutable := filepath.Join(dir, "job")
	if err := os.WriteFile(notExecutable, []byte("true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]int{"no-such-tool": 127, filepath.Join(dir, "absent"): 127, notExecutable: 126} {
		if ending, err := Run([]string{program}); err == nil || ending.Code != want {
			t.Errorf("%s: got %+v, %v; want %d", program, ending, err, want)
		}
	}
}
