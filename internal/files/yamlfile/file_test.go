package yamlfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, data string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	must(t, os.WriteFile(path, []byte(data), 0o600))
	return path
}

func wantContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("the file holds %q, %v, want %q", got, err, want)
	}
}

func wantError(t *testing.T, err error, path, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want the path and %q", err, want)
	}
}

func TestReadRefusesWhatIsNoTextFile(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for path, want := range map[string]string{
		pipe:                                    "pipe",
		t.TempDir():                             "folder",
		create(t, `{\rtf1\ansi`):                "Make Plain Text",
		create(t, "-\x00 \x00"):                 "UTF-8",
		create(t, strings.Repeat("#", 8<<20+1)): "limit of 8 MiB",
	} {
		_, err := Read(path)
		wantError(t, err, path, want)
	}
	_, err := Read(create(t, strings.Repeat("#", 8<<20)))
	must(t, err)
}

func TestSaveKeepsTheModeAndTheLink(t *testing.T) {
	target := create(t, "old")
	must(t, os.Chmod(target, 0o664))
	link := filepath.Join(t.TempDir(), "link")
	relative, err := filepath.Rel(filepath.Dir(link), target)
	must(t, err)
	must(t, os.Symlink(relative, link))
	file, err := Read(link)
	must(t, err)
	must(t, file.Save("new"))
	wantContents(t, target, "new")
	info, err := os.Stat(target)
	must(t, err)
	left, err := os.ReadDir(filepath.Dir(target))
	must(t, err)
	if info.Mode() != 0o664 || len(left) != 1 {
		t.Errorf("got mode %v and files %v", info.Mode(), left)
	}

	must(t, os.Remove(target))
	missing, err := ReadOrNew(link)
	must(t, err)
	must(t, missing.Save("again"))
	wantContents(t, target, "again")
}

func TestSaveRefusesToLoseAnything(t *testing.T) {
	const halfAPair = "\xff\xfea\x00\x00\xd8"
	for _, c := range []struct {
		before, text, want, after string
		meanwhile                 func(path string) error
	}{
		{"old", "new", "read-only", "old", func(path string) error { return os.Chmod(path, 0o400) }},
		{"old", "new", "try again", "theirs", func(path string) error { return os.WriteFile(path, []byte("theirs"), 0o600) }},
		{"old", strings.Repeat("#", 8<<20+1), "limit of 8 MiB", "old", nil},
		{halfAPair, "new", "damaged UTF-16", halfAPair, nil},
	} {
		path := create(t, c.before)
		file, err := Read(path)
		must(t, err)
		if c.meanwhile != nil {
			must(t, c.meanwhile(path))
		}
		wantError(t, file.Save(c.text), path, c.want)
		wantContents(t, path, c.after)
	}
}
