package watch

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
)

func openText(t *testing.T, text string) editable {
	t.Helper()
	l, err := parse("watches.yaml", text, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range l.entries {
		if e.Problem != nil && strings.Contains(e.Problem.Cause, "hit a bug") {
			t.Fatal(e.Problem)
		}
	}
	return editable{l, "watches.yaml", text}
}

func addLayouts(f *testing.F) {
	f.Add(everyKey)
	for _, c := range layouts {
		f.Add(c.text)
	}
}

func FuzzSplit(f *testing.F) {
	addLayouts(f)
	f.Fuzz(checkSplit)
}

// Any text has entries with unique ids, in order, and no line of it is passed over in silence.
func checkSplit(t *testing.T, text string) {
	doc := openText(t, text)
	ids, end := map[string]bool{}, 0
	var between []string
	for i, e := range doc.entries {
		p := doc.pieces[i]
		if !isID(e.ID) || ids[e.ID] || p.Start < end || e.Every < shortestEvery || e.Problem != nil && e.Problem.Line < e.Line {
			t.Fatalf("entry %d is %+v: %v", i, e, e.Problem)
		}
		between = append(between, text[end:p.Start])
		ids[e.ID], end = true, p.End
	}
	if doc.flow != nil {
		return
	}
	for line := range yamlfile.Whole(strings.Join(append(between, text[end:]), "\n")).Lines() {
		if key, _ := line.Key(); !line.IsMarker() && !strings.HasSuffix(strings.ToLower(key), "watches") {
			t.Fatalf("%q is in no entry", line)
		}
	}
}

func FuzzIsolation(f *testing.F) {
	for _, text := range awkward {
		f.Add("run: " + text)
	}
	f.Add("run: \"x\nnotify:\n- [a\n")
	f.Fuzz(checkIsolation)
}

// Whatever is typed into one entry, the entries around it stay as they were.
func checkIsolation(t *testing.T, keys string) {
	keys = strings.NewReplacer("\r", "\n  ", "\n", "\n  ").Replace(keys)
	entries := openText(t, first+"- "+keys+"\n- title: t\n  id: sentinel\n  run: x\n").entries
	if want := readOne(t, first); !reflect.DeepEqual(entries[0], want) {
		t.Errorf("the entry above became %+v", entries[0])
	}
	if got, want := entries[len(entries)-1].Draft, (NewDraft("id", "sentinel", "title", "t", "run", "x")); !got.says(want) || !got.IsWhole() {
		t.Errorf("the entry below became %+v", got)
	}
}

func FuzzAgreesWithYAML(f *testing.F) {
	addLayouts(f)
	f.Fuzz(checkAgreesWithYAML)
}

// Where a file is valid both for us and for yaml.v3, the two read the same values.
func checkAgreesWithYAML(t *testing.T, text string) {
	entries := openText(t, text).entries
	var document yaml.Node
	if strings.Contains(summary(entries), "!") || strings.ContainsAny(text, "\u0085\u2028\u2029") ||
		yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return
	}
	list := document.Content[0]
	if list.Kind != yaml.SequenceNode || len(list.Content) != len(entries) {
		return
	}
	for i, item := range list.Content {
		for j := 0; j+1 < len(item.Content); j += 2 {
			key, want := findKey(strings.ToLower(item.Content[j].Value)), item.Content[j+1].Value
			if key != nil && !key.IsList() && key.Takes != setting.SwitchOrText && strings.TrimSpace(entries[i].Draft.Get(key.Name)) != strings.TrimSpace(want) {
				t.Errorf("%s is %q, and for yaml.v3 %q", key.Name, entries[i].Draft.Get(key.Name), want)
			}
		}
	}
}

func FuzzAppendThenRemove(f *testing.F) {
	addLayouts(f)
	f.Fuzz(checkAppendThenRemove)
}

func changed(doc editable, change Change) (string, error) {
	err := doc.apply(change)
	return doc.text, err
}

func (l list) has(id string) bool {
	return slices.ContainsFunc(l.entries, func(e Entry) bool { return e.ID == id })
}

func checkAppendThenRemove(t *testing.T, text string) {
	doc := openText(t, text)
	longer, err := changed(doc, Change{Add: []Draft{NewDraft("id", "sentinel", "run", "x")}})
	if err != nil {
		if doc.flow == nil && !doc.has("sentinel") {
			t.Fatal(err)
		}
		return
	}
	restored, err := changed(openText(t, longer), Change{Remove: []string{"sentinel"}})
	if dropsBrackets := doc.flow != nil && len(doc.flow.Items) == 0; err != nil || restored != text && !dropsBrackets {
		t.Fatalf("became %q and then %q: %v", longer, restored, err)
	}
}

