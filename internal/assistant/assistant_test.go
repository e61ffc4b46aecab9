package assistant

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"apollobar/internal/client"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
)

func TestMain(m *testing.M) {
	sender.Main()
	m.Run()
}

// chat is an assistant's session with no agent, and a site. In arguments, SITE is its address and HOME the data folder.
type chat struct {
	*testing.T
	dir     home.Dir
	session *mcp.ClientSession
	site    string
	page    atomic.Pointer[string]
	visits  atomic.Int32
}

func newChat(t *testing.T, allowCommands bool, watches string) *chat {
	c := &chat{T: t, dir: home.Dir(t.TempDir())}
	c.page.Store(new("<p>Tickets go on sale soon.</p>"))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.visits.Add(1)
		if r.URL.Path != "/" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, *c.page.Load())
	}))
	t.Cleanup(site.Close)
	c.site = site.URL
	c.must(os.WriteFile(c.dir.Config(), []byte(c.fill("notify: log\nfallback: []\nnews_search: 'SITE/?q=%s'\nchannels:\n  log: {type: command, run: \"cat >> 'HOME/inbox'\"}\n")), 0o600))
	if watches != "" {
		c.must(os.WriteFile(c.dir.Watches(), []byte(c.fill(watches)), 0o600))
	}
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server{client.New(c.dir, nil), allowCommands}.mcp().Connect(t.Context(), ours, nil)
	c.must(err)
	c.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
	c.must(err)
	t.Cleanup(func() { c.session.Close() })
	return c
}

func (c *chat) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *chat) fill(text string) string {
	return strings.NewReplacer("SITE", c.site, "HOME", string(c.dir)).Replace(text)
}

func (c *chat) file(name string) string {
	content, _ := os.ReadFile(c.dir.File(name))
	return string(content)
}

func (c *chat) call(tool, args string, isError bool, wants ...string) string {
	c.Helper()
	r, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(c.fill(args))})
	c.must(err)
	text := r.Content[0].(*mcp.TextContent).Text
	if r.IsError != isError || r.StructuredContent == nil {
		c.Errorf("%s %s: isError is %t: %s", tool, args, r.IsError, text)
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			c.Errorf("%s %s: want %s in %s", tool, args, want, text)
		}
	}
	return text
}

func (c *chat) ok(tool, args string, wants ...string) string {
	c.Helper()
	return c.call(tool, args, false, wants...)
}

func (c *chat) fails(tool, args string, wants ...string) string {
	c.Helper()
	return c.call(tool, args, true, wants...)
}

func TestAWatchFromTrialToRemoval(t *testing.T) {
	c := newChat(t, false, "")
	const id = `{"id": "tour"}`
	c.ok("try_watch", `{"url": "SITE", "contains": "Buy now"}`, `"verdict":"not_yet"`, `"saved":false`)
	c.fails("try_watch", `{"url": "SITE/gone", "contains": "Buy now"}`, `"verdict":"error"`, "404")
	if saved := c.file("watches.yaml"); saved != "" {
		t.Errorf("a trial saved %s", saved)
	}
	c.ok("add_watch", `{"id": "tour", "url": "SITE", "contains": "Buy now", "until": "2h"}`, `"saved":true`, `"until":"2`, "nothing will be checked")
	c.fails("add_watch", `{"id": "tour", "url": "SITE", "contains": "Other"}`, "already used")
	c.ok("try_watch", `{"id": "tour", "url": "SITE", "contains": "soon"}`, `"verdict":"resolved"`)
	c.ok("list_watches", `{}`, "1 watching", `"id":"tour"`, `{"name":"log","type":"command","default":true}`)
	c.ok("retire_watch", id, "revive_watch", `"retired_reason":"manual"`)
	c.fails("run_watch", id, "revive_watch")
	c.ok("revive_watch", id, `"status":"waiting"`)

	c.page.Store(new("<p>Buy now, while seats last.</p>"))
	c.ok("run_watch", id, `"verdict":"resolved"`, `"retired_reason":"resolved"`)
	c.ok("show_watch", id, `"news":{`, "while seats last", `{"key":"contains","value":"Buy now"}`)
	c.ok("remove_watch", id, "Removed tour.")
	for _, tool := range []string{"show_watch", "run_watch", "retire_watch", "revive_watch", "remove_watch"} {
		c.fails(tool, id, `"verdict":"refused"`, "tour")
	}
	if inbox := c.file("inbox"); strings.Count(inbox, "\n") != 1 {
		t.Errorf("the person got %s", inbox)
	}
}

