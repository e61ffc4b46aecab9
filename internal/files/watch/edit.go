package watch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// errNoEntry is wrapped by the error for an id that is not in the file.
var errNoEntry = errors.New("no such watch")

// Change is one edit of the file, of any number of entries.
type Change struct {
	// Update makes entries, by their ids, say what the drafts do. It rewrites only
	// the keys that differ, but writes afresh an entry that is too broken for that.
	Update map[string]Draft
	// Remove deletes entries, valid or not. Comment lines around them stay.
	Remove []string
	// Add goes at the end of the list.
	Add []Draft
}

// Edit makes all of a change or none, in time that grows with the size of the file,
// which it creates if there is none. It leaves every other byte as it was and saves
// atomically. A bad or repeated watch is refused with a *problem.Problem. The
// caller keeps other Apollo Bar processes out meanwhile.
func Edit(path string, change Change) error {
	for _, d := range slices.AppendSeq(slices.Clone(change.Add), maps.Values(change.Update)) {
		if _, err := d.Watch(time.Local); err != nil {
			return err
		}
	}
	file, err := yamlfile.ReadOrNew(path)
	if err != nil {
		return err
	}
	doc := &editable{path: path, text: file.Text}
	if doc.list, err = parse(path, file.Text, time.Local); err != nil {
		return err
	}
	if err := doc.apply(change); err != nil || doc.text == file.Text {
		return err
	}
	return file.Save(doc.text)
}

// editable is watches.yaml, open for one edit.
type editable struct {
	list
	path, text string
}

func (doc *editable) apply(change Change) error {
	// From here on entries go by their places, since an edit moves the id line-N.
	places := make(map[string]int, len(doc.entries))
	for i := range doc.entries {
		places[doc.entries[i].ID] = i
	}
	updates, removals := map[int]Draft{}, map[int]bool{}
	for _, id := range slices.AppendSeq(slices.Clone(change.Remove), maps.Keys(change.Update)) {
		if _, ok := places[id]; !ok {
			return fmt.Errorf("%w as %s in %s; apollo-watch list shows the ids", errNoEntry, plain.Cite(id), doc.path)
		}
	}
	for id, d := range change.Update {
		if i, taken := places[d.ID()]; taken && d.ID() != id && !doc.entries[i].Anonymous {
			return repeatedID(d.ID(), doc.entries[i].Line)
		}
		updates[places[id]] = d
	}
	for _, id := range change.Remove {
		removals[places[id]] = true
	}
	if err := doc.update(updates); err != nil {
		return err
	}
	if err := doc.remove(removals); err != nil {
		return err
	}
	return doc.add(change.Add)
}

func (doc *editable) add(drafts []Draft) error {
	if len(drafts) == 0 {
		return nil
	}
	lines := make(map[string]int, len(doc.entries))
	for i := range doc.entries {
		if e := &doc.entries[i]; !e.Anonymous {
			lines[e.ID] = e.Line
		}
	}
	text, at, flow := doc.text, doc.end, doc.flow
	intoFlow, place := flow != nil && (len(flow.Items) > 0 || doc.inBraces), len(doc.entries)
	if intoFlow {
		place = len(flow.Items)
	}
	added, inJSON := map[int]Draft{}, []string{}
	for i, d := range drafts {
		switch line, taken := lines[d.ID()]; {
		case line > 0:
			return repeatedID(d.ID(), line)
		case taken:
			return problem.Of("id", "two of the new watches have the id %q; give each its own", d.ID())
		}
		lines[d.ID()], added[place+i], inJSON = 0, d, append(inJSON, d.json())
	}
	want := slices.Insert(doc.digests(nil), place, make([]string, len(drafts))...)
	if intoFlow {
		return doc.become(flow.Add(inJSON...), want, added)
	}
	if flow != nil { // no dash can follow []
		before, after := strings.TrimRight(text[:flow.Start], " "), text[flow.End:]
		if strings.HasPrefix(after, "#") {
			before += " "
		}
		text, at = before+after, at-(flow.End-len(before))
	}
	if doc.become(insert(text, at, drafts, doc.dash), want, added) == nil {
		return nil
	}
	// A broken entry can swallow what is indented, but nothing at the margin.
	return doc.become(insert(text, at, drafts, "- "), want, added)
}

