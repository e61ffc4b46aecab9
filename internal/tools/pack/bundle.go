package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jackmordaunt/icns/v3"

	"apollobar/internal/mac/launchd"
)

const (
	appName       = "Apollo Bar.app"
	minimumSystem = "12.0"
	adHoc         = "-"
)

func programIn(bundle, name string) string { return filepath.Join(bundle, "Contents", "MacOS", name) }

// withBundle builds and signs the app in a temporary folder, for use to copy.
// In a folder that iCloud syncs, it would gain attributes that codesign refuses.
func (p *packer) withBundle(ctx context.Context, use func(bundle string) error) error {
	for _, tool := range []string{"lipo", "codesign", "ditto"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not on PATH; install Xcode's command line tools with `xcode-select --install`", tool)
		}
	}
	work, err := os.MkdirTemp("", "apollo-pack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	p.say("Building %s %s for %s.", appName, p.version, strings.Join(p.archs, " and "))
	bundle := filepath.Join(work, appName)
	contents := filepath.Join(bundle, "Contents")
	for _, folder := range []string{"MacOS", "Resources"} {
		if err := os.MkdirAll(filepath.Join(contents, folder), 0o755); err != nil {
			return err
		}
	}
	err = errors.Join(p.writeInfo(filepath.Join(contents, "Info.plist")), writeIcon(filepath.Join(contents, "Resources", "AppIcon.icns")))
	if err != nil {
		return err
	}
	for _, name := range []string{bar, cli} {
		if err := p.buildUniversal(ctx, name, work, programIn(bundle, name)); err != nil {
			return err
		}
	}
	if err := p.sign(ctx, bundle); err != nil {
		return err
	}
	return use(bundle)
}

func (p *packer) buildUniversal(ctx context.Context, name, work, target string) error {
	env := []string{"GOOS=darwin", "CGO_ENABLED=0"}
	if name == bar {
		// Unless both compiler and linker are told, the app needs the macOS that built it.
		const flags = "-O2 -mmacosx-version-min=" + minimumSystem
		env = []string{"GOOS=darwin", "CGO_ENABLED=1", "CGO_CFLAGS=" + flags, "CGO_LDFLAGS=" + flags, "MACOSX_DEPLOYMENT_TARGET=" + minimumSystem}
	}
	lipo := []string{"-create", "-output", target}
	for _, arch := range p.archs {
		slice := filepath.Join(work, name+"-"+arch)
		err := p.run(ctx, append(env, "GOARCH="+arch), "go", "build", "-trimpath", "-buildvcs=false",
			"-ldflags", "-s -w -X apollobar/internal/system/version.stamped="+p.version, "-o", slice, "./cmd/"+name)
		if err != nil {
			return fmt.Errorf("%w; if clang or a header is missing, run `xcode-select --install`", err)
		}
		lipo = append(lipo, slice)
	}
	return p.run(ctx, nil, "lipo", lipo...)
}

// sign works from the inside out, because the bundle's seal covers the CLI's
// signature. The CLI takes the bundle's identifier, so that macOS takes the two for one app.
func (p *packer) sign(ctx context.Context, bundle string) error {
	flags := []string{"--force", "--sign", p.identity, "--identifier", launchd.BundleID}
	if p.notaryProfile != "" {
		// The notary wants the hardened runtime, under which Apple events need an entitlement, as does the code that is compiled to read PDFs.
		flags = append(flags, "--options", "runtime", "--timestamp", "--entitlements", "apollo-bar.entitlements")
	}
	for _, path := range []string{programIn(bundle, cli), bundle} {
		if err := p.run(ctx, nil, "codesign", slices.Concat(flags, []string{path})...); err != nil {
			return fmt.Errorf("%w; set SIGN_IDENTITY to a name from `security find-identity -p codesigning`, or leave it empty to sign ad hoc", err)
		}
	}
	return p.run(ctx, nil, "codesign", "--verify", "--deep", "--strict", bundle)
}

func (p *packer) writeInfo(path string) error {
	return fillIn("Info.plist.tmpl", path, struct{ Build, Release, MinimumSystem string }{p.version, release(p.version), minimumSystem})
}

// release is the part of a version that macOS accepts: up to three numbers.
func release(version string) string {
	return cmp.Or(regexp.MustCompile(`^\d+(\.\d+){1,2}`).FindString(version), "0.0.0")
}

func writeIcon(path string) error {
	source, err := os.Open(filepath.Join("assets", "icons", "app.png"))
	if err != nil {
		return err
	}
	defer source.Close()
	img, err := png.Decode(source)
	if err != nil {
		return err
	}
	var icon bytes.Buffer
	if err := icns.Encode(&icon, img); err != nil {
		return err
	}
	return os.WriteFile(path, icon.Bytes(), 0o644)
}
