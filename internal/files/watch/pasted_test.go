package watch

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnotherToolsFileIsSentToImport(t *testing.T) {
	const mine = "- id: a\n  run: x\n"
	const jobs = "name: Pool\nurl: http://h.example/a\nfilter:\n  - css: p\n  - html2text\n---\nnavigate: http://h.example/b\n---\nkind: shell\ncommand: df\n"
	const index = "{\n    \"note\": \"Hello!\",\n    \"watching\": {\n        \"c69d\": {\n            \"url\": \"http://h.example\",\n            \"title\": null\n        }\n    }\n}\n"
	for text, want := range map[string]bool{
		jobs: true, mine + jobs: true, mine + "\n" + jobs: true, mine + "---\n" + jobs: true, jobs + mine: true, "url: http://h.example\n": true,
		index: true, mine + index: true, strings.Join(strings.Fields(index), ""): true,
		"- id: a\nurl: http://h.example\n": false, "id: a\nurl: http://h.example\n": false, "url: http://h.example\ncontains: x\n": false,
	} {
		l, err := parse("watches.yaml", text, time.UTC)
		invalid := slices.DeleteFunc(l.entries, func(e Entry) bool { return e.Problem == nil })
		if err != nil || len(invalid) == 0 {
			t.Fatalf("%s\nhas no invalid entry (%v)", text, err)
		}
		for _, e := range invalid {
			if strings.Contains(e.Problem.Text(), "apollo-watch import") != want {
				t.Errorf("%s\ngave %v", text, e.Problem)
			}
		}
	}
}
