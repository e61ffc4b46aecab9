// Package fronttab asks the browser in front for the address of its front tab.
package fronttab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"apollobar/internal/mac/applescript"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/system/process"
)

// patience leaves time to answer the prompt for permission.
const patience = 2 * time.Minute

// frontApp asks AppKit, which needs no permission. The app that owns the menu bar
// is the one that the person was using, even while our own menu is open.
const frontApp = `ObjC.import("AppKit");
const app = $.NSWorkspace.sharedWorkspace.menuBarOwningApplication;
[app.bundleIdentifier.js, app.localizedName.js].join("\n")`

// tabAddress names one browser, since a script that names one which is not installed does
// not compile. It sends that no event unless it is running, since the event would start it.
const tabAddress = `if application id "%[1]s" is running then
tell application id "%[1]s"
if (count of windows) > 0 then return URL of %[2]s of front window
end tell
end if
return ""`

// What each family of browsers calls its front tab.
const (
	safari   = "current tab"
	chromium = "active tab"
)

// browsers are by their bundle ids. Nothing else is ever put in a script.
var browsers = map[string]string{
	"com.apple.Safari":                  safari,
	"com.apple.SafariTechnologyPreview": safari,
	"com.brave.Browser":                 chromium,
	"com.brave.Browser.beta":            chromium,
	"com.brave.Browser.nightly":         chromium,
	"com.google.Chrome":                 chromium,
	"com.google.Chrome.beta":            chromium,
	"com.google.Chrome.canary":          chromium,
	"com.google.Chrome.dev":             chromium,
	"com.microsoft.edgemac":             chromium,
	"com.microsoft.edgemac.Beta":        chromium,
	"com.microsoft.edgemac.Canary":      chromium,
	"com.microsoft.edgemac.Dev":         chromium,
	"com.operasoftware.Opera":           chromium,
	"com.vivaldi.Vivaldi":               chromium,
	"company.thebrowser.Browser":        chromium, // Arc
	"org.chromium.Chromium":             chromium,
}

const pasteIt = "copy the page's address, and paste it here"

// Supported reports whether this system can be asked.
func Supported() bool {
	_, err := exec.LookPath("osascript")
	return err == nil
}

// Address is an http or https address. The error says why there is none, to a person who has the form open.
func Address(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	front, _, err := output(process.Command(ctx, "osascript", "-l", "JavaScript", "-e", frontApp))
	if err != nil {
		return "", problem.Of("", "macOS did not say which app is in front (%v); %s", err, pasteIt)
	}
	id, name, _ := strings.Cut(front, "\n")
	name = cmp.Or(plain.Line(name, 60), "another app")
	tab, isKnown := browsers[id]
	switch {
	case strings.HasPrefix(id, "org.mozilla.firefox"):
		return "", problem.Of("", "%s does not tell other apps which page it shows; %s", name, pasteIt)
	case !isKnown:
		return "", problem.Of("", "%s was in front, and only Safari and browsers such as Chrome can be asked for their page; %s", name, pasteIt)
	}

	address, number, err := output(applescript.Command(ctx, fmt.Sprintf(tabAddress, id, tab)))
	switch {
	case number == applescript.NotPermitted, number == applescript.NoPrivilege:
		return "", problem.Of("", "macOS does not let Apollo Bar ask %[1]s for its page; "+
			"turn on System Settings > Privacy & Security > Automation > Apollo Bar > %[1]s, or paste the address here", name)
	case number == applescript.TimedOut, errors.Is(err, context.DeadlineExceeded):
		return "", problem.Of("", "%s did not answer; if macOS is asking whether Apollo Bar may control it, choose Allow and try again", name)
	case number == applescript.NoSuchObject, number == applescript.InvalidIndex, err == nil && address == "":
		return "", problem.Of("", "%s has no window with a page in front; open the page and try again, or paste its address here", name)
	case err != nil:
		return "", problem.Of("", "%s did not say which page it shows (%v); %s", name, err, pasteIt)
	case !plain.IsWebLink(address):
		return "", problem.Of("", "the front tab of %s is not a web page; open the page and try again, or paste its address here", name)
	}
	return address, nil
}

// output gives what a script returned, or else the number of its error. That error's words may hold an address.
func output(cmd *process.Cmd) (text string, number int, err error) {
	stderr := process.Tail{Size: 1 << 10}
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		return strings.TrimSuffix(string(out), "\n"), 0, nil
	}
	if number = applescript.ErrorNumber(stderr.String()); number != 0 {
		err = fmt.Errorf("error %d", number)
	}
	return "", number, err
}
