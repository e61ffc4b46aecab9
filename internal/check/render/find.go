package render

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"apollobar/internal/problem"
)

var (
	programs = []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
	}
	apps = []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"}
)

// Find returns the browser's program. configured may be a program's name or path,
// or an app's name or path; if it is empty, the first one installed is taken.
func Find(configured string) (string, error) {
	folders := []string{"/Applications"}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, "Applications"))
	}
	return findIn(folders, configured)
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
	for _, names := range [][]string{programs, apps} {
		for _, name := range names {
			if path, ok := find(name, folders); ok {
				return path, nil
			}
		}
	}
	return "", problem.Errorf("no browser", "render needs Chrome, Chromium, Edge or Brave, and none is installed; install one, or set browser in config.yaml")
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
