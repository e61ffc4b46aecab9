package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// heirKey is the field that names the channel to take over from one that is removed.
const heirKey = "heir-to"

// backlog is what a channel has yet to take.
type backlog struct {
	// Waiting counts news. An alert has other ways out.
	Waiting int
	// Failure is why an attempt failed, if one has.
	Failure string
}

func (s *settingsSite) backlogs() map[string]backlog {
	all := map[string]backlog{}
	for _, p := range s.dispatcher.Waiting() {
		b := all[p.Channel]
		if b.Failure = cmp.Or(b.Failure, p.Error); p.Kind != notifiers.Alert {
			b.Waiting++
		}
		all[p.Channel] = b
	}
	return all
}

// heirsOf lists the channels that could take over from one, the defaults first.
func heirsOf(c *config.Config, name string) []string {
	var defaults, others []string
	for _, channel := range c.Channels() {
		switch about, _ := describeChannel(channel.Type); {
		case channel.Name == name, channel.Err != nil, about.Unusable:
		case slices.Contains(c.Notify, channel.Name):
			defaults = append(defaults, channel.Name)
		default:
			others = append(others, channel.Name)
		}
	}
	return append(defaults, others...)
}

// moveWaiting sends what waits for one channel through another, and changes no file.
func (s *settingsSite) moveWaiting(r *http.Request) outcome {
	to := r.PostForm.Get("channel")
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.Redirect, Channel: r.PathValue("name"), To: to})
	switch {
	case err != nil:
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	case reply.Moved == 0:
		return outcome{Text: "Nothing waits for that channel any more."}
	}
	return outcome{Text: fmt.Sprintf("Moved %s to %s.", present.Count(reply.Moved, "message", "messages"), to)}
}

// handOver saves a file that no longer has the channel from, and has its watches and its waiting news follow to another.
// A rename is the same channel, and an heir one that starts afresh. The note is of any watch that was left behind.
func (s *settingsSite) handOver(ctx context.Context, file *config.Editor, from, to string, isHeir bool) (note string, err error) {
	if _, err := file.Channel(to); err != nil {
		return "", err
	}
	faults := s.dispatcher.Snapshot().Faults
	if i := slices.IndexFunc(faults, func(f dispatcher.Fault) bool { return f.Key == dispatcher.WatchesFault }); i >= 0 {
		return "", problem.Of("", "the watches could not follow (%s); mend that first", faults[i].Text)
	}
	if isHeir {
		if _, err := s.dispatcher.Do(ctx, dispatcher.Request{Action: dispatcher.Redirect, Channel: from, To: to}); err != nil {
			return "", err
		}
	}
	// The dispatcher is not told of this save apart, or it would find watches that name no channel.
	if err := file.Save(); err != nil {
		return "", err
	}
	reply, err := s.dispatcher.Do(ctx, dispatcher.Request{Action: dispatcher.RenameChannel, Channel: from, To: to})
	if err != nil {
		return "", problem.Of("", "that is saved, but the watches could not follow (%v); once that is mended, run apollo-watch redirect %q %q --renamed", err, from, to)
	}
	if len(reply.Kept) > 0 {
		note = fmt.Sprintf(" A watch that has a mistake still names %s: %s.", from, plain.Line(strings.Join(reply.Kept, ", "), 160))
	}
	return note, nil
}

// removal is what depends on an entry.
type removal struct {
	// Users is a sentence, or "" if nothing does. One says that it is of one thing.
	Users string
	One   bool
	Heirs []string
}

func (s *settingsSite) removalOf(entry config.Entry, c *config.Config, snapshot dispatcher.Snapshot) removal {
	if entry.IsModel() {
		if asking := len(askingModel(snapshot)); asking > 0 {
			return removal{Users: present.Count(asking, "watch asks", "watches ask") + " it, and would fail without it."}
		}
		return removal{}
	}
	var users []string
	choosers, waiting := len(s.choosersOf(entry.Name, snapshot)), s.backlogs()[entry.Name].Waiting
	if choosers > 0 {
		users = append(users, present.Count(choosers, "watch has", "watches have")+" chosen it")
	}
	if waiting > 0 {
		users = append(users, present.Count(waiting, "message waits", "messages wait")+" for it")
	}
	if users == nil {
		return removal{}
	}
	return removal{Users: strings.Join(users, ", and ") + ".", One: choosers+waiting == 1, Heirs: heirsOf(c, entry.Name)}
}

// choosersOf names the watches that are not retired, and name a channel in their own notify.
func (s *settingsSite) choosersOf(channel string, snapshot dispatcher.Snapshot) (names []string) {
	naming := map[string]bool{}
	entries, _ := watch.Load(s.dispatcher.Home().Watches(), time.Local) // a file that cannot be read is a fault already
	for _, entry := range entries {
		naming[entry.ID] = slices.Contains(entry.Notify, channel)
	}
	for _, w := range snapshot.Watches {
		if naming[w.ID] && w.Status != dispatcher.Retired {
			names = append(names, present.Name(w))
		}
	}
	return names
}

func (s *settingsSite) removeEntry(r *http.Request, file *config.Editor) outcome {
	entry, found := entryOf(r, file.Config)
	if !found || !entry.Saved {
		return outcome{Text: "That was already removed.", Next: s.href(settingsPath)}
	}
	heir, wasOnly := r.PostForm.Get(heirKey), slices.Equal(file.Notify, []string{entry.Name})
	if heir != "" && (entry.IsModel() || !slices.Contains(heirsOf(file.Config, entry.Name), heir)) {
		return refused(http.StatusConflict, "that channel cannot take over; reload the page")
	}
	err := file.Remove(entry, heir)
	text := fmt.Sprintf("Removed %s.", cmp.Or(entry.Name, "the model"))
	switch _, gone := file.Channel(entry.Name); {
	case err != nil, entry.IsModel():
	case heir != "":
		var note string
		note, err = s.handOver(r.Context(), file, entry.Name, heir, true)
		text += fmt.Sprintf(" Its news now goes to %s.%s", heir, note)
	case gone != nil:
		if err = s.checkUnused(entry.Name); wasOnly {
			text += " News now comes as a notification on this computer."
		}
	}
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return outcome{Text: text, Next: s.href(settingsPath)}
}

// checkUnused refuses to take a channel from under a watch that names it, or from news that waits for it.
// The form asks who is to take over, unless it was opened before there was any.
func (s *settingsSite) checkUnused(channel string) error {
	const cure = "reload the page, and choose another channel to take over"
	snapshot := s.dispatcher.Snapshot()
	if s.backlogs()[channel].Waiting > 0 {
		return problem.Of("", "news is waiting for this channel; %s", cure)
	}
	if users := s.choosersOf(channel, snapshot); len(users) > 0 {
		return problem.Of("", "this channel is chosen in %s (%s); %s", present.Count(len(users), "watch", "watches"), plain.Line(strings.Join(users, ", "), 160), cure)
	}
	return nil
}
