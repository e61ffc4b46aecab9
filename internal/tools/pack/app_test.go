package main

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"howett.net/plist"

	"apollobar/internal/fake/launchdtest"
	"apollobar/internal/mac/notifycenter"
)

func TestMain(m *testing.M) {
	launchdtest.Main()
	os.Exit(m.Run())
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", part)
	}
	wantIn(t, err.Error(), part)
}

const sourceRoot = "../../.."

// onMac moves into a source tree on a Mac made of stand-ins. The icon is one of assets/icons.
func onMac(t *testing.T, icon string) *packer {
	standIns, err := filepath.Abs("testdata/mac")
	root := filepath.Join(t.TempDir(), "R&D's Mac")
	source, userHome := filepath.Join(root, "source"), filepath.Join(root, "user")
	for _, name := range []string{"Info.plist.tmpl", "apollo-bar.entitlements", "apollo-bar.rb.tmpl"} {
		write(t, filepath.Join(source, name), read(t, filepath.Join(sourceRoot, name)))
	}
	write(t, filepath.Join(source, "assets/icons/app.png"), read(t, sourceRoot+"/assets/icons/"+icon))
	t.Chdir(source)
	t.Setenv("HOME", userHome)
	t.Setenv("PATH", strings.Join([]string{standIns, root, root + "/brew", "/usr/bin", "/bin"}, ":"))
	for _, name := range []string{"VERSION", "SIGN_IDENTITY", "ARCHS", "NOTARY_PROFILE", "RELEASE_URL", "PREFIX", "DESTDIR", "APPDIR", "SUDO_USER", "APOLLO_HOME", "XDG_CONFIG_HOME", "CGO_CFLAGS", "CGO_LDFLAGS"} {
		t.Setenv(name, "")
	}
	p, newErr := newPacker()
	must(t, err, newErr, launchdtest.Link(root))
	p.mac, p.out, p.applications, p.sharedBins = true, new(strings.Builder), root+"/Applications", []string{root + "/brew"}
	must(t, os.Mkdir(userHome, 0o755), os.Mkdir(p.applications, 0o755), os.Mkdir(p.sharedBins[0], 0o755))
	return p
}

const smallIcon = "plain-template.png"

func (p *packer) said() string { return p.out.(*strings.Builder).String() }

func TestBundle(t *testing.T) {
	p := onMac(t, "app.png")
	p.version, p.identity = "1.4.2-3-gabc1234", "Apollo Dev"
	must(t, p.do(t.Context(), "app"))
	contents := "build/Apollo Bar.app/Contents/"

	var info map[string]any
	_, err := plist.Unmarshal([]byte(read(t, contents+"Info.plist")), &info)
	must(t, err)
	for key, want := range map[string]any{
		"CFBundleIdentifier": "com.apollo.bar", "CFBundleExecutable": "apollo-bar", "CFBundlePackageType": "APPL",
		"CFBundleName": "Apollo Bar", "CFBundleIconFile": "AppIcon", "LSUIElement": true, "LSMinimumSystemVersion": "12.0",
		"CFBundleShortVersionString": "1.4.2", "CFBundleVersion": "1.4.2", "ApolloBarBuild": p.version,
	} {
		if info[key] != want {
			t.Errorf("%s = %v, want %v", key, info[key], want)
		}
	}
	usage, _ := info["NSAppleEventsUsageDescription"].(string)
	wantIn(t, usage, "Messages")
	wantIn(t, usage, "browser")

	icon := read(t, contents+"Resources/AppIcon.icns")
	_, largest, _ := strings.Cut(icon, "ic10")
	size, err := png.DecodeConfig(strings.NewReader(largest[4:]))
	if !strings.HasPrefix(icon, "icns") || err != nil || size.Width != 1024 {
		t.Errorf("the icon's largest image is %+v, %v", size, err)
	}

	const target = "-O2 -mmacosx-version-min=12.0"
	for name, cgo := range map[string]string{bar: "cgo=1 cc=" + target + " ld=" + target, cli: "cgo=0"} {
		wantIn(t, read(t, contents+"MacOS/"+name),
			"./cmd/"+name+" darwin/arm64 "+cgo, "./cmd/"+name+" darwin/amd64 "+cgo,
			"-trimpath", "version.stamped="+p.version, "signed by Apollo Dev as com.apollo.bar")
	}
	must(t, exec.Command("codesign", "--verify", builtApp).Run())
}

func TestRelease(t *testing.T) {
	for version, want := range map[string]string{"1.2.3": "1.2.3", "2.0-dirty": "2.0", "1.2.3.4": "1.2.3", "4123456": "0.0.0", "dev": "0.0.0"} {
		if got := release(version); got != want {
			t.Errorf("release(%q) = %q, want %q", version, got, want)
		}
	}
}