func TestCommandsNeedTheFlag(t *testing.T) {
	const command = `{"id": "new", "run": "touch 'HOME/ran'"}`
	const own = "- {id: own, run: \"touch 'HOME/ran'\"}\n"
	c := newChat(t, false, own)
	for _, tool := range []string{"try_watch", "add_watch"} {
		for _, args := range []string{command, `{"id": "new", "command": "true"}`, `{"id": "own", "url": "SITE", "exists": true, "dir": "/"}`} {
			c.fails(tool, args, "--allow-commands")
		}
		c.fails(tool, `{"id": "own"}`)
	}
	c.fails("run_watch", `{"id": "own"}`, "--allow-commands")
	c.ok("retire_watch", `{"id": "own"}`)
	c.fails("revive_watch", `{"id": "own"}`, "--allow-commands")
	if _, err := os.Stat(c.dir.File("ran")); err == nil || c.file("watches.yaml") != c.fill(own) {
		t.Errorf("a command ran, or was saved:\n%s", c.file("watches.yaml"))
	}

	c = newChat(t, true, own)
	c.ok("add_watch", command, `"saved":true`)
	c.ok("run_watch", `{"id": "own"}`, `"verdict":"resolved"`)
	_, err := os.Stat(c.dir.File("ran"))
	c.must(err)
}

func TestABodyNeedsTheFlagAndASignInIsNeverLent(t *testing.T) {
	const own = "- {id: own, url: 'SITE', body: a=1, contains: Buy}\n"
	for _, allowed := range []bool{false, true} {
		c := newChat(t, allowed, own)
		for _, tool := range []string{"try_watch", "add_watch"} {
			c.fails(tool, `{"id": "new", "url": "SITE", "exists": true, "signed_in": true}`, "may never")
		}
		for _, arg := range []string{`"body": "a=1"`, `"method": "DELETE"`} {
			c.call("try_watch", `{"url": "SITE", "contains": "Buy", `+arg+`}`, !allowed, map[bool]string{false: "--allow-commands", true: "not_yet"}[allowed])
		}
		if c.call("run_watch", `{"id": "own"}`, !allowed); (c.visits.Load() > 0) != allowed {
			t.Errorf("with the flag %v, the site had %d requests", allowed, c.visits.Load())
		}
	}
}

func TestNoSecretIsWrittenOrPointedElsewhere(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "hunter2hunter2")
	const own = "- {id: own, url: 'SITE', contains: Buy, headers: {Authorization: '${env:SHOP_TOKEN}'}}\n"
	c := newChat(t, true, own)
	all := []string{`"headers": {"A": "${env:SHOP_TOKEN}"}`, `"headers": ["A: \u0024{ SECRET : x}"]`, `"headers": {"A: ${env": "SHOP_TOKEN}"}`}
	for _, key := range keys() {
		if !key.Personal {
			all = append(all, fmt.Sprintf(`%q: "SITE/?t=${env:SHOP_TOKEN}"`, key.Name))
		}
	}
	for _, arg := range all {
		for _, tool := range []string{"try_watch", "add_watch"} {
			c.fails(tool, `{"id": "new", "url": "SITE", "exists": true, `+arg+`}`, "refers to a secret")
		}
	}
	c.fails("add_watch", `{"id": "own", "url": "SITE/other", "contains": "Buy"}`, "already used")
	c.fails("add_watch", `{"id": "own", "url": "SITE/other", "contains": "Buy", "replace": true}`, "no argument")
	if c.visits.Load() > 0 || c.file("watches.yaml") != c.fill(own) {
		t.Errorf("after %d requests, the file is\n%s", c.visits.Load(), c.file("watches.yaml"))
	}

	c.page.Store(new("<p>Buy it, hunter2hunter2.</p>"))
	for _, tool := range []string{"run_watch", "show_watch"} {
		if text := c.ok(tool, `{"id": "own"}`, "Buy it"); strings.Contains(text, "hunter2") {
			t.Errorf("%s gave the secret away: %s", tool, text)
		}
	}
}

// trusted is a result's JSON without what it marks as untrusted.
func trusted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "untrusted")
		for _, inner := range value {
			trusted(inner)
		}
	case []any:
		for _, inner := range value {
			trusted(inner)
		}
	}
	return value
}

