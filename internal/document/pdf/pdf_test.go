package pdf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"apollobar/internal/document/prose"
	"apollobar/internal/fake/pdftest"
	"apollobar/internal/problem"
)

func pages(all ...pdftest.Page) string { return pdftest.File{Pages: all}.String() }

func mustRead(t *testing.T, file string) Contents {
	t.Helper()
	contents, err := Read(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestTextIsWhatThePagesShow(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"lines and pages":        {pdftest.Of("Pool (indoor)\nOpen 9 to 5", "", "Closed on Mondays"), "Pool (indoor)\nOpen 9 to 5\nClosed on Mondays"},
		"a broken word":          {pdftest.Of("Places are avail-\nable again"), "Places are avail" + string(prose.Seam) + "able again"},
		"a stamp":                {pages(pdftest.Page{Text: "Concert on 4 May", Stamp: "CANCELLED"}), "Concert on 4 May\nCANCELLED"},
		"a scan":                 {pages(pdftest.Page{Picture: "abc"}), ""},
		"what a server appended": {pdftest.Of("Open") + strings.Repeat("\x00", 5000) + "<p>Served in 3 ms</p>", "Open"},
	} {
		if got := mustRead(t, c.file).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyThePicturesOfScannedPagesCount(t *testing.T) {
	pictures := func(text, picture, created string) string {
		return mustRead(t, pdftest.File{Created: created, Pages: []pdftest.Page{{Text: "Menu"}, {Text: text, Picture: picture}}}.String()).Pictures
	}
	first := pictures("Page 2", "soup", "20270101")
	if again, other := pictures("Page 2", "soup", "20270102"), pictures("Page 2", "fish", "20270101"); first == "" || again != first || other == first {
		t.Errorf("the digest was %q, then %q for the same picture and %q for another", first, again, other)
	}
	if got := pictures(strings.Repeat("A line of the day's menu\n", 20), "logo", "20270101"); got != "" {
		t.Errorf("a picture beside text gave %q", got)
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	whole := pdftest.Of("One", "Two")
	for name, c := range map[string]struct{ file, want string }{
		"cut off":                {whole[:len(whole)*2/3], "breaks off"},
		"cut off in an addition": {whole + "9 0 obj\n<</Length 100>>\nstream\nBT", "breaks off"},
		"encrypted":              {pdftest.File{Locked: true, Pages: []pdftest.Page{{Text: "One"}}}.String(), "needs a password"},
		"not a PDF within":       {"%PDF-1.7\nhello\n%%EOF", "damaged"},
		"a page is missing":      {strings.Replace(whole, "/Count 2", "/Count 3", 1), "damaged"},
		"vast once unpacked":     {pages(pdftest.Page{Drawing: strings.Repeat("0 0 1 1 re f ", 3<<20)}), "too large"},
	} {
		_, err := Read(t.Context(), c.file)
		if err == nil || problem.From(err).Class != Unreadable || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if got := mustRead(t, whole).Text; got != "One\nTwo" {
		t.Errorf("the next file read %q", got)
	}
}

func TestCompiledCodeIsKeptOnlyInAPrivateFolder(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	folder := cacheFolder()
	if info, err := os.Stat(folder); err != nil || info.Mode().Perm() != 0o700 || !strings.HasPrefix(folder, os.Getenv("HOME")) {
		t.Fatalf("the folder is %q: %v, %v", folder, info, err)
	}
	if err := os.Chmod(folder, 0o777); err != nil || cacheFolder() != "" {
		t.Errorf("a folder that others can write is used (%v)", err)
	}
	if err := os.Remove(folder); err != nil {
		t.Fatal(err)
	}
	elsewhere := filepath.Join(t.TempDir(), "elsewhere")
	if os.Mkdir(elsewhere, 0o700) != nil || os.Symlink(elsewhere, folder) != nil || cacheFolder() != "" {
		t.Error("a link is followed")
	}
	if t.Setenv("HOME", ""); cacheFolder() != "" {
		t.Error("there is a folder without a home")
	}
}
