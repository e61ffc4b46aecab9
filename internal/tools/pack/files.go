package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"apollobar/internal/system/home"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func writable(folder string) bool { return unix.Access(folder, unix.W_OK) == nil }

func onPath(folder string) bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(entry string) bool { return filepath.Clean(entry) == folder })
}

func (p *packer) mentionPath(bin string) {
	if !onPath(bin) {
		p.say("%s is not on your PATH; add it in your shell's profile.", bin)
	}
}

func cannotInstall(err error) error {
	return fmt.Errorf("%w; choose a folder that you can write to with PREFIX", err)
}

func (p *packer) archivePath(platform, extension string) (string, error) {
	return filepath.Join("dist", bar+"-"+p.version+"-"+platform+extension), os.MkdirAll("dist", 0o755)
}

// remove deletes what was installed, and says where the person's files remain.
func (p *packer) remove(paths []string, kept home.Dir) error {
	if !slices.ContainsFunc(paths, exists) {
		p.say("Found nothing at %s; if you installed with PREFIX or APPDIR, pass them again.", paths[0])
	}
	for _, path := range paths {
		if !exists(path) {
			continue
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		p.say("Removed %s.", path)
	}
	if exists(string(kept)) {
		p.say("Kept your watches, settings and state in %s.", kept)
	}
	return nil
}
