package dashboard

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/plain"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

type settingsView struct {
	Channels []channelRow
	Offers   []channelOffer
	Model    modelRow
	Login    login
	// NoFallback says that no channel is told of another that keeps failing.
	NoFallback bool
}

type channelRow struct {
	Name, Path, Kind, Detail, Error string
	Notify, Fallback                bool
	// Saved is false for a channel that needs no entry.
	Saved, InClear bool
	backlog
	// Others could take the news that waits.
	Others []string
}

type login struct{ Supported, On bool }

func loginNow() login {
	return login{launchd.Supported(), launchd.Supported() && launchd.StartsAtLogin()}
}

// channelOffer is a type of channel that can be added here.
type channelOffer struct {
	notifiers.About
	Type string
}

// channelOffers puts first the types that take least to set up.
func channelOffers() []channelOffer {
	var all []channelOffer
	for _, typ := range notifiers.Types() {
		if about, ok := describeChannel(typ); ok && !about.Unusable {
			all = append(all, channelOffer{about, typ})
		}
	}
	rank := func(o channelOffer) int { return -slices.Index([]string{"ntfy", "imessage"}, o.Type) }
	slices.SortStableFunc(all, func(a, b channelOffer) int { return rank(a) - rank(b) })
	return all
}

func describeChannel(typ string) (notifiers.About, bool) {
	notifier, _ := notifiers.New(typ)
	return notifiers.Describe(notifier)
}

func (s *settingsSite) settingsPage(_ *http.Request, file *config.Editor, snapshot dispatcher.Snapshot) page {
	return page{template: "settings", frame: frame{Title: "Settings"}, content: settingsView{
		Channels: channelRows(file.Config, s.backlogs()), Offers: channelOffers(), Model: s.modelRow(file.Config, snapshot), Login: loginNow(),
		NoFallback: len(file.Fallback) == 0,
	}}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return shown(err.Error())
}

// hostIn is the site of an address, without the path that may be its secret.
func hostIn(address string) string {
	return cmp.Or(hostOf(secret.Replace(address, "")), plain.Hidden)
}

// channelRows puts the channels that need no entry first, and leaves out one that cannot work and has no role.
func channelRows(c *config.Config, behind map[string]backlog) []channelRow {
	var builtIn, saved []channelRow
	for _, channel := range c.Channels() {
		entry := channel.Entry()
		about, _ := describeChannel(entry.Type)
		row := channelRow{
			Name: channel.Name, Path: channelPath(channel.Name), Kind: cmp.Or(about.Title, entry.Type), Error: errorText(channel.Err),
			Notify: slices.Contains(c.Notify, channel.Name), Fallback: slices.Contains(c.Fallback, channel.Name),
			Saved: entry.Saved, InClear: entry.InClear(),
		}
		if channel.Type == "native" {
			row.Kind = "A notification on this computer"
		}
		for _, field := range entry.Fields() {
			if value := entry.Shown(field); field.Required && row.Detail == "" && value != "" {
				if row.Detail = value; field.Address {
					row.Detail = hostIn(value)
				}
			}
		}
		if entry.Saved {
			saved = append(saved, row)
		} else if !about.Unusable || row.Notify || row.Fallback || behind[row.Name].Waiting > 0 {
			builtIn = append(builtIn, row)
		}
	}
	named := slices.Concat(c.Notify, c.Fallback, slices.Collect(maps.Keys(behind)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(named))) {
		if _, err := c.Channel(name); errors.Is(err, config.ErrUnknownChannel) {
			saved = append(saved, channelRow{
				Name: name, Path: channelPath(name), Error: "There is no such channel, so it is told nothing. Add one of this name, or turn it off.",
				Notify: slices.Contains(c.Notify, name), Fallback: slices.Contains(c.Fallback, name),
			})
		}
	}
	rows := slices.Concat(builtIn, saved)
	for i, row := range rows {
		// News that is only on its way is no trouble.
		if b := behind[row.Name]; b.Failure != "" || row.Error != "" {
			channel, _ := c.Channel(row.Name)
			b.Failure = sentence(labelled(b.Failure, channel.Entry()))
			rows[i].backlog, rows[i].Others = b, heirsOf(c, row.Name)
		}
	}
	return rows
}
