package importing

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// Plan is what becomes of each job of a File.
type Plan struct {
	Tool string `json:"tool"`
	// Added has an Outcome for each of Drafts.
	Added []Outcome `json:"added"`
	// Present are the jobs that the watch with that ID does already.
	Present []Outcome     `json:"present"`
	LeftOut []Outcome     `json:"left_out"`
	Drafts  []watch.Draft `json:"-"`
}

// Outcome is what becomes of one job. All of it is fit to show.
type Outcome struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// File is set for a job in a backup.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	// Command is what the job runs, if anything.
	Command  string   `json:"command,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Place says where in the file the job is.
func (o Outcome) Place() string {
	if path.Base(o.File) == watchFile {
		return o.File
	}
	return "line " + strconv.Itoa(o.Line)
}

// Plan decides what to add to the entries that there are. Without withCommands, it adds no command.
func (f *File) Plan(entries []watch.Entry, withCommands bool) Plan {
	p := Plan{Tool: f.Tool, Added: []Outcome{}, Present: []Outcome{}, LeftOut: []Outcome{}}
	known := newKnown(entries)
	for _, j := range f.jobs {
		draft := j.draft
		words := cmp.Or(watch.AddressWords(draft.Get("url"), 2), commandWords(draft.Get("run")))
		draft.Set("id", cmp.Or(watch.Slug(j.name), watch.Slug(words), "watch"))
		draft.Set("title", j.name)
		o := Outcome{Name: cmp.Or(j.name, words, "(no name)"), File: plain.Line(j.file, 200), Line: j.line, Command: plain.Text(withoutTokens(draft.Get("run")))}

		w, reason := vet(j, draft)
		if reason == "" {
			o.ID = known.doing(w)
		}
		switch {
		case o.ID != "":
			p.Present = append(p.Present, o)
		case reason != "":
			o.Reason = plain.Line(plain.Redact(reason), 400)
			p.LeftOut = append(p.LeftOut, o)
		case o.Command != "" && !withCommands:
			o.Reason = "it is a command, which only `apollo-watch import` adds, from a terminal"
			p.LeftOut = append(p.LeftOut, o)
		default:
			o.ID, o.Warnings = known.add(w), warnings(j, w)
			draft.Set("id", o.ID)
			p.Added, p.Drafts = append(p.Added, o), append(p.Drafts, draft)
		}
	}
	return p
}

// vet returns the watch, or why there can be none.
func vet(j *job, draft watch.Draft) (watch.Watch, string) {
	if j.reason != "" {
		return watch.Watch{}, j.reason
	}
	// Whoever wrote the file could otherwise have any secret sent to them.
	if i := slices.IndexFunc(draft.Values, func(v setting.Value) bool { return secret.In(v.Text) }); i >= 0 {
		return watch.Watch{}, fmt.Sprintf("its %s has text that would be taken for a reference to one of your secrets", draft.Values[i].Key)
	}
	w, err := draft.Watch(time.Local)
	if err != nil {
		return w, "as a watch, its " + problem.From(err).Cause
	}
	return w, ""
}

func warnings(j *job, w watch.Watch) []string {
	all := slices.Concat(j.notes, w.Advice())
	if command := w.Get("run"); withoutTokens(command) != command {
		all = append(all, "the command seems to hold a credential, which watches.yaml keeps as plain text; have it read that from a file or the keychain")
	}
	for i := range all {
		all[i] = plain.Line(all[i], 400)
	}
	return all
}

var longWord = plain.Pattern(`[A-Za-z0-9]{20,}`)

// withoutTokens also hides a long run of letters and digits, whatever stands before it.
func withoutTokens(command string) string {
	return longWord().ReplaceAllStringFunc(plain.Redact(command), func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return plain.Hidden
		}
		return word
	})
}

// known is the watches that there are, and those that there will be.
type known struct {
	byRequest map[string]string
	// sealed are those that name a secret, as an imported one does once its credential has been moved.
	sealed map[string][]string
	ids    map[string]bool
	// last is the number that last made an id free.
	last map[string]int
}

func newKnown(entries []watch.Entry) *known {
	k := &known{map[string]string{}, map[string][]string{}, map[string]bool{}, map[string]int{}}
	for _, e := range entries {
		switch k.ids[e.ID] = true; {
		case e.Problem != nil:
		case e.NamesSecrets():
			k.sealed[outline(e.Watch)] = append(k.sealed[outline(e.Watch)], e.ID)
		default:
			k.byRequest[request(e.Watch)] = cmp.Or(k.byRequest[request(e.Watch)], e.ID)
		}
	}
	return k
}

// request is what w asks and how, since two jobs may differ in their headers alone.
func request(w watch.Watch) string {
	return fmt.Sprintf("%s %t %q", w.Fingerprint(), w.Rendered(), slices.Sorted(slices.Values(w.List("headers"))))
}

// outline is what w asks, without the places where a credential may be.
func outline(w watch.Watch) string {
	w.Set("url", watch.AddressWords(secret.Replace(w.URL(), ""), 2))
	w.Set("body", "")
	return w.Fingerprint()
}

// doing returns the id of the watch that does what w would, or "".
func (k *known) doing(w watch.Watch) string {
	if ids := k.sealed[outline(w)]; k.byRequest[request(w)] == "" && len(ids) > 0 {
		// Each stands for one job, and only for one that it was named after.
		if i := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(id, w.ID) }); i >= 0 {
			k.byRequest[request(w)] = ids[i]
			k.sealed[outline(w)] = slices.Delete(ids, i, i+1)
		}
	}
	return k.byRequest[request(w)]
}

// add returns w's id, with a number if that is taken.
func (k *known) add(w watch.Watch) string {
	id := w.ID
	for k.ids[id] {
		k.last[w.ID] = max(k.last[w.ID], 1) + 1
		id = w.ID + "-" + strconv.Itoa(k.last[w.ID])
	}
	k.ids[id], k.byRequest[request(w)] = true, id
	return id
}

var (
	programName = plain.Pattern(`^[\w./~-]+$`)
)

// commandWords is the name of the first program, without its arguments or variables.
func commandWords(command string) string {
	for word := range strings.FieldsSeq(withoutTokens(command)) {
		if programName().MatchString(word) {
			return plain.Line(path.Base(word), 40)
		}
	}
	return ""
}
