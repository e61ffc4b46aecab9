package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInsideTheBundleTheMainProgramSends(t *testing.T) {
	p := newPerson(t, trueWatch, "readlink /proc/$PPID/exe > sender; true")
	programs := p.file("Apollo Bar.app/Contents/MacOS")
	p.must(os.MkdirAll(programs, 0o700))
	p.cli = filepath.Join(programs, "apollo-watch")
	for _, name := range []string{"apollo-watch", "apollo-bar"} { // first alone, then with the main program beside it
		p.must(os.Link(filepath.Join(bin, name), filepath.Join(programs, name)))
		p.run("doctor", "--send", "log")
		if sender, err := os.ReadFile(p.file("sender")); err != nil || !strings.HasSuffix(string(sender), "/MacOS/"+name+"\n") {
			t.Errorf("sent by %q (%v), want %s", sender, err, name)
		}
	}
}
