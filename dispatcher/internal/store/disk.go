package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"apollobar/internal/system/home"
)

// writesAtOnce lets a file system share one journal commit among many syncs.
const writesAtOnce = 16

// Disk makes writes that survive a power cut.
type Disk interface {
	// Add writes files, by their paths, into a folder that may not exist yet.
	Add(folder string, files map[string][]byte) error
	// Replace puts content at each of the paths of one folder in turn, whole or not at all.
	Replace(content []byte, paths ...string) error
}

// RealDisk is the machine's.
type RealDisk struct{}

// Add implements Disk.
func (RealDisk) Add(folder string, files map[string][]byte) error {
	err := os.Mkdir(folder, 0o700)
	if err == nil {
		err = home.SyncFolder(filepath.Dir(folder))
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	var writes errgroup.Group
	writes.SetLimit(writesAtOnce)
	for path, content := range files {
		writes.Go(func() error { return writePiece(path, content) })
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	return home.SyncFolder(folder)
}

// writePiece does not empty a file that is there, which is either damaged or has
// these very bytes. A plain fsync is enough, since syncing the folder then
// flushes a Mac's drive once for all.
func writePiece(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), syscall.Fsync(int(file.Fd())), file.Close())
}

// Replace implements Disk.
func (RealDisk) Replace(content []byte, paths ...string) error {
	folder := filepath.Dir(paths[0])
	for _, path := range paths {
		if err := renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(folder)); err != nil {
			return err
		}
	}
	return home.SyncFolder(folder)
}
