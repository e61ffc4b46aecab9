package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

type toolResult struct {
	Tools             []string
	IsError           bool
	StructuredContent json.RawMessage
}

func (p *person) callTool(name, arguments string, wantError bool, want string) toolResult {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "node", "testdata/mcp/client.cjs", p.cli, name, arguments)
	cmd.Env, cmd.Stderr = p.env, os.Stderr
	output, err := cmd.Output()
	p.must(err)
	var r toolResult
	p.must(json.Unmarshal(output, &r))
	if r.IsError != wantError || !strings.Contains(string(r.StructuredContent), want) {
		p.t.Fatalf("%s %s: want %s in %s", name, arguments, want, output)
	}
	return r
}

func TestAnAssistantLeavesAQuestion(t *testing.T) {
	if exec.Command("node", "-e", `require("@modelcontextprotocol/sdk/client/index.js")`).Run() != nil {
		t.Skip("needs node, with the packages of testdata/mcp on NODE_PATH")
	}
	var merged atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"merged": %t}`, merged.Load()) }))
	defer site.Close()
	p := newPerson(t, "", toInbox)

	r := p.callTool("add_watch", `{"id": "pr", "url": "`+site.URL+`", "jq": ".merged", "contains": "true"}`, false, "nothing will be checked")
	if got := strings.Join(r.Tools, " "); got != "add_watch list_watches pause_watch remove_watch resume_watch retire_watch revive_watch run_watch show_watch try_watch" {
		t.Errorf("the tools are %s", got)
	}
	merged.Store(true)
	p.serve()
	p.eventually("the watch to resolve", func() bool { return p.watch("pr").RetiredReason == dispatcher.Resolved })
	p.wantInbox(notifiers.Resolved)
	if r := p.callTool("show_watch", `{"id": "pr"}`, false, `"retired_reason":"resolved"`); strings.Contains(string(r.StructuredContent), "No agent") {
		t.Errorf("with an agent, got %s", r.StructuredContent)
	}

	for _, tool := range []string{"try_watch", "add_watch"} {
		p.callTool(tool, `{"id": "job", "run": "touch ran"}`, true, "--allow-commands")
	}
	if p.has("ran") || strings.Contains(p.run("list"), "job") {
		t.Error("the command ran, or was saved")
	}
}
