package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// wholeText is how urlwatch reads a page's text. Its html2text alone only cuts out the tags, and keeps the scripts.
const wholeText = "[{css: {selector: body, exclude: 'script, style'}}, html2text]"

// saved reads the whole text of real pages, and compares CPU time.
func (b *bench) saved() {
	if b.savedFolder == "" {
		return
	}
	b.site.saved = loadPages(b.savedFolder)
	count, size := len(b.site.saved), 0
	var watches strings.Builder
	for n, page := range b.site.saved {
		fmt.Fprintf(&watches, "- {id: s%d, url: '%s', changes: true}\n", n, b.site.address("saved", n))
		size += len(page)
	}
	var fresh, same race
	read := 0
	for range b.rounds {
		ours, theirs := b.apollo(watches.String()), b.urlwatch("saved", count, wholeText)
		for _, r := range []*race{&fresh, &same} {
			r.ours = append(r.ours, b.cpuFetching(ours.command("tick", "--all"), count))
			r.theirs = append(r.theirs, b.cpuFetching(theirs(), count))
		}
		read = 0
		for _, w := range ours.watches() {
			if w.Seen != "" {
				read++
			}
		}
		// A few real pages are rightly an error, such as one that a script fills in.
		if read < count*9/10 {
			log.Fatalf("only %d of the %d saved pages were read", read, count)
		}
	}
	fresh.report(b, fmt.Sprintf("%d saved pages, %d MB, %d with text: CPU", count, size/1e6, read), 5)
	same.report(b, "  the same bytes again, no ETag", 20)
}

// cpuFetching gives the CPU time of cmd, which must fetch so many pages. It may exit with a page's error.
func (b *bench) cpuFetching(cmd *exec.Cmd, pages int) time.Duration {
	b.site.full.Store(0)
	output, err := cmd.CombinedOutput()
	if got := b.site.full.Load(); got != int64(pages) {
		log.Fatalf("%v got %d pages, want %d: %v\n%.2000s", cmd.Args, got, pages, err, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// loadPages reads the .html and .html.gz files in and under folder.
func loadPages(folder string) (pages [][]byte) {
	// A page must not send its reader on to the real site.
	refresh := regexp.MustCompile(`(?i)http-equiv(\s*=\s*["']?refresh)`)
	check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		name, packed := strings.CutSuffix(path, ".gz")
		if err != nil || !strings.HasSuffix(name, ".html") {
			return err
		}
		page := must(os.ReadFile(path))
		if packed {
			page = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(page)))))
		}
		pages = append(pages, refresh.ReplaceAll(page, []byte("data-equiv$1")))
		return nil
	}))
	if len(pages) == 0 {
		log.Fatalf("%s holds no .html or .html.gz file", folder)
	}
	return pages
}

func (s *site) savedPage(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.PathValue("n"))
	s.full.Add(1)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(s.saved[n])))
	_, _ = w.Write(s.saved[n]) // a short page fails the client's own check
}