// insert puts drafts at the start of a line, or after a last line that has no newline, which they then lack.
func insert(text string, at int, drafts []Draft, dash string) string {
	newline, blocks := yamlfile.Newline(text), make([]string, len(drafts))
	for i, d := range drafts {
		blocks[i] = d.block(dash, newline)
	}
	if at > 0 && text[at-1] != '\n' && text[at-1] != '\r' {
		return text[:at] + newline + strings.Join(blocks, newline) + text[at:]
	}
	return text[:at] + strings.Join(blocks, newline) + newline + text[at:]
}

func (doc *editable) remove(places map[int]bool) error {
	if len(places) == 0 {
		return nil
	}
	var starts []int
	var rest strings.Builder
	listEnd := 0 // of the list in [ ], which comes before any other entry
	if doc.flow != nil && len(doc.flow.Items) > 0 {
		listEnd = doc.flow.End
	}
	at := listEnd
	for i, p := range doc.pieces {
		switch {
		case !places[i]:
		case p.form == inFlow:
			starts = append(starts, p.Start)
		default:
			start, end := p.WholeLines()
			rest.WriteString(doc.text[at:max(at, start)])
			at = max(at, end)
		}
	}
	head := doc.text[:listEnd]
	if len(starts) > 0 {
		head = strings.TrimSuffix(doc.flow.Delete(starts...), doc.text[listEnd:])
	}
	return doc.become(head+rest.String()+doc.text[at:], doc.digests(places), nil)
}

func (doc *editable) update(drafts map[int]Draft) error {
	if len(drafts) == 0 {
		return nil
	}
	var text strings.Builder
	at, newline := 0, yamlfile.Newline(doc.text)
	for _, i := range slices.Sorted(maps.Keys(drafts)) {
		p, start := doc.pieces[i], doc.pieces[i].Start
		if p.form != inFlow {
			start = max(at, start-len(p.Margin()))
		}
		text.WriteString(doc.text[at:start])
		text.WriteString(doc.rewritten(i, start, drafts[i], newline))
		at = p.End
	}
	return doc.become(text.String()+doc.text[at:], doc.digests(nil), drafts)
}

// rewritten is the text of an entry, from start, once it says what d does. It is
// worked out apart from the file, so that it costs no more in a long one.
func (doc *editable) rewritten(i, start int, d Draft, newline string) string {
	p, before, after := doc.pieces[i], newline, newline
	afresh := d.block(doc.dash, newline)
	if p.form == inFlow {
		before, after, afresh = newline+"[", "]", d.json()
	}
	if p.form != dashed && (p.form != inFlow || !p.StartsWith("{")) {
		return afresh
	}
	alone := before + doc.text[start:p.End] + after
	body := yamlfile.Whole(alone).From(len(before) + p.body().Start - start).To(len(alone) - len(after))
	alone = rewriteKeys(alone, body, doc.entries[i].Draft, d)
	if l, err := parse(doc.path, alone, time.Local); err != nil || len(l.entries) != 1 || !l.entries[0].Says(d) {
		return afresh
	}
	return strings.TrimSuffix(strings.TrimPrefix(alone, before), after)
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

// Says reports whether e is valid, and has the keys and values of d.
func (e *Entry) Says(d Draft) bool { return e.Problem == nil && d.says(e.Draft) }

// digests lists those of the entries, but for the places that are left out.
func (doc *editable) digests(leftOut map[int]bool) (digests []string) {
	for i := range doc.entries {
		if !leftOut[i] {
			digests = append(digests, doc.entries[i].Digest)
		}
	}
	return digests
}

// become takes text, if each of its entries says what the draft for its place
// does or, where there is none, has the digest that is wanted there.
func (doc *editable) become(text string, want []string, drafts map[int]Draft) error {
	after, err := parse(doc.path, text, time.Local)
	if err != nil {
		return err
	}
	sound := len(after.entries) == len(want)
	for i := 0; sound && i < len(want); i++ {
		d, written := drafts[i]
		sound = written && after.entries[i].Says(d) || !written && after.entries[i].Digest == want[i]
	}
	if !sound {
		return fmt.Errorf("%s is laid out so that this change would disturb another entry; make it by hand with apollo-watch edit", doc.path)
	}
	doc.list, doc.text = after, text
	return nil
}
