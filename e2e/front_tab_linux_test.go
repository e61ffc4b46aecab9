package e2e

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"apollobar/internal/fake/browsertest"
)

func init() { browsertest.Main() }

func TestWatchThisPageInTheRealMenu(t *testing.T) {
	const page = "http://localhost/lamp"
	browsertest.Mac{ID: "com.apple.Safari", Name: "Safari", Tab: "current tab", Address: page}.Use(t)
	p := newPerson(t, waitingWatch, toInbox)
	p.must(os.WriteFile(p.file("xdg-open"), []byte("#!/bin/sh\nprintf %s \"$1\" > ~/opening && mv ~/opening ~/opened\n"), 0o700))
	p.env = append(p.env, "PATH="+p.home+":"+os.Getenv("PATH"))
	d := newDesktop(p)
	p.background(p.menuBar())
	d.click(func() bool { return p.has("opened") }, "Watch This Page")

	link, err := os.ReadFile(p.file("opened"))
	p.must(err)
	resp, err := http.Get(string(link))
	p.must(err)
	defer resp.Body.Close()
	if form, _ := io.ReadAll(resp.Body); !strings.Contains(string(form), page) {
		t.Errorf("the form has not got the page:\n%s", form)
	}
}
