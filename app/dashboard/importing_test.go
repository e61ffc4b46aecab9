package dashboard

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

const urlwatchJobs = `name: Opening <b>hours</b>
url: WEB/page
filter: [{css: "#hours"}, html2text]
headers: {Authorization: Bearer SECRET-abcdefgh}
---
name: Disk
command: touch ran
---
name: Thief
url: WEB/steal?key=${secret:bank}
`

func (r *rig) upload(query, contents string) answer {
	contents = strings.ReplaceAll(contents, "WEB", r.web.URL)
	return r.send(http.MethodPost, r.address(importPath+query), nil, func(req *http.Request) {
		req.Body, req.ContentLength = io.NopCloser(strings.NewReader(contents)), int64(len(contents))
	})
}

func TestAnImportWritesNoCommandAndNoReference(t *testing.T) {
	r := newRig(t, "", map[string]string{"/page": `<p id=hours>9 to 5`})
	padded := urlwatchJobs + strings.Repeat("# past the limit of a form\n", maxBody/20)
	if a := r.upload("", padded); a.status != http.StatusOK || r.watches() != "" || len(r.web.received()) > 0 {
		t.Fatalf("a preview answered %d %q, and left %q", a.status, a.body, r.watches())
	}
	a := r.upload("?save", padded)
	wantText(t, a.body, "It is a command", "line 6", "reference to one of your secrets", "seems to hold a token")
	saved := r.watches()
	if strings.Contains(a.body, "SECRET") || strings.Count(saved, "- id:") != 1 || strings.Contains(saved, "run:") || strings.Contains(saved, "${") {
		t.Errorf("it answered %q, and wrote\n%s", a.body, saved)
	}
	wantText(t, r.upload("?save", urlwatchJobs).body, "Already There")
	if a := r.upload("?save", "url: WEB/other\n---\nname: \"cut"); a.status != http.StatusUnprocessableEntity || r.watches() != saved {
		t.Errorf("a file that is cut off answered %d %q, and left\n%s", a.status, a.body, r.watches())
	}
}

func TestImportingADroppedFile(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/page": `<p id=hours>9 to 5`})
	wantText(t, r.get("/").body, `href="/import?`)
	tb := r.open("/settings")
	tb.click("#open-import")
	tb.sees("#file-name", "drop it here")
	drop := func(contents string) {
		tb.until(`document.readyState === "complete"`)
		tb.run(`{const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([` + literal(strings.ReplaceAll(contents, "WEB", r.web.URL)) + `], "urls.yaml"));
			document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))}`)
	}
	drop("Dear diary")
	tb.sees("#file-error", "not a list of urlwatch")
	drop(urlwatchJobs)
	tb.sees("#added", "Opening <b>hours</b>")
	tb.sees("#left-out", "touch ran")
	tb.want(element("#file-error") + ".hidden")
	if r.watches() != "" {
		t.Fatal("it saved before it was told to")
	}
	tb.click("#import-save")
	tb.sees("#import-done", "baseline")
	wantText(t, r.watches(), "id: opening-b-hours-b", "repeat: true")
}
