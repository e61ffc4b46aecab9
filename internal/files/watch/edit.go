package watch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/question"
)

// errNoEntry is wrapped by the error for an id that is not in the file.
var errNoEntry = errors.New("no such watch")

// Append adds d to the end of the list, creating the file if there is none.
// A bad or repeated watch is refused with a *problem.Problem.
//
// Like Remove and Update, it leaves every other byte as it was and saves
// atomically. The caller keeps other Apollo Bar processes out meanwhile.
func Append(path string, d Draft) error {
	if _, err := d.Watch(time.Local); err != nil {
		return err
	}
	return edit(path, func(doc editable) (string, error) { return doc.appended(d) })
}

// Remove deletes an entry, valid or not. Comment lines around it stay.
func Remove(path, id string) error {
	return edit(path, func(doc editable) (string, error) { return doc.removed(id) })
}

// Update makes an entry say what d does, rewriting only the keys that differ.
// An entry too broken for that is written afresh. A bad or repeated watch is
// refused with a *problem.Problem.
func Update(path, id string, d Draft) error {
	if _, err := d.Watch(time.Local); err != nil {
		return err
	}
	return edit(path, func(doc editable) (string, error) { return doc.updated(id, d) })
}

// editable is watches.yaml, open for one edit.
type editable struct {
	list
	path, text string
}

// edit saves the text that change makes of the file, if that differs.
func edit(path string, change func(editable) (string, error)) error {
	file, err := yamlfile.ReadOrNew(path)
	if err != nil {
		return err
	}
	l, err := parse(path, file.Text, time.Local)
	if err != nil {
		return err
	}
	text, err := change(editable{l, path, file.Text})
	if err != nil || text == file.Text {
		return err
	}
	return file.Save(text)
}

func (doc editable) locate(id string) (int, error) {
	if i := doc.find(id); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%w as %s in %s; apollo-watch list shows the ids", errNoEntry, plain.Cite(id), doc.path)
}

// checkFree refuses an id that an entry other than the one at index has.
func (doc editable) checkFree(id string, index int) error {
	if i := doc.find(id); i >= 0 && i != index && !doc.entries[i].Anonymous {
		return repeatedID(id, doc.entries[i].Line)
	}
	return nil
}

func (doc editable) appended(d Draft) (string, error) {
	if err := doc.checkFree(d.ID(), -1); err != nil {
		return "", err
	}
	text, at, flow := doc.text, doc.end, doc.flow
	if flow != nil && (len(flow.Items) > 0 || doc.inBraces) {
		text = flow.Add(d.json())
		return text, doc.verify(text, len(flow.Items), 0, &d)
	}
	if flow != nil { // no dash can follow []
		before, after := strings.TrimRight(text[:flow.Start], " "), text[flow.End:]
		if strings.HasPrefix(after, "#") {
			before += " "
		}
		text, at = before+after, at-(flow.End-len(before))
	}
	longer := insert(text, at, d, doc.dash)
	if doc.verify(longer, len(doc.entries), 0, &d) == nil {
		return longer, nil
	}
	// A broken entry can swallow what is indented, but nothing at the margin.
	longer = insert(text, at, d, "- ")
	return longer, doc.verify(longer, len(doc.entries), 0, &d)
}

// insert puts d at the start of a line, or after a last line that has no newline, which d then lacks.
func insert(text string, at int, d Draft, dash string) string {
	newline := yamlfile.Newline(text)
	if at > 0 && text[at-1] != '\n' && text[at-1] != '\r' {
		return text[:at] + newline + d.block(dash, newline) + text[at:]
	}
	return text[:at] + d.block(dash, newline) + newline + text[at:]
}

func (doc editable) removed(id string) (string, error) {
	i, err := doc.locate(id)
	if err != nil {
		return "", err
	}
	p, text := doc.pieces[i], doc.text
	if p.form == inFlow {
		text = doc.flow.Delete(p.Start)
	} else {
		start, end := p.WholeLines()
		text = text[:start] + text[end:]
	}
	return text, doc.verify(text, i, 1, nil)
}

func (doc editable) updated(id string, d Draft) (string, error) {
	i, err := doc.locate(id)
	if err != nil {
		return "", err
	}
	if err := doc.checkFree(d.ID(), i); err != nil {
		return "", err
	}
	p, text := doc.pieces[i], doc.text
	if p.form == dashed || p.form == inFlow && p.StartsWith("{") {
		if text := rewriteKeys(text, p.body(), doc.entries[i].Draft, d); doc.verify(text, i, 1, &d) == nil {
			return text, nil
		}
	}
	if p.form == inFlow {
		text = text[:p.Start] + d.json() + text[p.End:]
	} else {
		text = text[:p.Start-len(p.Margin())] + d.block(doc.dash, yamlfile.Newline(text)) + text[p.End:]
	}
	return text, doc.verify(text, i, 1, &d)
}

// rewriteKeys turns the keys in body from those of old into those of d.
func rewriteKeys(text string, body yamlfile.Piece, old, d Draft) string {
	m, _ := body.Mapping()
	// Each edit starts from a fresh cut, since it moves what follows.
	apply := func(edited string) {
		body = yamlfile.Whole(edited).From(body.Start).To(max(body.End+len(edited)-len(text), body.Start))
		text = edited
		m, _ = body.Mapping()
	}
	s := setting.Bare
	if m.InFlow() {
		s = setting.JSON
	}
	if len(m.Pairs) == 0 || len(m.Pairs) > 2*len(keyNames()) {
		return text
	}
	for _, key := range d.keys() {
		switch pair, ok := findPair(m.Pairs, key.Name); {
		case d.value(key, s) == old.value(key, s):
		case !ok:
			// A key that takes another's place takes its line, and so any comment on that.
			if i := slices.IndexFunc(m.Pairs, func(p yamlfile.Pair) bool {
				return p.Comment() != "" && question.Replaces(key.Name, p.Key) && d.Get(p.Key) == ""
			}); i >= 0 {
				apply(m.Pairs[i].Rename(key.Name, d.value(key, setting.Quoted)))
			} else {
				apply(m.Add(d.pair(key, s)))
			}
		case pair.Comment() != "":
			apply(pair.Replace(d.value(key, setting.Quoted)))
		default:
			apply(pair.Replace(d.value(key, s)))
		}
	}
	for i := len(m.Pairs) - 1; i >= 0 && i < len(m.Pairs); i-- {
		pair := m.Pairs[i]
		if _, repeated := findPair(m.Pairs[:i], pair.Key); repeated || d.Index(pair.Key) < 0 {
			apply(m.Delete(pair))
		}
	}
	return text
}

// verify proves that text has the entries of doc, except that so many are gone
// at index and d, if given, stands there.
func (doc editable) verify(text string, index, gone int, d *Draft) error {
	after, err := parse(doc.path, text, time.Local)
	if err != nil {
		return err
	}
	want, got := slices.Delete(slices.Clone(doc.entries), index, index+gone), after.entries
	sound := true
	if d != nil {
		if sound = index < len(got) && got[index].Problem == nil && d.says(got[index].Draft); sound {
			got = slices.Delete(got, index, index+1)
		}
	}
	if !sound || !slices.EqualFunc(want, got, func(a, b Entry) bool { return a.Digest == b.Digest }) {
		return fmt.Errorf("%s is laid out so that this change would disturb another entry; make it by hand with apollo-watch edit", doc.path)
	}
	return nil
}
