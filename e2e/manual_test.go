package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(text string) (anchors []string) {
	for _, m := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(text, -1) {
		name := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(m[1]), "")
		anchors = append(anchors, strings.ReplaceAll(name, " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	readme := readPage(t, "../README.md")
	for _, page := range pages {
		if !strings.Contains(readme, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(pages, "../README.md") {
		for _, m := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil || m[2] != "" && !slices.Contains(anchorsOf(readPage(t, target)), m[2]) {
				t.Errorf("%s links to %s#%s, which is not there", page, m[1], m[2])
			}
		}
	}
}

func TestTheGuidesWatchesAreAccepted(t *testing.T) {
	t.Parallel()
	lines := regexp.MustCompile(`(?m)^apollo-watch add .*$`).FindAllString(readPage(t, "../README.md")+readPage(t, "../docs/guide.md"), -1)
	if len(lines) == 0 {
		t.Fatal("the guide adds no watch")
	}
	for _, line := range lines {
		p := newPerson(t, "", toInbox)
		p.write(p.dir.Config(), `model: {run: "false"}`)
		// With --no-check, the example addresses are never fetched.
		cmd := exec.Command("bash", "-c", strings.Replace(line, "apollo-watch add", `"$0" add --no-check`, 1), p.cli)
		cmd.Env = p.env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}
