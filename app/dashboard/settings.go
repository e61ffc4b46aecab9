package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/notifiers"
)

const (
	settingsPath = "/settings"
	welcomePath  = "/welcome"
	modelPath    = settingsPath + "/model"
)

func channelPath(name string) string { return settingsPath + "/channel/" + url.PathEscape(name) }

// settingsSite is the part of the site that writes config.yaml.
type settingsSite struct {
	*site
	// editing is held from reading the file to saving it, and guards lastSave.
	editing  sync.Mutex
	lastSave lastSave
	// exams lets a second press join the exam that is under way, since each spends calls.
	exams singleflight.Group
}

func (site *site) routeSettings(mux *http.ServeMux) {
	s := &settingsSite{site: site}
	mux.HandleFunc("GET "+settingsPath, s.withConfig(s.settingsPage))
	mux.HandleFunc("GET "+welcomePath, s.withConfig(s.welcomePage))
	for _, path := range []string{settingsPath + "/add/{type}", settingsPath + "/channel/{name}", modelPath} {
		mux.HandleFunc("GET "+path, s.withConfig(s.entryPage))
		mux.HandleFunc("POST "+path+"/test", s.command(s.testEntry))
		mux.HandleFunc("POST "+path+"/save", s.edit(s.saveEntry))
		mux.HandleFunc("POST "+path+"/remove", s.edit(s.removeEntry))
	}
	mux.HandleFunc("POST "+modelPath+"/exam", s.command(s.examineModel))
	mux.HandleFunc("POST "+settingsPath+"/channel/{name}/{role}/{state}", s.edit(setRole))
	mux.HandleFunc("POST "+settingsPath+"/login/{state}", s.command(s.setLogin))
	mux.HandleFunc("POST "+settingsPath+"/topic", s.command(s.drawTopic))
}

func (s *settingsSite) openConfig() (*config.Editor, error) {
	return config.Edit(s.dispatcher.Home().Config())
}

func (s *settingsSite) withConfig(build func(*http.Request, *config.Editor, dispatcher.Snapshot) page) http.HandlerFunc {
	return s.servePage(func(r *http.Request, snapshot dispatcher.Snapshot) page {
		file, err := s.openConfig()
		if err != nil {
			return explanationPage(http.StatusConflict, "Settings cannot be shown", sentence(err.Error()))
		}
		return build(r, file, snapshot)
	})
}

// edit serves a POST that changes config.yaml. It is saved unless the outcome is a failure.
func (s *settingsSite) edit(change func(*http.Request, *config.Editor) outcome) http.HandlerFunc {
	return s.command(func(r *http.Request) outcome {
		s.editing.Lock()
		defer s.editing.Unlock()
		file, err := s.openConfig()
		if err != nil {
			return refused(http.StatusConflict, err.Error())
		}
		defer file.Close(context.WithoutCancel(r.Context()))
		request := r.URL.Path + "?" + r.PostForm.Encode()
		if s.lastSave.digest == s.digest(request, file.Text()) {
			return s.lastSave.outcome
		}
		o := change(r, file)
		if o.Failed {
			return o
		}
		if err := file.Save(); err != nil {
			return refused(http.StatusConflict, err.Error())
		}
		s.dispatcher.Refresh()
		s.lastSave = lastSave{s.digest(request, file.Text()), o}
		return o
	})
}

// lastSave answers a second press of the same button as the first was answered.
type lastSave struct {
	// digest is of the request, and of the file as it left it.
	digest  string
	outcome outcome
}

type settingsView struct {
	Channels []channelRow
	Offers   []channelOffer
	Model    modelRow
	Login    login
}

type channelRow struct {
	Name, Path, Kind, Detail, Error string
	Notify, Fallback                bool
	// Saved is false for a channel that needs no entry.
	Saved, InClear bool
}

