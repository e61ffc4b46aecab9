package process

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// launchd's PATH has none of Homebrew's folders.
var homebrew = []string{"/opt/homebrew/bin", "/opt/homebrew/sbin", "/usr/local/bin"}

// environ is what a person's terminal would give a program, even under launchd.
func environ() []string {
	path := filepath.SplitList(os.Getenv("PATH"))
	if len(path) == 0 {
		path = []string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	}
	for _, dir := range homebrew {
		if !slices.Contains(path, dir) {
			path = append(path, dir)
		}
	}
	env := append(os.Environ(), "PATH="+strings.Join(path, ":"))
	if variable := localeToFix(); variable != "" {
		env = append(env, variable+"="+utf8Locale())
	}
	return env
}

// localeToFix names the variable that decides the character set, unless it already says UTF-8.
func localeToFix() string {
	for _, variable := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		value := strings.ToLower(os.Getenv(variable))
		if strings.Contains(value, "utf-8") || strings.Contains(value, "utf8") {
			return ""
		}
		if value != "" {
			return variable
		}
	}
	return "LANG"
}

func utf8Locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
