package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"apollobar/internal/mac/launchd"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/system/home"
)

var builtApp = filepath.Join("build", appName)

func (p *packer) buildApp(ctx context.Context) error {
	if err := p.buildAt(ctx, builtApp); err != nil {
		return err
	}
	p.say("Built %s.", builtApp)
	return nil
}

// buildAt swaps a new bundle in by rename: macOS kills a signed program whose
// file was overwritten, and a failure must leave the old app whole.
func (p *packer) buildAt(ctx context.Context, target string) error {
	folder := filepath.Dir(target)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return p.withBundle(ctx, func(bundle string) error {
		staging, err := os.MkdirTemp(folder, ".apollo-bar-")
		if err != nil {
			return fmt.Errorf("%w; choose another folder with APPDIR", err)
		}
		defer os.RemoveAll(staging)
		fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
		if err := p.run(ctx, nil, "ditto", "--norsrc", bundle, fresh); err != nil {
			return err
		}
		if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; move the old app to the Trash, or allow your terminal under System Settings > Privacy & Security > App Management", err)
		}
		if err := os.Rename(fresh, target); err != nil {
			_ = os.Rename(old, target) // there may have been none
			return err
		}
		return nil
	})
}

func (p *packer) runApp(ctx context.Context) error {
	dir, err := home.Find("")
	if err != nil {
		return err
	}
	if err := p.buildApp(ctx); err != nil {
		return err
	}
	// Otherwise the new build would find an agent running, and exit unseen.
	if err := p.stopAgent(ctx, dir); err != nil {
		return err
	}
	return p.run(ctx, nil, "open", "-n", builtApp, "--args", "--home", string(dir))
}

func (p *packer) stopAgent(ctx context.Context, dir home.Dir) error {
	stopped, err := launchd.StopAgent(ctx, dir)
	if stopped {
		p.say("Stopped the agent that was running.")
	}
	return err
}

func (p *packer) installApp(ctx context.Context) error {
	dir, headless, err := earlierChoices(ctx)
	if err != nil {
		return err
	}
	install := []string{"install", "--home", string(dir)}
	if headless {
		install = append(install, "--headless")
	}

	app := p.appPath()
	if err := p.buildAt(ctx, app); err != nil {
		return err
	}
	p.say("Installed %s.", app)
	p.unregister(ctx, builtApp)
	if err := notifycenter.Register(ctx, app); err != nil {
		p.say("macOS may not know the app yet (%v); if it does not ask about notifications, see docs/macos.md.", err)
	}
	bin := p.linkFolder()
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return cannotInstall(err)
	}
	if err := renameio.Symlink(programIn(app, cli), filepath.Join(bin, cli)); err != nil {
		return cannotInstall(err)
	}
	p.say("Linked %s.", filepath.Join(bin, cli))
	p.mentionPath(bin)
	if p.identity == adHoc {
		p.say("It is signed ad hoc, so macOS forgets its Automation and Full Disk Access grants at each rebuild; see SIGN_IDENTITY in docs/macos.md.")
	}
	return p.run(ctx, nil, programIn(app, cli), install...)
}

func (p *packer) uninstallApp(ctx context.Context) error {
	dir, _, err := earlierChoices(ctx)
	if err != nil {
		return err
	}
	if _, err := launchd.Uninstall(ctx); err != nil {
		return err
	}
	if err := p.stopAgent(ctx, dir); err != nil {
		return err
	}
	paths := p.appPaths()
	for _, bin := range p.linkFolders() {
		link := filepath.Join(bin, cli)
		if target, _ := os.Readlink(link); strings.HasSuffix(target, programIn(appName, cli)) {
			paths = append(paths, link)
		}
	}
	if err := p.remove(paths, dir); err != nil {
		return err
	}
	p.unregister(ctx, append(p.appPaths(), builtApp)...)
	return nil
}

// unregister keeps macOS from taking these copies for the app.
func (p *packer) unregister(ctx context.Context, bundles ...string) {
	for _, bundle := range bundles {
		if bundle, err := filepath.Abs(bundle); err == nil {
			_ = notifycenter.Unregister(ctx, bundle) // it fails for a copy that was never registered
		}
	}
}

func (p *packer) forgetBuild(ctx context.Context) error {
	p.unregister(ctx, builtApp)
	return nil
}

// earlierChoices are the folder and the mode of any LaunchAgent, which an upgrade keeps.
func earlierChoices(ctx context.Context) (dir home.Dir, headless bool, err error) {
	before, err := launchd.Inspect(ctx)
	if err != nil {
		return "", false, err
	}
	if before != nil && os.Getenv(home.Variable) == "" {
		return before.Dir, before.Headless, nil
	}
	dir, err = home.Find("")
	return dir, before != nil && before.Headless, err
}

// appPaths lists where the app may be, the most usual place first.
func (p *packer) appPaths() []string {
	if p.appDir != "" {
		return []string{filepath.Join(p.appDir, appName)}
	}
	return []string{filepath.Join(p.applications, appName), filepath.Join(p.userHome, "Applications", appName)}
}

// appPath is where the app already is, or else the first place that it can go.
func (p *packer) appPath() string {
	paths := p.appPaths()
	usable := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !writable(filepath.Dir(path)) })
	if i := slices.IndexFunc(usable, exists); i >= 0 {
		return usable[i]
	}
	return append(usable, paths[len(paths)-1])[0]
}

func (p *packer) linkFolders() []string {
	if p.prefix != "" {
		return []string{filepath.Join(p.prefix, "bin")}
	}
	return append([]string{filepath.Join(p.userHome, ".local", "bin"), filepath.Join(p.userHome, "bin")}, p.sharedBins...)
}

// linkFolder prefers a folder that is already on PATH.
func (p *packer) linkFolder() string {
	folders := p.linkFolders()
	return folders[max(0, slices.IndexFunc(folders, func(folder string) bool { return onPath(folder) && writable(folder) }))]
}
