// Command pack packages and installs Apollo Bar for the Makefile, whose
// settings it reads from the environment. It runs in the root of the source tree.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const (
	bar = "apollo-bar"
	cli = "apollo-watch"
)

// packer holds the Makefile's settings. Each path is absolute, or empty if unset.
type packer struct {
	mac                       bool
	out                       io.Writer
	version, identity         string
	archs                     []string
	notaryProfile, releaseURL string
	prefix, destDir, appDir   string
	userHome                  string
	// applications and sharedBins are the system's folders, used where they are writable.
	applications string
	sharedBins   []string
}

func main() {
	path := flag.String("path", os.Getenv("PATH"), "the PATH to hand to the agent, since `go run` adds to its own")
	flag.Parse()
	p, err := newPacker()
	if err = errors.Join(err, os.Setenv("PATH", *path)); err == nil {
		err = p.do(context.Background(), flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(2)
	}
}

func newPacker() (*packer, error) {
	p := &packer{
		mac:           runtime.GOOS == "darwin",
		out:           os.Stdout,
		version:       strings.TrimPrefix(cmp.Or(os.Getenv("VERSION"), "dev"), "v"),
		identity:      cmp.Or(os.Getenv("SIGN_IDENTITY"), adHoc),
		archs:         strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("ARCHS")), "arm64 amd64")),
		notaryProfile: os.Getenv("NOTARY_PROFILE"),
		releaseURL:    strings.TrimSuffix(os.Getenv("RELEASE_URL"), "/"),
		userHome:      os.Getenv("HOME"),
		applications:  "/Applications",
		sharedBins:    []string{"/opt/homebrew/bin", "/usr/local/bin"},
	}
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(p.version) {
		return nil, fmt.Errorf("VERSION %q cannot be part of a file name; use letters, digits and . + - _", p.version)
	}
	for name, field := range map[string]*string{"PREFIX": &p.prefix, "DESTDIR": &p.destDir, "APPDIR": &p.appDir} {
		path := os.Getenv(name)
		if path == "" {
			continue
		}
		// zsh leaves the ~ of `make PREFIX=~/x` as it is.
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = p.userHome + path[1:]
		}
		var err error
		if *field, err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *packer) do(ctx context.Context, command string) error {
	onMac := map[string]func(context.Context) error{
		"app": p.buildApp, "run": p.runApp, "install": p.installApp, "uninstall": p.uninstallApp, "dist": p.zipApp, "forget": p.forgetBuild,
	}
	elsewhere := map[string]func() error{
		"install": p.installPrograms, "uninstall": p.uninstallPrograms, "dist": p.tarPrograms,
	}
	switch {
	case command == "formula":
		return p.writeFormula(ctx)
	case onMac[command] == nil:
		return errors.New("usage: pack app|run|install|uninstall|dist|formula|forget")
	case p.mac && os.Getenv("SUDO_USER") != "":
		return errors.New("the app and its LaunchAgent belong to one user; run this without sudo")
	case p.mac:
		return onMac[command](ctx)
	case elsewhere[command] == nil:
		return errors.New("the app bundle can only be built on a Mac, with Xcode's command line tools for Cocoa, lipo and codesign; here, use `make build`, `make install` or `make dist`")
	}
	return elsewhere[command]()
}

func (p *packer) say(format string, args ...any) { fmt.Fprintf(p.out, format+"\n", args...) }

// run shows the program's output, and adds env to its environment.
func (p *packer) run(ctx context.Context, env []string, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = p.out, p.out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", filepath.Base(name), err)
	}
	return nil
}

// output is run, but for the standard output, which it returns.
func (p *packer) output(ctx context.Context, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = p.out
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", name, err)
	}
	return output, nil
}
