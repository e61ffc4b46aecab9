package importing

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/fake/pdftest"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

// The documents have a {slot} for each edit, which gives it a new value.
const (
	shopPage = `<!doctype html>
<html><head><meta charset="utf-8"><title>Town pool {title}</title></head><body>
<nav><a href="/">Home</a> <a href="/about">About {menu}</a></nav>
<main>
<h1>Town pool</h1>
<div id="hours" class="box wide" style="color: red">
<p>Open until {hours}</p>
<p class="stamp">Last updated by {stamp}</p>
<a class="book {class}" href="/book/{link}">Book a lane</a>
</div>
<div class="box">
<p>Notice {notice}</p>
</div>
<ul class="news">
<li><a href="/news/1">First {first}</a></li>
<li><a href="/news/2">Second {second}</a></li>
<li><a href="/news/3">Third {third}</a></li>
</ul>
<table id="prices">
<tr><td>Adult</td> <td>{adult}</td></tr>
<tr><td>Café été</td> <td>{child}</td></tr>
</table>
<p>the adult lane {lower}</p>
<p>{arrival}</p>
</main>
</body></html>`
	rssFeed = `<?xml version="1.0"?>
<rss version="2.0"><channel><title>News</title>
<item>
<title>First {first}</title>
<link>http://pool.example/{link}</link>
<pubDate>{stamp}</pubDate>
</item>
<item><title>Second {second}</title></item>
</channel></rss>`
	atomFeed = `<?xml version="1.0"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
<entry><title>First {first}</title><id>{link}</id></entry><entry><title>Second {second}</title></entry></feed>`
	jsonAnswer = `{"hours": "{hours}", "stamp": "{stamp}", "date": {date}, "news": [{"title": "{first}"}, {"title": "{second}"}]}`
	plainText  = "Open until {hours}\nAdult {adult}\nthe adult lane {lower}\nLast updated by {stamp}\n"
)

