package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"apollobar/notifiers"
)

// The program is built as a module of its own, where our internal packages cannot be imported.
func TestAProgramWrittenAgainstTheReleaseStillWorks(t *testing.T) {
	p := newPerson(t, "", toInbox)
	root, err := filepath.Abs("..")
	p.must(err)
	module := p.file("module")
	p.must(os.CopyFS(module, os.DirFS("testdata/released")))
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		p.must(err)
		p.write(filepath.Join(module, name), strings.Replace(string(content), "module apollobar\n",
			"module theirs\nrequire apollobar v0.0.0\nreplace apollobar => \""+root+"\"\n", 1))
	}
	for _, args := range [][]string{{"vet", "-C", module}, {"build", "-C", module, "-o", p.file("theirs")}} {
		if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}

	program := exec.Command(p.file("theirs"))
	program.Dir, program.Env = p.home, p.env
	out, err := program.CombinedOutput()
	if want := `^.*exit.* 7.*\necho 250 below 300 <nil>\ntrue 250\nwaiting\nretired\n$`; err != nil || !regexp.MustCompile(want).Match(out) {
		t.Fatalf("%v: it printed\n%s\nwant %s", err, out, want)
	}
	p.wantInbox(notifiers.Resolved)
}
