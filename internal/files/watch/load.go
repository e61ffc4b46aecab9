package watch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

// Entry is one item of watches.yaml, valid or not.
type Entry struct {
	// Watch always has an ID that is unique in the file. Of an invalid entry it
	// holds only Title, Link, Notify and Every besides, as far as they can be read.
	Watch
	Line int
	// Anonymous says that the entry has no usable id of its own, so that ID is line-N.
	Anonymous bool
	// Digest changes with any edit of the entry, but not with blank or comment lines.
	Digest string
	// Draft holds the values as they were typed.
	Draft Draft
	// Problem is nil for a valid entry.
	Problem *problem.Problem
}

// Load reads watches.yaml, with its dates in zone. An error is about the file
// as a whole, and wraps fs.ErrNotExist if there is none.
func Load(path string, zone *time.Location) ([]Entry, error) {
	file, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	list, err := parse(path, file.Text, zone)
	return list.entries, err
}

// list is watches.yaml: an entry for each piece of its layout.
type list struct {
	layout
	entries []Entry
}

func parse(path, text string, zone *time.Location) (list, error) {
	l := list{layout: split(text)}
	if len(l.pieces) > yamlfile.MaxItems {
		return list{}, fmt.Errorf("%s goes past the limit of 20,000 entries; remove the watches that you no longer need", path)
	}
	v := &validator{zone: zone}
	l.entries = make([]Entry, len(l.pieces))
	for i, p := range l.pieces {
		l.entries[i].read(p, v)
	}
	nameEntries(l.entries)
	return l, nil
}

func (e *Entry) read(p entryText, v *validator) {
	// A fault in a parser, ours or a library's, must cost one entry and not the file.
	defer func() {
		if recover() != nil {
			e.Watch, e.Draft.partial = salvage(&e.Draft), true
			e.Problem = problem.Of("", "reading this entry hit a bug in Apollo Bar; write it another way, and report it").AtLine(p.Line)
		}
	}()
	e.Line, e.Digest = p.Line, digest(p)
	m, mistake := p.body().Mapping()
	e.Problem = p.problem(m)
	for i, pair := range m.Pairs {
		if mistake := e.Draft.read(pair, m.Pairs[:min(i, len(keyNames()))]); e.Problem == nil {
			e.Problem = mistake
		}
	}
	if mistake != nil && p.form != stray {
		e.Problem = mistake
	}
	if e.Problem != nil && isOfAnotherTool(p) {
		e.Problem = problem.Of("", "this is in the form of urlwatch or changedetection.io; delete it here, and add its file with `apollo-watch import FILE`").AtLine(e.Problem.Line)
	}
	if e.Draft.partial = e.Problem != nil; !e.Draft.partial {
		if e.Watch, e.Problem = v.watch(&e.Draft); e.Problem == nil {
			return
		}
		pair, _ := findPair(m.Pairs, e.Problem.Key)
		e.Problem = e.Problem.AtLine(cmp.Or(pair.Line, p.Line))
	}
	e.Watch = salvage(&e.Draft)
	if e.ID == "" {
		e.ID = recoverID(p, m)
	}
}

// problem is what is wrong with p as an item of the list.
func (p entryText) problem(m yamlfile.Mapping) *problem.Problem {
	var mistake *problem.Problem
	switch {
	case p.form == unclosed:
		mistake = problem.Of("", "the list's [ is never closed; end the list with ]")
	case p.form == inFlow && !p.StartsWith("{"):
		mistake = problem.Of("", "in a list in [ ], each entry is in { }; put this in braces, or delete it")
	case p.form == dashless && p.body().Start > p.Start:
		mistake = problem.Of("", `the entry does not start with a plain dash and a plain space; type "- " before its first key`)
	case p.form == dashless:
		mistake = problem.Of("", `the entry has no dash; put "- " before its first key, and line the others up under that key`)
	case p.form == stray && len(m.Pairs) > 0 && m.Pairs[0].Problem == nil && m.Pairs[0].Key == "channels":
		mistake = problem.Of("", "channels are not set in this file; move them to config.yaml")
	case p.form == stray && len(m.Pairs) > 0 && m.Pairs[0].Problem == nil && problem.Nearest(m.Pairs[0].Key, []string{"watches"}) != "":
		mistake = problem.Of("", `the list is not under a plain "watches:"; write just that on this line, and start each entry with "- id:"`)
	case p.form == stray:
		mistake = problem.Of("", `this is not part of any entry; start an entry with "- id:", or put # before a note`)
	case len(m.Pairs) == 0:
		mistake = problem.Of("", "the entry is empty; give it an id and a run or url, or delete it")
	}
	return mistake.AtLine(p.Line)
}

// read takes one key into d.
func (d *Draft) read(pair yamlfile.Pair, earlier []yamlfile.Pair) (mistake *problem.Problem) {
	if first, ok := findPair(earlier, pair.Key); ok && pair.Problem == nil {
		return pair.Repeats(first.Line)
	}
	switch key := findKey(pair.Key); {
	case key != nil && !key.IsList():
		var text string
		text, mistake = pair.Text(key.Syntax)
		// Where a phrase may stand, yes and no are switches only without quotes.
		if on, isSwitch := setting.ParseSwitch(text); isSwitch && key.Takes == setting.SwitchOrText && !pair.Value().Content().StartsWith(`"'|>`) {
			text = strconv.FormatBool(on)
		}
		d.Set(key.Name, text)
	case key != nil && key.Takes == setting.Headers:
		var lines []string
		lines, mistake = pair.Headers()
		d.SetList(key.Name, lines)
	case key != nil:
		var names []string
		names, mistake = pair.List(yamlfile.Word)
		if d.SetList(key.Name, names); mistake == nil && len(names) == 0 {
			mistake = problem.Of(notifyKey, "notify is empty, so nobody would be told; name a channel, or delete the key to use the default").AtLine(pair.Line)
		}
	case pair.Problem == nil && MeantKey(pair.Key) != "":
		return pair.Unknown(fmt.Sprintf("did you mean %q?", MeantKey(pair.Key)))
	}
	if misplaced := pair.Check(keyNames()); misplaced != nil {
		return misplaced
	}
	return mistake
}

func findPair(pairs []yamlfile.Pair, key string) (yamlfile.Pair, bool) {
	for i := range pairs {
		if pairs[i].Key == key {
			return pairs[i], true
		}
	}
	return yamlfile.Pair{}, false
}

func digest(p entryText) string {
	if p.form == inFlow {
		return shortHash([]byte(p.String()))
	}
	text := make([]byte, 0, 512)
	for line := range p.Lines() {
		text = strconv.AppendInt(text, int64(line.Indent), 10)
		if line.Verbatim && line.AfterGap {
			text = append(text, '+')
		}
		if strings.Contains(line.Margin(), "\t") {
			text = append(text, '\t')
		}
		text = append(append(append(text, ' '), line.String()...), '\n')
	}
	return shortHash(text)
}

func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