func FuzzWrite(f *testing.F) {
	for i, text := range awkward {
		f.Add(layouts[i].text, text)
	}
	f.Fuzz(checkWrite)
}

// Any valid draft can be added, and can take the place of any entry of a valid file.
func checkWrite(t *testing.T, text, value string) {
	d := NewDraft("id", "sentinel", "title", value, "url", "http://h", "headers", "A: "+value, "new_item", value)
	if _, err := d.Watch(time.UTC); err != nil {
		d = NewDraft("id", "sentinel", "run", value)
	}
	doc := openText(t, text)
	if _, err := d.Watch(time.UTC); err != nil || doc.has(d.ID()) {
		return
	}
	if got := readOne(t, d.YAML()); got.Problem != nil || got.Draft.json() != d.json() {
		t.Fatalf("%s reads as %+v: %v", d.YAML(), got.Draft, got.Problem)
	}
	for _, e := range doc.entries {
		if _, err := changed(doc, Change{Update: map[string]Draft{e.ID: d}}); err != nil && !strings.Contains(summary(doc.entries), "!") {
			t.Fatal(err)
		}
	}
}

// Random bytes seldom make a plausible file. Shuffled and shifted lines do.
func TestPropertiesHoldForShuffledLines(t *testing.T) {
	var lines []string
	for _, c := range layouts {
		lines = append(lines, strings.Split(c.text, "\n")...)
	}
	for _, value := range awkward {
		lines = append(lines, "  title: "+value, "    "+value)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		file := strings.Split(layouts[random.IntN(len(layouts))].text, "\n")
		for range 1 + random.IntN(3) {
			line := []string{"", "", "", " ", "  "}[random.IntN(5)] + lines[random.IntN(len(lines))]
			at := random.IntN(len(file))
			file = slices.Replace(file, at, at+random.IntN(2), line)
		}
		text := strings.Join(file, "\n")
		t.Run(strconv.Quote(text), func(t *testing.T) {
			checkSplit(t, text)
			checkIsolation(t, text)
			checkAgreesWithYAML(t, text)
			checkAppendThenRemove(t, text)
			checkWrite(t, text, awkward[random.IntN(len(awkward))])
		})
	}
}

func FuzzDate(f *testing.F) {
	for text := range dates {
		f.Add(text)
	}
	zone := zoneNamed(f, "America/New_York")
	f.Fuzz(func(t *testing.T, text string) {
		after, problem := parseDate("after", text, zone)
		if problem != nil {
			return
		}
		until, _ := parseDate("until", text, zone)
		if length := until.Sub(after); length != 0 && (length < 23*time.Hour || length > 25*time.Hour) {
			t.Fatalf("runs from %v until %v", after, until)
		}
		if again, problem := parseDate("after", after.Format(time.RFC3339), time.UTC); !again.Equal(after) && after.Year() < 9999 {
			t.Fatalf("%v reads back as %v, %v", after, again, problem)
		}
	})
}

// A schedule moves forward, and asking again on the way gives the same time.
func FuzzCron(f *testing.F) {
	for _, spec := range []string{"30 2 * * *", "*/20 * * * *", "0 0 29 2 *", "@daily", "15 1 * * 5-7"} {
		f.Add(spec, uint32(1825563600), uint8(0))
	}
	var zones []*time.Location
	for _, name := range []string{"America/New_York", "America/Santiago", "Australia/Lord_Howe", "Pacific/Apia"} {
		zones = append(zones, zoneNamed(f, name))
	}
	f.Fuzz(func(t *testing.T, spec string, seconds uint32, zone uint8) {
		schedule, problem := parseCron(spec, zones[int(zone)%len(zones)])
		if problem != nil {
			return
		}
		last := time.Unix(int64(seconds), 0)
		next := schedule.Next(last)
		if !next.After(last) {
			t.Fatalf("after %v comes %v", last, next)
		}
		for _, between := range []time.Time{last.Add(next.Sub(last) / 2), next.Add(-time.Second)} {
			if again := schedule.Next(between); !again.Equal(next) {
				t.Fatalf("after %v comes %v, but after %v comes %v", last, next, between, again)
			}
		}
	})
}
