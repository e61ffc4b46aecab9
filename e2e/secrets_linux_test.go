package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"apollobar/internal/fake/secrettest"
)

// The values share a core that needs no escaping, so that any spelling of one shows it.
const (
	core       = "Zq7xKp2w"
	inKeychain = core + `+/&"<a>`
	inEnv      = core + "-env"
)

// echo repeats all that it was sent, in a JSON answer that changes each time.
func echo(arrivals *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if r.Header.Get("X-Key") == inKeychain || password == inKeychain || strings.Contains(r.Header.Get("Authorization"), core) {
			arrivals.Add(1)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Etag", fmt.Sprintf(`"%s-%d"`, r.FormValue("k"), arrivals.Load()))
		switch step, _, _ := strings.Cut(r.URL.Path[1:], "/"); step {
		case "refuse":
			w.WriteHeader(http.StatusUnauthorized)
		case "gate":
			http.Redirect(w, r, "/login/"+inEnv, http.StatusFound)
		}
		said := fmt.Sprint("You sent ", arrivals.Load(), " ", r.RequestURI, " ", r.Header.Get("X-Key"), " ", r.Header.Get("Authorization"))
		_ = json.NewEncoder(w).Encode(map[string]string{"message": said, "name": "echo", "state": "open"})
	}
}

// askAssistant returns all that the MCP server says of the watches.
func askAssistant(p *person, ids []string) string {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.t.Context(), &mcp.CommandTransport{Command: p.command("mcp", "--allow-commands")}, nil)
	p.must(err)
	defer session.Close()
	calls := []*mcp.CallToolParams{{Name: "list_watches"}}
	for _, id := range ids {
		for _, tool := range []string{"run_watch", "show_watch"} {
			calls = append(calls, &mcp.CallToolParams{Name: tool, Arguments: map[string]string{"id": id}})
		}
	}
	var said strings.Builder
	for _, call := range calls {
		result, err := session.CallTool(p.t.Context(), call)
		p.must(err)
		p.must(json.NewEncoder(&said).Encode(result))
	}
	return said.String()
}

func TestASecretReachesNothingThatWeProduce(t *testing.T) {
	var arrivals atomic.Int32
	site := httptest.NewServer(echo(&arrivals))
	defer site.Close()
	const key = `headers: {X-Key: "${secret:door}"}`
	watches := map[string]string{
		"found":   `url: "SITE/?k=${env:DOOR}", contains: You sent, ` + key,
		"changed": `url: "SITE/${secret:door}", changes: true, repeat: true, ` + key,
		"basic":   `url: "` + strings.Replace(site.URL, "//", "//me:${secret:door}@", 1) + `", jq: .message, matches: "Basic .*"`,
		"nan":     `url: "SITE", jq: .message | tonumber, above: 1, ` + key,
		"refused": `url: "SITE/refuse/${env:DOOR}", contains: x, ` + key,
		"gated":   `url: "SITE/gate", contains: x, headers: {X-Key: "${env:DOOR}"}`,
		"asked":   `url: "SITE", ask: Is it open?, ` + key,
		"stuck":   `run: "true", notify: [hook, push, chat, loud]`,
	}
	var file strings.Builder
	for id, keys := range watches {
		fmt.Fprintf(&file, "- {id: %s, %s}\n", id, keys)
	}
	p := newPerson(t, strings.ReplaceAll(file.String(), "SITE", site.URL), toInbox+strings.ReplaceAll(`
  hook: {type: webhook, url: "SITE/refuse/${env:DOOR}", `+key+`}
  push: {type: ntfy, url: "SITE/refuse/topic", token: "${env:DOOR}"}
  chat: {type: telegram, url: "SITE/refuse", token: "${env:DOOR}", chat: "1"}
  loud: {type: command, run: "echo ${secret:door} >&2; exit 3"}
model: {url: "SITE/refuse", name: m, key: "${secret:door}"}`, "SITE", site.URL))
	p.env = append(p.env, "DOOR="+inEnv, secrettest.BusVariable+"="+secrettest.Start(t).Address)

	produced := map[string]string{}
	say := func(stdin string, args ...string) string {
		cmd := p.command(args...)
		cmd.Stdin = strings.NewReader(stdin)
		out, _ := cmd.CombinedOutput() // many of these fail, as they should
		produced[strings.Join(args, " ")] += string(out)
		return string(out)
	}
	say(inKeychain, "secret", "set", "door")
	agent := p.serve()
	for range 3 {
		say("", "tick", "--all")
	}
	say("", "add", "tried", "--url", site.URL, "--header", "X-Key: ${secret:door}", "--contains", "You sent", "--dry-run", "--json")
	pages := []string{"/", "/settings", "/settings/model", "/settings/channel/hook", "/settings/channel/push", "/settings/channel/chat"}
	for id := range watches {
		for _, command := range []string{"run", "show"} {
			say("", command, id)
			say("", command, id, "--json")
		}
		pages = append(pages, "/watch/"+id, "/watch/"+id+"/edit")
	}
	for _, command := range []string{"list", "list --json", "status", "status --json", "validate", "doctor", "doctor --model", "doctor --send hook"} {
		say("", strings.Fields(command)...)
	}
	produced["mcp"] = askAssistant(p, slices.Collect(maps.Keys(watches)))
	dashboard := strings.TrimSpace(say("", "dashboard", "--print"))
	for _, path := range pages {
		resp, err := http.Get(strings.Replace(dashboard, "/?", path+"?", 1))
		p.must(err)
		page, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		produced["page "+path] = string(page)
	}
	p.must(agent.Process.Signal(syscall.SIGTERM))
	p.must(agent.Wait())
	p.must(filepath.WalkDir(p.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			produced["file "+entry.Name()] += string(content)
		}
		return err
	}))

	basic := base64.StdEncoding.EncodeToString([]byte("me:" + inKeychain))[4:16]
	for where, text := range produced {
		if i := max(strings.Index(strings.ToLower(text), strings.ToLower(core)), strings.Index(text, basic)); i >= 0 {
			t.Errorf("%s gives away a secret: %s", where, text[max(0, i-200):min(len(text), i+50)])
		}
	}
	// The secrets did travel, and their echoes did come back.
	for _, where := range []string{"file inbox", "file watches_state.json", "page /", "mcp", "show basic", "show changed --json", "show nan", "show stuck", "show gated"} {
		if !strings.Contains(produced[where], "•••") || arrivals.Load() == 0 {
			t.Errorf("%s hides nothing: %s", where, produced[where])
		}
	}
}
