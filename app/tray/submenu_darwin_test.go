package tray

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// It is a program of its own, because AppKit needs the main thread.
func TestOnlyRowsWithASubmenuGetItsAction(t *testing.T) {
	program := filepath.Join(t.TempDir(), "submenu")
	if output, err := exec.Command("clang", "-framework", "Cocoa", "-o", program, "testdata/submenu.m").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, err := exec.Command(program).CombinedOutput()
	t.Logf("%s", output)
	if err != nil || !strings.Contains(string(output), "after menuHandler: submenuAction: submenuAction: menuHandler:\n") {
		t.Errorf("a row has the wrong action (%v)", err)
	}
}
