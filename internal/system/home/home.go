// Package home names the files in Apollo Bar's private folder.
package home

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Variable is the environment variable that moves the folder.
const Variable = "APOLLO_HOME"

// Dir is the absolute path of the folder. It need not exist yet.
type Dir string

// Find returns the folder named by flag, else by $APOLLO_HOME, else the default.
func Find(flag string) (Dir, error) {
	path := cmp.Or(flag, os.Getenv(Variable))
	if path == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("no folder for Apollo Bar's files (%w); set %s or pass --home", err, Variable)
		}
		path = filepath.Join(base, "apollo-bar")
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok { // a shell does not expand --home=~/folder
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot tell where %s is (%w); give the whole path", path, err)
		}
		path = filepath.Join(user, rest)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; --home and $%s name the folder that holds watches.yaml", path, Variable)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Create makes the folder, private to its owner, unless it exists.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("cannot create Apollo Bar's folder: %w; choose another with --home", err)
	}
	return nil
}

// File is the path of a file in the folder.
func (d Dir) File(name string) string { return filepath.Join(string(d), name) }

// Watches is the person's list of watches.
func (d Dir) Watches() string { return d.File("watches.yaml") }

// Config is the person's list of channels.
func (d Dir) Config() string { return d.File("config.yaml") }

// State is the dispatcher's memory.
func (d Dir) State() string { return d.File("watches_state.json") }

// Mirror is the second copy of State.
func (d Dir) Mirror() string { return d.File("watches_state.mirror.json") }

// Receipts is the folder with one file per send whose outcome is not yet in State.
func (d Dir) Receipts() string { return d.File("receipts") }

// Endpoint says where the running agent listens.
func (d Dir) Endpoint() string { return d.File("agent.json") }

// Children is the folder with one file per running command or browser.
func (d Dir) Children() string { return d.File("children") }

// Log is the agent's log.
func (d Dir) Log() string { return d.File("apollo-bar.log") }
