package doctor

import (
	"context"
	"slices"
	"strings"

	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

// fullDiskAccess is the subject of the finding about Messages' database.
const fullDiskAccess subject = "Full Disk Access"

func (f files) channelLines(ctx context.Context) []Line {
	if f.settings == nil {
		return nil
	}
	var lines, disk []Line
	for _, channel := range f.settings.Channels() {
		s := subject("channel " + channel.Name)
		severity, role := f.severityOf(channel)
		err := channel.Err
		if err == nil {
			_, err = channel.Resolve(ctx, new(secret.Values))
		}
		if err != nil {
			lines = append(lines, s.line(severity, "%s%v", role, err))
			continue
		}
		findings := notifiers.Examine(ctx, channel.Notifier)
		if len(findings) == 0 {
			lines = append(lines, s.line(OK, "settings are valid; try it with `apollo-watch doctor --send %s`", channel.Name))
		}
		for _, finding := range findings {
			switch {
			case subject(finding.Subject) == fullDiskAccess:
				disk = []Line{diskLine(channel, finding)}
			case finding.OK:
				lines = append(lines, s.line(OK, "%s: %s", finding.Subject, finding.Text))
			case finding.Optional:
				lines = append(lines, s.line(Note, "%s", finding.Text))
			default:
				lines = append(lines, s.line(severity, "%s%s", role, finding.Text))
			}
		}
	}
	if disk == nil && launchd.Supported() {
		disk = []Line{fullDiskAccess.line(OK, "not needed without an imessage channel")}
	}
	return append(lines, disk...)
}

// severityOf says how bad it is if channel does not work, and why if that is less than Bad.
func (f files) severityOf(channel config.Channel) (severity Level, role string) {
	among := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, channel.Name) })
	}
	switch {
	case among(f.settings.Notify), slices.ContainsFunc(f.entries, func(e watch.Entry) bool { return among(e.Notify) }):
		return Bad, ""
	case among(f.settings.Fallback):
		return Note, "only a fallback: "
	}
	return Note, "not in use: "
}

// diskLine is never OK: macOS grants access to the terminal and to the app separately.
func diskLine(channel config.Channel, finding notifiers.Finding) Line {
	text := finding.Text
	if finding.OK {
		text = "this terminal has it, but the app needs its own"
	}
	return fullDiskAccess.line(Note, "optional: %s; if the app has it, `apollo-watch doctor --send %s` says verified", text, channel.Name)
}
