package e2e

import (
	"crypto/rand"
	"strings"
	"testing"
)

func TestPgrepFindsNeitherItsShellNorTheCommandThatAsks(t *testing.T) {
	p := newPerson(t, "[]\n", toInbox)
	job := "job" + strings.ToLower(rand.Text())
	if said := p.run("add", job, "--run", "pgrep -f "+job); !strings.Contains(strings.ToLower(said), "not yet") {
		t.Errorf("add says: %s", said)
	}
	if said, _ := p.command("run", job).CombinedOutput(); !strings.Contains(strings.ToLower(string(said)), "not yet") {
		t.Errorf("run says: %s", said)
	}
	p.wantInbox()
}