func TestInstallUpgradeUninstall(t *testing.T) {
	p := onMac(t, smallIcon)
	app, link, calls := filepath.Join(p.applications, appName), filepath.Join(p.sharedBins[0], cli), filepath.Join(p.userHome, "calls")
	must(t, p.do(t.Context(), "install"))
	wantIn(t, read(t, link), "signed by - as com.apollo.bar")
	wantIn(t, read(t, calls), "["+programIn(app, cli)+"][install][--home]["+p.userHome)
	wantIn(t, p.said(), "SIGN_IDENTITY")

	data := filepath.Join(p.userHome, "my data")
	agentPlist := filepath.Join(p.userHome, "Library/LaunchAgents/com.apollo.watches.plist")
	job, err := plist.Marshal(map[string]any{
		"ProgramArguments":     []string{programIn(app, cli), "serve"},
		"EnvironmentVariables": map[string]string{"APOLLO_HOME": data, "APOLLO_LAUNCH_AGENT": "1"},
	}, plist.XMLFormat)
	write(t, agentPlist, string(job))
	write(t, data+"/watches.yaml", "# mine")
	write(t, app+"/Contents/Resources/stale", "")
	running := filepath.Join(p.userHome, "running")
	must(t, err, os.Link(programIn(app, bar), running))

	p.version = "2.0.0"
	must(t, p.do(t.Context(), "install"), exec.Command("codesign", "--verify", app).Run())
	wantIn(t, read(t, link), "stamped=2.0.0")
	wantIn(t, read(t, running), "stamped=dev")
	wantIn(t, read(t, calls), "[install][--home]["+data+"][--headless]")

	launchdtest.State{Loaded: true}.Write(p.userHome)
	must(t, p.do(t.Context(), "uninstall"), p.do(t.Context(), "uninstall"))
	if left, _ := os.ReadDir(p.applications); len(left) > 0 || exists(link) || exists(agentPlist) || launchdtest.Read(p.userHome).Loaded {
		t.Errorf("something was left behind: %v\n%s", left, p.said())
	}
	wantIn(t, read(t, data+"/watches.yaml"), "# mine")
}

func TestLaunchServicesKnowsOnlyTheInstalledApp(t *testing.T) {
	p := onMac(t, smallIcon)
	records := filepath.Join(p.userHome, "registered")
	openTheBuild := func() {
		built, err := filepath.Abs(builtApp)
		must(t, err, p.do(t.Context(), "app"), notifycenter.Register(t.Context(), built))
	}
	openTheBuild()
	must(t, p.do(t.Context(), "install"))
	app, err := filepath.EvalSymlinks(p.appPath())
	if got := read(t, records); err != nil || got != app+"\n" {
		t.Errorf("registered: %q, %v", got, err)
	}
	if calls := read(t, p.userHome+"/calls"); strings.LastIndex(calls, "[lsregister]") > strings.Index(calls, "[install]") {
		t.Errorf("the app was started before it was registered: %s", calls)
	}
	for _, command := range []string{"uninstall", "forget"} {
		openTheBuild()
		must(t, p.do(t.Context(), command))
		if got := read(t, records); got != "" {
			t.Errorf("after %s, registered: %q", command, got)
		}
	}
}

func TestInstallWithoutSharedFolders(t *testing.T) {
	p := onMac(t, smallIcon)
	must(t, os.Remove(p.applications), os.Remove(p.sharedBins[0]), p.do(t.Context(), "install"))
	target, err := os.Readlink(p.userHome + "/.local/bin/apollo-watch")
	must(t, err)
	wantIn(t, target, p.userHome+"/Applications/Apollo Bar.app/")
	wantIn(t, p.said(), "is not on your PATH")
}

func TestAFailedUpgradeLeavesTheOldApp(t *testing.T) {
	p := onMac(t, smallIcon)
	must(t, p.do(t.Context(), "install"))
	p.version, p.identity = "2.0.0", "Nobody"
	wantError(t, p.do(t.Context(), "install"), "security find-identity")
	p.identity = adHoc
	write(t, p.userHome+"/disk-full", "")
	wantError(t, p.do(t.Context(), "install"), "ditto failed")

	wantIn(t, read(t, programIn(p.appPath(), bar)), "stamped=dev")
	if left, _ := os.ReadDir(p.applications); len(left) != 1 {
		t.Errorf("Applications holds %v", left)
	}
}

func TestRunAndDist(t *testing.T) {
	p := onMac(t, smallIcon)
	t.Setenv("APOLLO_HOME", p.userHome)
	must(t, p.do(t.Context(), "run"), p.do(t.Context(), "dist"))
	wantIn(t, read(t, p.userHome+"/calls"), "[open][-n][build/Apollo Bar.app][--args][--home]["+p.userHome+"]")
	wantIn(t, read(t, "dist/apollo-bar-dev-macos.zip"), "Apollo Bar.app/Contents/_CodeSignature/CodeResources")
}

func TestRefusals(t *testing.T) {
	p := onMac(t, smallIcon)
	wantError(t, p.do(t.Context(), "instal"), "usage")
	t.Setenv("PATH", p.userHome)
	wantError(t, p.do(t.Context(), "app"), "xcode-select --install")
	t.Setenv("SUDO_USER", "ann")
	wantError(t, p.do(t.Context(), "install"), "without sudo")
	p.mac = false
	wantError(t, p.do(t.Context(), "app"), "only be built on a Mac")
	t.Setenv("VERSION", "../1")
	_, err := newPacker()
	wantError(t, err, "VERSION")
}

func TestATildeThatTheShellLeft(t *testing.T) {
	onMac(t, smallIcon)
	t.Setenv("PREFIX", "~/opt")
	p, err := newPacker()
	if err != nil || p.binFolder() != p.userHome+"/opt/bin" {
		t.Errorf("got %q, %v", p.binFolder(), err)
	}
}

func TestMakefileKeepsToMake381(t *testing.T) {
	newer := regexp.MustCompile(`\.ONESHELL|\.SHELLFLAGS|\.RECIPEPREFIX|!=|::=|&:|\$\(file |(?m)^(undefine|private) `)
	if found := newer.FindString(read(t, sourceRoot+"/Makefile")); found != "" {
		t.Errorf("%s needs a newer make than macOS has", found)
	}
}