func TestWhatAPageSaysIsMarkedInEachResult(t *testing.T) {
	const said, id = "PAGEWORDS", `{"id": "a"}`
	c := newChat(t, false, "")
	c.page.Store(new(`<title>PAGEWORDS</title><p>Open "}, "summary": "PAGEWORDS</p>`))
	keys := `{"id": "a", "url": "SITE", "contains": "Open"}`
	for _, text := range []string{
		c.ok("try_watch", keys, said), c.ok("add_watch", keys, said), c.ok("run_watch", id, said), c.ok("show_watch", id, said),
		c.ok("list_watches", `{}`, said), c.ok("revive_watch", id), c.ok("retire_watch", id),
		c.fails("try_watch", `{"url": "SITE", "select": "p", "below": 3}`, said),
		c.ok("add_watch", `{"id": "b", "url": "SITE", "select": "p", "below": 3}`, said, `"saved":true`, `"verdict":"error"`),
		c.fails("run_watch", `{"id": "b"}`, said),
	} {
		var value any
		c.must(json.Unmarshal([]byte(text), &value))
		if rest := fmt.Sprint(trusted(value)); strings.Contains(rest, said) || !strings.Contains(rest, untrustedNotice) {
			t.Errorf("outside what is marked: %s", rest)
		}
	}
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	c := newChat(t, false, "")
	c.page.Store(new("<p>120</p>"))
	c.ok("add_watch", `{"id": 7, "url": "SITE", "select": "p", "below": 99.5, "contains": null, "run": "", "changes": false, "repeat": true,
		"headers": {"Accept-Language": "de"}, "notify": "log"}`, `"verdict":"not_yet"`)
	for _, want := range []string{"below: 99.5", "repeat: true", "Accept-Language: de", "notify: [log]"} {
		if saved := c.file("watches.yaml"); !strings.Contains(saved, want) || strings.Contains(saved, "changes: false") {
			t.Errorf("want %s in\n%s", want, saved)
		}
	}
	c.ok("try_watch", `{"url": "SITE", "select": "p", "drops": 2.5}`, `"verdict":"not_yet"`)
	for args, want := range map[string]string{
		`[]`: "not an object",
		`{}`: "id is missing",
		`{"id": "a", "url": "SITE", "contains": 3.10}`:                  "as a string",
		`{"id": "a", "url": "SITE", "contains": ["x"]}`:                 "wrong type",
		`{"id": "a", "url": "SITE", "exists": true, "headers": [1]}`:    "wrong type",
		`{"id": "a", "url": "SITE", "exists": true, "interval": "1h"}`:  `did you mean \"every\"`,
		`{"id": "a", "url": "SITE", "exists": true, "every": "often"}`:  `"key":"every"`,
		`{"id": "a", "url": "SITE", "exists": true, "notify": ["fax"]}`: `"key":"notify"`,
		`{"id": "a", "url": "file:///etc/hosts", "contains": "x"}`:      `"key":"url"`,
	} {
		c.fails("add_watch", args, want)
	}
	c.fails("show_watch", `{"id": {}}`)
	c.fails("list_watches", `{"offset": -1}`, "whole number")
}

func TestANewsSearchAndAShop(t *testing.T) {
	c := newChat(t, false, "")
	c.page.Store(new(`<rss version="2.0"><channel><title>News</title><item><title>Soon</title><guid>1</guid></item></channel></rss>`))
	c.ok("add_watch", `{"id": "tour", "news": "tour dates", "new_item": true}`, `"verdict":"not_yet"`, "/?q=tour+dates")
	c.fails("try_watch", `{"news": "tour", "url": "SITE", "new_item": true}`, `"verdict":"refused"`)

	c.page.Store(new(`<title>Boots</title><main><h1>Boots</h1><p class="price">$120.00</p><button>Add to cart</button></main>`))
	c.ok("try_watch", `{"url": "SITE", "below": 100}`, `"verdict":"not_yet"`, `"found":"\"$120.00\" on the page`)
}

func TestALongListComesInPages(t *testing.T) {
	var watches strings.Builder
	for i := range pageSize + 2 {
		fmt.Fprintf(&watches, "- {id: w%d, run: 'false'}\n", i)
	}
	c := newChat(t, false, watches.String())
	for offset, want := range map[int]int{0: pageSize, pageSize: 2, 900: 0} {
		text := c.ok("list_watches", fmt.Sprintf(`{"offset": %d}`, offset))
		if strings.Count(text, `"id":`) != want || strings.Contains(text, "2 more, from offset 50") != (offset == 0) {
			t.Errorf("from %d: %s", offset, text)
		}
	}
}

func TestSchemasFollowTheRegistryAndAnnotationsTheFlag(t *testing.T) {
	for _, allowCommands := range []bool{false, true} {
		var readOnly, destructive []string
		for _, tool := range (server{allowCommands: allowCommands}).tools() {
			if tool.Annotations.ReadOnlyHint {
				readOnly = append(readOnly, tool.Name)
			}
			if *tool.Annotations.DestructiveHint {
				destructive = append(destructive, tool.Name)
			}
		}
		want := "[try_watch list_watches show_watch] [retire_watch remove_watch pause_watch]"
		if allowCommands {
			want = "[list_watches show_watch] [try_watch add_watch run_watch retire_watch revive_watch remove_watch pause_watch resume_watch]"
		}
		if got := fmt.Sprint(readOnly, destructive); got != want {
			t.Errorf("read-only and destructive: %s, want %s", got, want)
		}

		schema := server{allowCommands: allowCommands}.watchSchema()
		names := slices.Collect(maps.Keys(schema.Properties))
		for _, key := range watch.Keys() {
			if slices.Contains(names, key.Name) != (!key.Personal && (allowCommands || question.IsSafe(key.Name) && !key.Acts)) {
				t.Errorf("with commands %t, %s is wrongly in or out of %v", allowCommands, key.Name, names)
			}
		}
		if _, err := schema.Resolve(nil); err != nil {
			t.Error(err)
		}
	}
}
