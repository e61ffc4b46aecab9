package process

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestSelfOutlastsAnUpgradeByHomebrew(t *testing.T) {
	prefix := resolve(t.TempDir())
	const inKeg = "/Apollo Bar.app/Contents/MacOS/apollo-bar"
	opt := prefix + "/opt/apollo-bar"
	install := func(version string) (keg string) {
		keg = prefix + "/Cellar/apollo-bar/" + version
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(keg+inKeg), 0o700), os.MkdirAll(filepath.Dir(opt), 0o700),
			os.WriteFile(keg+inKeg, []byte("#!/bin/sh\necho "+version), 0o700), os.RemoveAll(opt), os.Symlink(keg, opt),
		); err != nil {
			t.Fatal(err)
		}
		return keg
	}
	old := install("1.0")
	onAMac := programAt(opt+inKeg, prefix+"/no-proc")
	keg := install("1.1")
	if out, err := onAMac.command(t.Context(), nil).Output(); string(out) != "1.0\n" {
		t.Errorf("while the old one is there: %q, %v", out, err)
	}
	if err := os.RemoveAll(old); err != nil {
		t.Fatal(err)
	}
	cmd := onAMac.command(t.Context(), nil)
	if out, err := cmd.Output(); string(out) != "1.1\n" || cmd.Args[0] != keg+inKeg {
		t.Errorf("once it is deleted: %q as %s, %v", out, cmd.Args[0], err)
	}
}
