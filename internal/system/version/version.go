// Package version says which build of Apollo Bar this is.
package version

import (
	"runtime/debug"
	"strings"
)

// stamped is set by the Makefile, through the linker's -X.
var stamped string

// String returns the version without a leading "v", or "dev" if the build has none.
func String() string {
	version := stamped
	if version == "" {
		if info, ok := debug.ReadBuildInfo(); ok {
			version = info.Main.Version
		}
	}
	if version == "" || version == "(devel)" {
		return "dev"
	}
	return strings.TrimPrefix(version, "v")
}