// agreeing has a job for each filter, and each way of making a request, that is converted.
var agreeing = map[string]string{
	"no-filter":         `url: SITE/page`,
	"html2text":         `url: SITE/page, filter: [html2text]`,
	"css":               `url: SITE/page, filter: [css: "#hours", html2text, strip]`,
	"css-markup":        `url: SITE/page, filter: [css: "div.box.wide > a, ul[class^=ne] li:nth-child(2)"]`,
	"css-siblings":      `url: SITE/page, filter: [css: "h1 + div, ul li:last-child, table ~ p"]`,
	"css-exclude":       `url: SITE/page, filter: [css: {selector: "#hours", exclude: .stamp}, html2text]`,
	"css-skip":          `url: SITE/page, filter: [css: {selector: .news li, skip: 1, maxitems: 1}, html2text]`,
	"css-rows":          `url: SITE/page, filter: [css: "table > tr:first-child", html2text]`,
	"css-css":           `url: SITE/page, filter: [css: .box, css: p, html2text]`,
	"xpath":             `url: SITE/page, filter: [xpath: "//ul/li[1]", html2text]`,
	"xpath-markup":      `url: SITE/page, filter: [xpath: "//div[@id='hours']"]`,
	"xpath-attribute":   `url: SITE/page, filter: [xpath: //div/a/@href]`,
	"xpath-text":        `url: SITE/page, filter: [xpath: //div/p/text()]`,
	"xpath-exclude":     `url: SITE/page, filter: [xpath: {path: "//div[1]", exclude: "//p[@class='stamp']|//a"}, html2text]`,
	"xpath-maxitems":    `url: SITE/page, filter: [xpath: {path: //li, maxitems: 2}, html2text]`,
	"xpath-skip":        `url: SITE/page, filter: [xpath: {path: //li, skip: 2}, html2text]`,
	"xpath-rows":        `url: SITE/page, filter: [xpath: "//table/tr[2]/td[2] | //*[@id='prices']/tr[1]/td[1]", html2text]`,
	"class-xpath":       `url: SITE/page, filter: [element-by-class: news, xpath: "//ul[1]/li[3]/a", html2text]`,
	"by-id":             `url: SITE/page, filter: "element-by-id:hours,html2text"`,
	"by-class":          `url: SITE/page, filter: [element-by-class: box, html2text]`,
	"by-tag":            `url: SITE/page, filter: [element-by-tag: {tag: table}, html2text]`,
	"by-tag-title":      `url: SITE/page, filter: [element-by-tag: title]`,
	"by-style":          `url: SITE/page, filter: [element-by-style: "color: red", html2text]`,
	"bs4":               `url: SITE/page, filter: [css: "#hours", html2text: bs4]`,
	"lynx":              `url: SITE/page, filter: [css: "#hours", html2text: lynx]`,
	"pyhtml2text":       `url: SITE/page, filter: [css: "#hours", html2text: pyhtml2text]`,
	"grep":              `url: SITE/page, filter: "html2text,grep:Adult,strip"`,
	"grep-words":        `url: SITE/page, filter: [html2text, grep: '^\w{,5} ét\w ']`,
	"grep-none-yet":     `url: SITE/page, filter: [html2text, grep: Sauna]`,
	"grep-menu":         `url: SITE/page, filter: [html2text, grep: About]`,
	"grepi":             `url: SITE/page, filter: [css: main, html2text, grepi: Last updated, grepi: '(?i)ADULT']`,
	"reverse":           `url: SITE/page, filter: [css: li, beautify, html2text, striplines, reverse, sha1sum]`,
	"rss":               `url: SITE/rss, filter: [xpath: "//channel/item[1]/title", html2text]`,
	"rss-link":          `url: SITE/rss, filter: [xpath: "//channel/item[1]/text()"]`,
	"rss-date":          `url: SITE/rss, filter: [xpath: //item/pubdate, html2text]`,
	"pretty-xml":        `url: SITE/rss, filter: [pretty-xml]`,
	"xpath-namespaces":  `url: SITE/atom, filter: [xpath: {path: "//a:entry[1]/a:title", method: xml, namespaces: {a: "http://www.w3.org/2005/Atom"}}]`,
	"css-namespaces":    `url: SITE/atom, filter: [css: {selector: "a|entry > a|id", method: xml, namespaces: {a: "http://www.w3.org/2005/Atom"}}]`,
	"jq":                `url: SITE/json, filter: [jq: ".news[].title"]`,
	"jq-null-yet":       `url: SITE/json, filter: [jq: {query: .date}]`,
	"jq-jq":             `url: SITE/json, filter: [jq: .news, jq: ".[0]"]`,
	"format-json":       `url: SITE/json, filter: [format-json, grepi: '"stamp"']`,
	"text-grep":         `url: SITE/text, filter: [grep: {re: Adult}]`,
	"hexdump":           `url: SITE/text, filter: [hexdump]`,
	"pdf2text":          `url: SITE/pdf, filter: [pdf2text]`,
	"pdf2text-grep":     `url: SITE/pdf, filter: [pdf2text, grep: Open]`,
	"data":              `url: SITE/form, data: {day: "sun & mon", lane: [1, 2]}`,
	"method":            `url: SITE/put, method: PUT, data: '{"a": 1}'`,
	"headers":           `url: SITE/private, headers: {X-Lane: "4"}, cookies: {a: b, c: d}`,
	"command":           `command: cat TEXT`,
	"command-grep":      `command: cat TEXT, filter: [grep: Open]`,
	"command-html2text": `command: cat PAGE, filter: [html2text]`,
}

// passedOver has the edits that urlwatch tells of a whole page, and that a watch may pass over, as they are not its content.
var passedOver = map[string][]string{"no-filter": {"title", "menu", "class", "link"}, "html2text": {"title", "menu"}, "command-html2text": {"title"}}

// editedSite serves the documents as the edits so far have left them.
type editedSite struct {
	mu    sync.Mutex
	edits []string
}

var slot = regexp.MustCompile(`\{[a-z]+\}`)

func (s *editedSite) fill(document string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slot.ReplaceAllStringFunc(document, func(found string) string {
		values := map[string][2]string{"{date}": {"null", `"May"`}, "{arrival}": {"Slides", "Sauna"}, "{created}": {"20270101", "20270102"}}[found]
		if values[0] == "" {
			values = [2]string{"oak", "elm"}
		}
		if slices.Contains(s.edits, strings.Trim(found, "{}")) {
			return values[1]
		}
		return values[0]
	})
}