type modelRow struct {
	Detail, Error  string
	Saved, InClear bool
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

func (s *settingsSite) settingsPage(_ *http.Request, file *config.Editor, _ dispatcher.Snapshot) page {
	v := settingsView{Channels: channelRows(file.Config), Offers: channelOffers(), Login: loginNow()}
	entry := file.ModelEntry()
	v.Model = modelRow{Saved: entry.Saved, InClear: entry.InClear(), Error: errorText(entry.Err)}
	if settings, err := file.Model(); err == nil {
		v.Model.Detail = shown(settings.Name + " at " + hostIn(settings.URL))
		if settings.Run != "" {
			v.Model.Detail = "A command in config.yaml"
		}
	}
	return page{template: "settings", frame: frame{Title: "Settings"}, content: v}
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
func channelRows(c *config.Config) []channelRow {
	var builtIn, saved []channelRow
	for _, channel := range c.Channels() {
		entry := channel.Entry()
		about, _ := describeChannel(channel.Type)
		row := channelRow{
			Name: channel.Name, Path: channelPath(channel.Name), Kind: cmp.Or(about.Title, channel.Type), Error: errorText(channel.Err),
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
		} else if !about.Unusable || row.Notify || row.Fallback {
			builtIn = append(builtIn, row)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Notify, c.Fallback)))) {
		if _, err := c.Channel(name); errors.Is(err, config.ErrUnknownChannel) {
			saved = append(saved, channelRow{
				Name: name, Path: channelPath(name), Error: "There is no such channel, so it is told nothing. Add one of this name, or turn it off.",
				Notify: slices.Contains(c.Notify, name), Fallback: slices.Contains(c.Fallback, name),
			})
		}
	}
	return append(builtIn, saved...)
}

func noSuchSwitch() outcome {
	return refused(http.StatusNotFound, "Settings has no such switch; reload the page")
}

// switchState reads the state that a switch asks for. It never says "the other one", so it is safe to send twice.
func switchState(r *http.Request) (on, ok bool) {
	state := r.PathValue("state")
	return state == "on", state == "on" || state == "off"
}

func setRole(r *http.Request, file *config.Editor) outcome {
	role := config.Role(r.PathValue("role"))
	on, ok := switchState(r)
	if !ok || role != config.Notify && role != config.Fallback {
		return noSuchSwitch()
	}
	channel, err := file.Channel(r.PathValue("name"))
	if err == nil || !on {
		err = file.SetRole(role, channel.Name, on)
	}
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return outcome{}
}

func (s *settingsSite) setLogin(r *http.Request) outcome {
	on, ok := switchState(r)
	if !ok || !launchd.Supported() {
		return noSuchSwitch()
	}
	if err := launchd.SetStartAtLogin(s.dispatcher.Home(), on); err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return outcome{}
}

func (s *settingsSite) removeEntry(r *http.Request, file *config.Editor) outcome {
	entry, found := entryOf(r, file.Config)
	if !found || !entry.Saved {
		return outcome{Text: "That was already removed.", Next: s.href(settingsPath)}
	}
	wasOnly := slices.Equal(file.Notify, []string{entry.Name})
	err := file.Remove(entry)
	if _, gone := file.Channel(entry.Name); err == nil && entry.Name != "" && gone != nil {
		err = s.checkUnused(entry.Name)
	}
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	text := fmt.Sprintf("Removed %s.", cmp.Or(entry.Name, "the model"))
	if wasOnly && !slices.Contains(file.Notify, entry.Name) {
		text += " News now comes as a notification on this computer."
	}
	return outcome{Text: text, Next: s.href(settingsPath)}
}

// checkUnused refuses to take a channel from under a watch that names it, or from news that waits for it.
func (s *settingsSite) checkUnused(channel string) error {
	naming := map[string]bool{}
	entries, _ := watch.Load(s.dispatcher.Home().Watches(), time.Local) // a file that cannot be read is a fault already
	for _, entry := range entries {
		naming[entry.ID] = slices.Contains(entry.Notify, channel)
	}
	var users []string
	for _, w := range s.dispatcher.Snapshot().Watches {
		waits := slices.ContainsFunc(w.Pending, func(p dispatcher.Pending) bool { return p.Channel == channel && p.Kind != notifiers.Alert })
		if waits {
			return problem.Of("", "the news of %s is waiting for this channel; dismiss that first", present.Name(w))
		}
		if naming[w.ID] && w.Status != dispatcher.Retired {
			users = append(users, present.Name(w))
		}
	}
	if len(users) > 0 {
		return problem.Of("", "this channel is chosen in %s (%s); choose another there first",
			present.Count(len(users), "watch", "watches"), plain.Line(strings.Join(users, ", "), 160))
	}
	return nil
}
