package watch

import (
	"cmp"
	"strconv"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const maxIDLength = 64

func isID(id string) bool {
	for i, r := range id {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || r != '-' && r != '_' && r != '.') {
			return false
		}
	}
	return id != "" && utf8.RuneCountInString(id) <= maxIDLength
}

func checkID(id string) *problem.Problem {
	switch {
	case id == "":
		return problem.Of("id", "the watch has no id; give it one, such as id: concert-tickets")
	case !isID(id):
		return problem.Of("id", "%s cannot be an id; use up to %d letters, digits, -, _ and ., starting with a letter or digit", plain.Cite(id), maxIDLength)
	}
	return nil
}

func repeatedID(id string, line int) *problem.Problem {
	return problem.Of("id", "the id %q is already used on line %d; choose another", id, line)
}

// typedID finds an id key that is mistyped, or whose quotes are, up to the line's end or the next key.
var typedID = plain.Pattern(`(?i)(?:^|[{,\r\n])[\s\x{a0}"']*id["']?[ \t]*[:=][ \t\x{a0}"'“‘]*([\pL\pN][\pL\pN._-]*)["'”’]?` +
	`(?:[ \t]*(?:$|[}\r\n])|[ \t]+#|,?\s+["']?\w+["']?: |,")`)

// recoverID finds the id in an entry whose id key cannot be read, so that the entry keeps its state.
func recoverID(p entryText, m yamlfile.Mapping) string {
	const searched = 4096
	places := []string{p.String()}
	if !m.InFlow() {
		places = nil
		for _, pair := range m.Pairs[:min(len(m.Pairs), len(keyNames()))] {
			if pair.Key == "id" || pair.Problem != nil {
				places = append(places, pair.String())
			}
		}
	}
	for _, text := range places {
		if match := typedID().FindStringSubmatch(text[:min(len(text), searched)]); match != nil && isID(match[1]) {
			return match[1]
		}
	}
	return ""
}

// nameEntries gives each entry an ID of its own, and the title that goes with it.
// Of two with one id the first stands, but an id that was only recovered yields.
func nameEntries(entries []Entry) {
	lines := make(map[string]int, len(entries))
	for i := range entries {
		e := &entries[i]
		switch first, repeated := lines[e.ID]; {
		case e.ID == "" || e.ID != e.Draft.ID():
			e.Anonymous = true
		case repeated:
			e.Anonymous, e.Watch, e.Problem = true, salvage(&e.Draft), repeatedID(e.ID, first)
			e.Problem.Line, e.Draft.partial = e.Line, true
		default:
			lines[e.ID] = e.Line
		}
	}
	for i := range entries {
		e := &entries[i]
		if _, taken := lines[e.ID]; e.ID != "" && !taken {
			e.Anonymous, lines[e.ID] = false, e.Line
		}
	}
	onLine := map[int]int{} // a list in [ ] may have many on one line
	for i := range entries {
		e := &entries[i]
		for taken := e.Anonymous; taken; _, taken = lines[e.ID] {
			e.ID = "line-" + strconv.Itoa(e.Line)
			if onLine[e.Line]++; onLine[e.Line] > 1 {
				e.ID += "-" + strconv.Itoa(onLine[e.Line])
			}
		}
		e.Title = cmp.Or(e.Title, e.ID)
	}
}
