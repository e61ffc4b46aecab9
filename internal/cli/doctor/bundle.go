package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"apollobar/internal/mac/launchd"
	"apollobar/internal/plain"
	"apollobar/internal/system/process"
)

const signature subject = "signature"

// bundleLines examines the app that executable is part of.
func bundleLines(ctx context.Context, executable string) []Line {
	resolved, _ := filepath.EvalSymlinks(executable)
	bundle, inside := strings.CutSuffix(filepath.Dir(resolved), "/Contents/MacOS")
	switch {
	case inside:
		return []Line{signatureLine(ctx, bundle)}
	case launchd.Supported():
		return []Line{signature.line(Note, "this apollo-watch is not the one inside Apollo Bar.app, so it cannot examine the app; run `make install`, and use the apollo-watch that it links")}
	}
	return nil
}

func signatureLine(ctx context.Context, bundle string) Line {
	const rebuild = "run `make install` again"
	if strings.Contains(bundle, "/AppTranslocation/") {
		return signature.line(Bad, "macOS is running the app from a temporary, translocated copy; move it to Applications in Finder")
	}
	if output, err := process.Command(ctx, "codesign", "--verify", "--deep", "--strict", bundle).CombinedOutput(); err != nil {
		return signature.line(Bad, "not valid (%s), so macOS refuses notifications; %s", cmp.Or(plain.Line(string(output), 200), err.Error()), rebuild)
	}
	output, _ := process.Command(ctx, "codesign", "--display", "--verbose", bundle).CombinedOutput() // a failure shows no identifier
	facts := strings.Split(string(output), "\n")
	switch {
	case !slices.Contains(facts, "Identifier="+launchd.BundleID):
		return signature.line(Bad, "not signed as %s, so macOS refuses notifications; %s", launchd.BundleID, rebuild)
	case process.Command(ctx, "xattr", "-p", "com.apple.quarantine", bundle).Run() == nil:
		return signature.line(Note, "valid, but quarantined as a download, so launchd may refuse to start it; run: xattr -dr com.apple.quarantine %s", shellQuote(bundle))
	case slices.Contains(facts, "Signature=adhoc"):
		return signature.line(Note, "valid but ad hoc, so each rebuild loses the Automation and Full Disk Access grants; build with SIGN_IDENTITY to keep them")
	}
	return signature.line(OK, "valid, as %s", launchd.BundleID)
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
