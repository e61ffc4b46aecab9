package config

import (
	"cmp"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/model"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// salvage is what can be read of a broken entry, so that mending it in a form loses nothing else.
// It is never used to send.
type salvage struct {
	typ      string
	settings settings
	// timeout is a channel's, as it was typed. No form has a field for it.
	timeout string
	repairs []repair
}

// repair takes a mistyped key for the one that was meant. With none, it takes the key out.
type repair struct{ key, meant string }

// salvageChannel is nil if not even the type can be told.
func salvageChannel(entry yamlfile.Pair) *salvage {
	mapping, _ := entry.Value().Mapping()
	s := &salvage{typ: entry.Key}
	for _, pair := range mapping.Pairs {
		if problem.Nearest(pair.Key, []string{typeKey}) != "" {
			pair.Problem = nil
			text, _ := pair.Text(yamlfile.Word)
			s.typ = problem.Nearest(text, notifiers.Types())
			break
		}
	}
	notifier, ok := notifiers.New(s.typ)
	if !ok {
		return nil
	}
	s.read(mapping.Pairs, notifier, setting.Field{Key: setting.Key{Name: typeKey}}, setting.Field{Key: setting.Key{Name: timeoutKey}, Target: &s.timeout})
	if _, mistake := setting.ParseTimeout(s.timeout); mistake != nil && s.timeout != "" {
		s.timeout, s.repairs = "", append(s.repairs, repair{key: timeoutKey})
	}
	return s
}

func salvageModel(entry yamlfile.Pair) *salvage {
	mapping, _ := entry.Value().Mapping()
	s := new(salvage)
	s.read(mapping.Pairs, new(model.Defaults()))
	return s
}

// read is fill that goes on past a mistake.
func (s *salvage) read(pairs []yamlfile.Pair, into settings, more ...setting.Field) {
	s.settings = into
	fields := append(setting.Fields(into), more...)
	unread := map[string]setting.Field{}
	// A slip is taken only for a key that is not there too.
	var absent []string
	for _, field := range fields {
		if unread[field.Name] = field; !slices.ContainsFunc(pairs, func(pair yamlfile.Pair) bool { return pair.Key == field.Name }) {
			absent = append(absent, field.Name)
		}
	}
	for _, pair := range pairs {
		typed := pair.Key
		if _, known := unread[typed]; !known {
			pair.Key = problem.Nearest(typed, absent)
		}
		pair.Problem = nil
		field, known := unread[pair.Key]
		if !known || set(field, pair) != nil {
			s.repairs = append(s.repairs, repair{key: typed})
			continue
		}
		delete(unread, pair.Key)
		if pair.Key != typed {
			s.repairs = append(s.repairs, repair{typed, pair.Key})
		}
	}
}

// mend is text with the repairs made in the entry at path.
func (s *salvage) mend(text string, path []string) string {
	for _, r := range s.repairs {
		if at := append(slices.Clip(path), r.key); r.meant != "" {
			text = yamlfile.Rename(text, at, r.meant)
		} else {
			text = yamlfile.Set(text, at, "")
		}
	}
	at := append(slices.Clip(path), typeKey)
	if pair, found := yamlfile.Find(text, at); found && s.typ != "" {
		if typed, _ := pair.Text(yamlfile.Word); !strings.EqualFold(typed, s.typ) {
			text = yamlfile.Set(text, at, s.typ)
		}
	}
	return text
}

// Unread names what a save would take out of a broken entry.
func (e Entry) Unread() (keys []string) {
	for _, r := range cmp.Or(e.salvage, new(salvage)).repairs {
		switch {
		case r.meant != "":
		case problem.Quotable(r.key):
			keys = append(keys, "“"+r.key+"”")
		default:
			keys = append(keys, "a line that cannot be read")
		}
	}
	return slices.Compact(keys)
}
