package config

import (
	"regexp"
	"slices"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

// Role is a list of channels that has a job.
type Role string

// The roles are keys of config.yaml.
const (
	Notify   Role = notifyKey
	Fallback Role = fallbackKey
)

func (c *Config) namesIn(role Role) []string {
	if role == Fallback {
		return slices.Clone(c.Fallback)
	}
	return slices.Clone(c.Notify)
}

// SetRole gives a channel a role, or takes it away.
func (ed *Editor) SetRole(role Role, name string, on bool) error {
	names := ed.namesIn(role)
	switch i := slices.Index(names, name); {
	case on == (i >= 0):
		return nil
	case on:
		names = append(names, name)
	case role == Notify && len(names) == 1:
		return problem.Of("", "nobody would be told; turn another channel on first")
	default:
		names = slices.Delete(names, i, i+1)
	}
	return ed.takeRole(role, names, inLines(ed.text, role, name, on))
}

// inLines adds or deletes a line of a role that has a line for each name, so that its comments stay.
func inLines(text string, role Role, name string, on bool) string {
	pair, _ := yamlfile.Find(text, []string{string(role)})
	lines := slices.Collect(pair.Value().Lines())
	if len(lines) == 0 || !lines[0].IsItem() {
		return text
	}
	if last := lines[len(lines)-1]; on {
		return text[:last.End] + yamlfile.Newline(text) + last.Margin() + "- " + yamlfile.Inline(name) + text[last.End:]
	}
	names, _ := pair.List(yamlfile.Prose)
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 && len(lines) == len(names) && len(names) > 1 {
		start, end := lines[i].WholeLines()
		return text[:start] + text[end:]
	}
	return text
}

// renameIn changes the name where it stands. The same letters may be in a comment or in another name, so each place is tried.
func (ed *Editor) renameIn(role Role, from, to string) error {
	names := ed.namesIn(role)
	i := slices.Index(names, from)
	switch {
	case i < 0:
		return nil
	case slices.Contains(names, to):
		return ed.SetRole(role, from, false)
	}
	names[i] = to
	pair, _ := yamlfile.Find(ed.text, []string{string(role)})
	var edits []string
	for _, at := range regexp.MustCompile(`(?i)["']?`+regexp.QuoteMeta(from)+`["']?`).FindAllStringIndex(pair.String(), -1) {
		edits = append(edits, ed.text[:pair.Start+at[0]]+yamlfile.Inline(to)+ed.text[pair.Start+at[1]:])
	}
	return ed.takeRole(role, names, edits...)
}

// takeRole takes the first of edits that gives a role these names, or else writes its whole list again.
func (ed *Editor) takeRole(role Role, names []string, edits ...string) (err error) {
	for _, text := range append(edits, yamlfile.Set(ed.text, []string{string(role)}, yamlList(names))) {
		if err = ed.take(text, outline{string(role): yamlList(names)}); err == nil {
			break
		}
	}
	return err
}
