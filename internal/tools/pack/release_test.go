package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestNotarising(t *testing.T) {
	p := onMac(t, smallIcon)
	const archive = "dist/apollo-bar-dev-macos.zip"
	p.notaryProfile = "notary"
	wantError(t, p.do(t.Context(), "dist"), "ad hoc")
	p.identity = "Apollo Bar Local"
	wantError(t, p.do(t.Context(), "dist"), "Invalid")
	wantIn(t, p.said(), "not signed with a valid Developer ID")
	p.identity, p.notaryProfile = "Developer ID Application", "unknown"
	wantError(t, p.do(t.Context(), "dist"), "store-credentials")
	if exists(archive) {
		t.Error("a zip was left that is not notarised")
	}

	p.notaryProfile = "notary"
	must(t, p.do(t.Context(), "dist"))
	wantIn(t, read(t, archive), "Apollo Bar.app/Contents/CodeResources")
}

func TestOneArchitecture(t *testing.T) {
	onMac(t, smallIcon)
	t.Setenv("ARCHS", "arm64")
	p, err := newPacker()
	must(t, err)
	p.mac, p.out = true, new(strings.Builder)
	must(t, p.do(t.Context(), "app"))
	if program := read(t, programIn(builtApp, bar)); !strings.Contains(program, "darwin/arm64") || strings.Contains(program, "amd64") {
		t.Errorf("built %s", program)
	}
}

func TestFormula(t *testing.T) {
	p := onMac(t, smallIcon)
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	must(t, exec.Command("sh", "-c", "git init && git add . && git -c user.name=test -c user.email=test@localhost commit -m Release").Run())
	for _, p.releaseURL = range []string{"", "http://localhost/a", `https://localhost/"#{1}`} {
		wantError(t, p.do(t.Context(), "formula"), "RELEASE_URL")
	}

	p.version, p.releaseURL = "1.2.3", "https://localhost/project/releases/download/v1.2.3"
	must(t, p.do(t.Context(), "formula"))
	const archive = "dist/apollo-bar-1.2.3-source.tar.gz"
	wantIn(t, read(t, "dist/apollo-bar.rb"),
		`homepage "https://localhost/project"`, `version "1.2.3"`, `url "`+p.releaseURL+`/apollo-bar-1.2.3-source.tar.gz"`,
		fmt.Sprintf(`sha256 "%x"`, sha256.Sum256([]byte(read(t, archive)))), `prefix.install "`+builtApp+`"`, programIn(appName, cli))
	listed, err := exec.Command("tar", "tzf", archive).Output()
	must(t, err)
	wantIn(t, string(listed), "apollo-bar-1.2.3/Info.plist.tmpl")
}
