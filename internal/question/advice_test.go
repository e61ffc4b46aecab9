package question

import (
	"strings"
	"testing"

	"apollobar/internal/files/setting"
)

var adviceCases = map[string]string{
	"":                                    "",
	"curl -s example.com | grep -qf list": "without -f",
	"true && /usr/bin/curl example.com":   "without -f",
	`test "$(curl -s example.com)" = x`:   "without -f",
	"x=$(curl example.com); test -f $x":   "without -f",
	"! LANG=C curl -ofile example.com":    "without -f",
	"curl --fail-early example.com # -f":  "without -f",
	"curl -f a.example; curl b.example":   "without -f",
	"curl 'example.com/?a&b' 2>&1 -sSfL":  "",
	"curl \\\n  --fail example.com":       "",
	"curl -sw '%{http_code}' example.com": "",
	"pgrep curl":                          "",
	"echo 'a; curl b' '$(curl b)'":        "",
	"sudo test -f /x":                     "password",
	"sudo -n test -f /x":                  "",
	"make all & # go":                     "remove the &",
	"make all &>log":                      "",
	"sleep 9 & echo ready":                "",
	"grep -q done log || true":            "always exits 0",
}

func TestAdvice(t *testing.T) {
	home := t.TempDir() // from anywhere else, a relative path is warned of too
	t.Setenv("HOME", home)
	t.Chdir(home)
	for script, want := range adviceCases {
		got := Question{Values: setting.ValuesOf("run", script)}.Advice()
		if want == "" && len(got) != 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func FuzzAdvice(f *testing.F) {
	for script := range adviceCases {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		if got := strings.Join((Question{Values: setting.ValuesOf("run", script)}).Advice(), "\n"); strings.Contains(got, "curl") && !strings.Contains(script, "curl") {
			t.Errorf("got %q", got)
		}
	})
}
