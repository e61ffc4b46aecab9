package pdf

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// engine is PDFium, compiled for this machine. Only a worker has one.
var engine struct {
	pdfium.Pool
	err error
}

func prepare() { engine.Pool, engine.err = load(cacheFolder()) }

// load keeps the compiled code in folder, if there is one: compiling takes seconds, and forty times as long as loading.
func load(folder string) (pdfium.Pool, error) {
	if folder != "" {
		// Of several workers, one compiles and the others wait for its work.
		if lock := flock.New(filepath.Join(folder, "pdf.lock")); lock.Lock() == nil {
			defer lock.Close()
		}
		code := filepath.Join(folder, "pdf")
		if cache, err := wazero.NewCompilationCacheWithDir(code); err == nil {
			if pool, err := compile(cache); err == nil {
				return pool, nil
			}
		}
		_ = os.RemoveAll(code) // it is damaged, or the disk is full
	}
	return compile(wazero.NewCompilationCache())
}

func compile(cache wazero.CompilationCache) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4)),
		MaxTotal: 1,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
		FSConfig: wazero.NewFSConfig(), // none, where the default is the whole disk
		Stdout:   io.Discard, Stderr: io.Discard,
	})
}

// cacheFolder returns "" unless the folder is this user's alone, since what it holds is run.
func cacheFolder() string {
	caches, err := os.UserCacheDir()
	folder := filepath.Join(caches, "apollo-bar")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return ""
	}
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return ""
	}
	return folder
}
