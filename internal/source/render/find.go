package render

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"apollobar/internal/problem"
)

var (
	// These come first because macOS takes a headless copy of the person's own browser
	// for the real one, and may hand it their clicks on links and in the Dock.
	headlessPrograms = []string{"chrome-headless-shell", "chromium-headless-shell", "headless-shell"}
	// headlessDownloads are where Puppeteer and Playwright put theirs, under the home folder.
	headlessDownloads = []string{
		".cache/puppeteer/chrome-headless-shell/*/*/chrome-headless-shell",
		"Library/Caches/ms-playwright/chromium_headless_shell-*/*/chrome-headless-shell",
		".cache/ms-playwright/chromium_headless_shell-*/*/chrome-headless-shell",
	}
	testingApps = []string{"Google Chrome for Testing"}

	programs = []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
	}
	apps = []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"}
)

// Find returns the browser's program. configured may be a program's name or path,
// or an app's name or path; if it is empty, a headless shell is preferred.
func Find(configured string) (string, error) { return findIn(appFolders(), configured) }

func appFolders() []string {
	folders := []string{"/Applications"}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, "Applications"))
	}
	return folders
}

// findWindowed is Find for a browser that can show a window.
func findWindowed(folders []string, configured string) (string, error) {
	if configured != "" && !slices.Contains(headlessPrograms, filepath.Base(configured)) {
		return findIn(folders, configured)
	}
	for _, name := range slices.Concat(programs, apps, testingApps) {
		if path, ok := find(name, folders); ok {
			return path, nil
		}
	}
	return "", problem.Errorf("no browser", "signing in needs Chrome, Chromium, Edge or Brave, and none is installed; install one, or set browser in config.yaml")
}

func findIn(folders []string, configured string) (string, error) {
	if rest, ok := strings.CutPrefix(configured, "~/"); ok {
		configured = filepath.Join(os.Getenv("HOME"), rest)
	}
	if configured != "" {
		if path, ok := find(configured, folders); ok {
			return path, nil
		}
		return "", problem.Errorf("no browser", "there is no browser at %s; correct browser in config.yaml, or remove it", configured)
	}
	for _, name := range slices.Concat(headlessPrograms, downloaded(), testingApps, programs, apps) {
		if path, ok := find(name, folders); ok {
			return path, nil
		}
	}
	return "", problem.Errorf("no browser", "render needs Chrome, Chromium, Edge or Brave, and none is installed; install one, or set browser in config.yaml")
}

// downloaded lists the headlessDownloads that exist, newest first.
func downloaded() (paths []string) {
	home := os.Getenv("HOME")
	installed := map[string]time.Time{}
	for _, pattern := range headlessDownloads {
		matches, _ := fs.Glob(os.DirFS(home), pattern)
		for _, match := range matches {
			path := filepath.Join(home, match)
			if folder, err := os.Stat(filepath.Dir(path)); err == nil {
				paths, installed[path] = append(paths, path), folder.ModTime()
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return installed[b].Compare(installed[a]) })
	return paths
}

func find(name string, folders []string) (string, bool) {
	app := strings.TrimSuffix(filepath.Base(name), ".app")
	inside := filepath.Join("Contents", "MacOS", app)
	candidates := []string{name}
	if strings.Contains(name, "/") {
		candidates = append(candidates, filepath.Join(name, inside))
	} else {
		for _, folder := range folders {
			candidates = append(candidates, filepath.Join(folder, app+".app", inside))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return "", false
}
