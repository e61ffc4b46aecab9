package assistant

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// Some clients refuse every tool of a server that declares one such type.
func TestNoTypeIsAUnion(t *testing.T) {
	for _, tool := range (server{allowCommands: true}).tools() {
		schemas, err := json.Marshal([]any{tool.InputSchema, tool.OutputSchema})
		if union := regexp.MustCompile(`"type":\[.*?\]|"(any|one)Of"`).Find(schemas); err != nil || union != nil {
			t.Errorf("%s declares %s (%v)", tool.Name, union, err)
		}
	}
}

func TestASwitchOrTextIsTakenEitherWay(t *testing.T) {
	for given, want := range map[string]string{`true`: "drops: true", `"true"`: "drops: true", `"10%"`: "10%"} {
		c := newChat(t, false, "")
		c.page.Store(new("<p>120</p>"))
		c.ok("add_watch", `{"id": "a", "url": "SITE", "select": "p", "drops": `+given+`}`, `"verdict":"not_yet"`)
		if saved := c.file("watches.yaml"); !strings.Contains(saved, want) {
			t.Errorf("%s was saved as\n%s", given, saved)
		}
	}
}
