package render

import (
	"context"
	"os"
	"path/filepath"

	"apollobar/internal/system/process"
)

// profile is the throwaway folder of a browser's files.
type profile string

func newProfile() (profile, error) {
	folder, err := os.MkdirTemp("", "apollo-bar-browser-")
	return profile(folder), err
}

func (p profile) command(ctx context.Context, program string, args []string) *process.Cmd {
	cmd := process.Command(ctx, program, append(profileFlags(string(p), os.Geteuid() == 0), args...)...)
	cmd.Scratch = string(p)
	// These keep crash reports and caches out of the person's own folders.
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "BREAKPAD_DUMP_LOCATION"} {
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(string(p), name))
	}
	return cmd
}

// prefer replaces the browser's preferences.
func (p profile) prefer(preferences string) error {
	folder := filepath.Join(string(p), "Default")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "Preferences"), []byte(preferences), 0o600)
}

// removeSocket is for a killed browser, which leaves the folder of its socket outside the profile.
func (p profile) removeSocket() {
	if socket, err := os.Readlink(filepath.Join(string(p), "SingletonSocket")); err == nil {
		os.Remove(socket)
		os.Remove(filepath.Join(filepath.Dir(socket), "SingletonCookie"))
		os.Remove(filepath.Dir(socket))
	}
}

func (p profile) remove() {
	p.removeSocket()
	os.RemoveAll(string(p))
}
