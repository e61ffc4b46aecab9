package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/renameio/v2"

	"apollobar/internal/client/lease"
	"apollobar/internal/system/home"
)

func (p *packer) binFolder() string {
	if p.prefix == "" {
		return filepath.Join(p.destDir, p.userHome, ".local", "bin")
	}
	return filepath.Join(p.destDir, p.prefix, "bin")
}

// installPrograms copies what `make build` made, by rename, so that a running agent is unharmed.
func (p *packer) installPrograms() error {
	bin := p.binFolder()
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return cannotInstall(err)
	}
	for _, name := range []string{bar, cli} {
		program, err := os.ReadFile(filepath.Join("bin", name))
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(bin, name), program, 0o755, renameio.IgnoreUmask()); err != nil {
			return cannotInstall(err)
		}
		p.say("Installed %s.", filepath.Join(bin, name))
	}
	if p.destDir == "" {
		p.mentionPath(bin)
		p.mentionAgent("restart it to use this version")
	}
	return nil
}

func (p *packer) uninstallPrograms() error {
	dir, err := home.Find("")
	if err != nil {
		return err
	}
	if err := p.remove([]string{filepath.Join(p.binFolder(), bar), filepath.Join(p.binFolder(), cli)}, dir); err != nil {
		return err
	}
	p.mentionAgent("quit it to stop watching")
	return nil
}

func (p *packer) mentionAgent(advice string) {
	if dir, err := home.Find(""); err == nil {
		if pid, running := lease.Holder(dir); running {
			p.say("An agent is still running (pid %d); %s.", pid, advice)
		}
	}
}

// tarPrograms packs both programs and their manual under one top folder.
func (p *packer) tarPrograms() error {
	const extension = ".tar.gz"
	archive, err := p.archivePath(runtime.GOOS+"-"+runtime.GOARCH, extension)
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(archive, renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // it has nothing to do after a success

	top := strings.TrimSuffix(filepath.Base(archive), extension)
	zipped := gzip.NewWriter(file)
	w := tar.NewWriter(zipped)
	for _, root := range []string{"bin/" + bar, "bin/" + cli, "README.md", "CHANGELOG.md", "docs", "examples"} {
		err := filepath.WalkDir(root, func(source string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || filepath.Ext(source) == ".go" {
				return err
			}
			return addFile(w, source, path.Join(top, strings.TrimPrefix(source, "bin/")))
		})
		if err != nil {
			return err
		}
	}
	if err := errors.Join(w.Close(), zipped.Close()); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	p.say("Wrote %s.", archive)
	return nil
}

// addFile leaves out the builder's name and umask.
func addFile(w *tar.Writer, source, name string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644, ModTime: info.ModTime()}
	if info.Mode()&0o100 != 0 {
		header.Mode = 0o755
	}
	if err := w.WriteHeader(header); err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}