func (s *editedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	kind, document := "text/plain; charset=utf-8", plainText
	switch request := strings.Join([]string{r.Method, r.URL.Path, r.Header.Get("Content-Type"), string(body), r.Header.Get("X-Lane"), r.Header.Get("Cookie")}, "|"); request {
	case "GET|/page||||":
		kind, document = "text/html; charset=utf-8", shopPage
	case "GET|/rss||||":
		kind, document = "application/rss+xml", rssFeed
	case "GET|/atom||||":
		kind, document = "application/atom+xml", atomFeed
	case "GET|/json||||":
		kind, document = "application/json", jsonAnswer
	case "GET|/pdf||||":
		_, _ = io.WriteString(w, pdftest.File{Created: s.fill("{created}"), Pages: []pdftest.Page{{Text: s.fill(plainText)}}}.String())
		return
	case "GET|/text||||", "GET|/private|||4|a=b; c=d", `PUT|/put|application/x-www-form-urlencoded|{"a": 1}||`,
		"POST|/form|application/x-www-form-urlencoded|day=sun+%26+mon&lane=1&lane=2||":
	default:
		http.Error(w, request, http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", kind)
	_, _ = io.WriteString(w, s.fill(document))
}

func TestURLWatchAndTheImportedWatchesAgree(t *testing.T) {
	for _, program := range []string{"urlwatch", "jq", "pdftotext", "lynx", "html2markdown"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
	site, folder := new(editedSite), t.TempDir()
	server := httptest.NewServer(site)
	defer server.Close()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var jobs strings.Builder
	for name, keys := range agreeing {
		// Both programs tell jobs apart by their addresses, of which no server is sent the # part.
		keys = regexp.MustCompile(`SITE/\w+`).ReplaceAllString(keys, "$0#"+name)
		fmt.Fprintf(&jobs, "---\n{name: %s, user_visible_url: 'http://%[1]s.example', %s}\n", name, keys)
	}
	write("urls.yaml", strings.NewReplacer("SITE", server.URL, "TEXT", filepath.Join(folder, "text"), "PAGE", filepath.Join(folder, "page")).Replace(jobs.String()))
	watches := importAll(t, filepath.Join(folder, "urls.yaml"))

	memories, told := map[string]question.Memory{}, map[string]int{}
	for edit := range strings.FieldsSeq("start nothing title menu hours stamp class link notice first second third adult child lower arrival date created") {
		site.mu.Lock()
		site.edits = append(site.edits, edit)
		site.mu.Unlock()
		write("text", site.fill(plainText))
		write("page", site.fill(shopPage))
		theirs := runURLWatch(t, folder)
		for _, w := range watches {
			done := make(chan question.Result, 1)
			check.New("test").Begin([]check.Job{{Ctx: t.Context(), Watch: w, Memory: memories[w.ID], Done: func(r question.Result) { done <- r }}})
			r := <-done
			if r.Failure != nil {
				t.Errorf("%s failed after %s: %v", w.ID, edit, r.Failure)
				continue
			}
			if want := slices.Contains(theirs, w.ID); r.Met != want && !slices.Contains(passedOver[w.ID], edit) {
				t.Errorf("%s: a change of %s is news: %t, want %t; it read %q", w.ID, edit, r.Met, want, r.Seen)
			}
			if memories[w.ID] = r.Memory; r.Met {
				told[w.ID]++
			}
		}
	}
	for name := range agreeing {
		if told[name] == 0 {
			t.Errorf("%s told of no edit, and so showed nothing", name)
		}
	}
}

func importAll(t *testing.T, path string) (watches []watch.Watch) {
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	plan := file.Plan(nil, true)
	if len(plan.LeftOut)+len(plan.Present) > 0 {
		t.Fatalf("left out %+v, and took for twins %+v", plan.LeftOut, plan.Present)
	}
	for _, draft := range plan.Drafts {
		w, _ := draft.Watch(time.UTC)
		w.Timeout = 10 * time.Minute // the reader of PDFs may have to be compiled, under the race detector
		watches = append(watches, w)
	}
	return watches
}

var reported = regexp.MustCompile(`(?m)^(CHANGED|ERROR): ([\w-]+) `)

// runURLWatch returns the names of the jobs that changed.
func runURLWatch(t *testing.T, folder string) (changed []string) {
	python, _ := filepath.Abs("testdata/python")
	cmd := exec.CommandContext(t.Context(), "urlwatch", "--urls", "urls.yaml", "--cache", "cache.db", "--config", "config.yaml", "--hooks", "hooks.py")
	cmd.Dir, cmd.Env = folder, []string{"HOME=" + folder, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "PYTHONPATH=" + python, "PYTHONDONTWRITEBYTECODE=1"}
	out, err := cmd.CombinedOutput()
	for _, match := range reported.FindAllStringSubmatch(string(out), -1) {
		if changed = append(changed, match[2]); match[1] == "ERROR" {
			_, why, _ := strings.Cut(string(out), "\n"+match[0])
			t.Fatalf("urlwatch failed at %s %.2000s", match[2], why)
		}
	}
	if err != nil {
		t.Fatalf("urlwatch ended with %v:\n%s", err, out)
	}
	return changed
}
