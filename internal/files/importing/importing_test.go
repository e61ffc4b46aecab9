package importing

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
)

func readString(contents string) (*File, error) {
	return Read("file", io.NewSectionReader(strings.NewReader(contents), 0, int64(len(contents))))
}

func planOf(t *testing.T, contents string, entries ...watch.Entry) Plan {
	t.Helper()
	f, err := readString(contents)
	if err != nil {
		t.Fatal(err)
	}
	return f.Plan(entries, true)
}

// said is each draft on a line, without the keys that all have, and then each reason and warning.
func said(p Plan) string {
	var lines []string
	for i, d := range p.Drafts {
		var pairs []string
		for line := range strings.Lines(d.YAML()) {
			if line = strings.Trim(line, "- \n"); line != "changes: true" && line != "repeat: true" {
				pairs = append(pairs, line)
			}
		}
		lines = slices.Concat(lines, []string{strings.Join(pairs, "; ")}, p.Added[i].Warnings)
	}
	for _, o := range p.LeftOut {
		lines = append(lines, "left out: "+o.Place()+": "+o.Reason)
	}
	return strings.Join(lines, "\n")
}

func entriesOf(t *testing.T, text string) []watch.Entry {
	t.Helper()
	path := filepath.Join(t.TempDir(), "watches.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := watch.Load(path, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func zipOf(files map[string]string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := w.Create(name)
		_, _ = io.WriteString(file, files[name])
	}
	w.Close()
	return b.String()
}

func TestURLWatchJobs(t *testing.T) {
	const u = "url: http://h.example/a\n"
	for jobs, want := range map[string]string{
		"name: Café’s menu\n" + u + "user_visible_url: https://h.example/b c\nmax_tries: 3": "id: cafés-menu; title: Café’s menu; link: https://h.example/b%20c; url: http://h.example/a",
		"url: https://www.h.example/me/tool/releases.atom?x=1":                              "id: h-example-tool-releases; ",
		"navigate: http://h.example\nuseragent: Me\nwait_until: load":                       "User-Agent: Me; render: true",
		"kind: shell\ncommand: |\n  LANG=C /bin/df -h":                                      "id: df; run: LANG=C /bin/df -h",
		u + "timeout: 300": "timeout: 300s",
		u + "headers: {a: 1, A: 2, Gone: null}\nheaders: {b: 3}":                                  "headers:; B: ",
		"<<: &all {filter: &f [css: p, html2text], name: x}\nname: y\n" + u:                       "id: y; title: ",
		u + "filter: &f [css: p, html2text]\n---\nurl: http://h.example/b\nfilter: *f":            "id: h-example-b; url: http://h.example/b; select: p",
		"kind: url\n" + u + "alert: [x]":                                                          "id: h-example-a;",
		u + "ssl_no_verify: true\nignore_http_error_codes: 4xx, 5xx":                              "a bad one is an error\nerrors are not ignored",
		u + "filter: [css: 'li:nth-child(-n+2)']":                                                 "only the text of the selected part",
		u + "filter: [grep: Version]":                                                             "grep read the lines of the source",
		"# first\n---\n" + u + "---\n\nname: Sorted\nurl: http://h.example/b\nfilter: [sort]":     "left out: line 6: its filter sort",
		u + "filter: [html2text, {re.sub: a}]":                                                    "nothing like its filter re.sub",
		u + "filter: [shellpipe: rm x]":                                                           "nothing like its filter shellpipe",
		u + "filter: [grep: '<a href']":                                                           "looks at markup",
		u + "filter: [html2text, grep: a, grep: b]":                                               "several greps",
		u + "filter: [html2text, grep: '(?<=v)1']":                                                "look-ahead",
		u + "filter: [html2text, grep: '^  v']":                                                   "indentation",
		u + "filter: [html2text: bs4, grep: a]":                                                   "break differently",
		u + "filter: [grep: a, css: p]":                                                           "its filter css comes after",
		u + "filter: [css: script, html2text, jq: .a]":                                            "its filter jq comes after",
		u + "filter: [css: p, xpath: '//b/following-sibling::i']":                                 "cannot be written as one",
		u + "filter: [xpath: {path: //p, exclude: '//b[last()]'}]":                                "ignore takes a CSS selector",
		u + "filter: [css: 'p:::x', html2text]":                                                   "its select is not a CSS selector",
		u + "filter: [pdf2text: {password: x}]":                                                   "needs a password",
		u + "filter: {css: p}":                                                                    "not a list of filters",
		u + "diff_filter: [grep: '^[+]']":                                                         "only some changes",
		u + "compared_versions: 2":                                                                "earlier text",
		u + "https_proxy: socks5://127.0.0.1:9050":                                                "a proxy of its own",
		u + "enabled: false":                                                                      "switched off",
		u + "additions_only: true":                                                                "no key additions_only",
		u + "command: ls":                                                                         "more than one",
		"kind: custom-login\n" + u:                                                                "custom-login, is defined in a hooks.py",
		"url: file:///etc/hosts":                                                                  "a file of this machine",
		"command: make\nstderr: stdout":                                                           "heeds stderr",
		"name: lost\n---\n" + u:                                                                   "line 1: it has no url",
		"url: http://h.example/?k=${secret:bank}":                                                 "left out: line 1: its url has text that would be taken for a reference",
		u + "cookies: {a: '${ ENV : HOME }'}":                                                     "left out: line 1: its headers has text",
		u + "data: 'k=${secret:bank'":                                                             "left out: line 1: its body has text",
		u + "data: {k: '${secret:bank}'}":                                                         "k=%24%7Bsecret%3Abank%7D",
		"name: a\n" + u + "---\nname: a\n" + u + "headers: {Accept-Language: de}\n---\n" + u + "": "id: a-2; ",
	} {
		if got := said(planOf(t, jobs+"\n")); !strings.Contains(got, want) {
			t.Errorf("%s\ngave %s\nwant %s", jobs, got, want)
		}
	}
}

func TestJobsTakeTheDefaultsBesideThem(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"urls.yaml": "url: http://h.example/a\n---\nurl: http://h.example/b\nfilter: [css: h1, html2text]\n---\ncommand: df\n",
		configFile:  "report: {}\njob_defaults:\n  all: {filter: [grep: x], headers: {X-Me: a}, max_tries: 2}\n  url: {filter: [css: main, html2text]}\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const want = "id: h-example-a; url: http://h.example/a; headers:; X-Me: a; select: main\n" +
		"id: h-example-b; url: http://h.example/b; headers:; X-Me: a; select: h1\nid: df; run: df; keep_lines: (?-i)x"
	f, err := Open(filepath.Join(folder, "urls.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if got := said(f.Plan(nil, true)); got != want {
		t.Errorf("got\n%s", got)
	}
}

func index(settings string, watches ...string) string {
	for i, w := range watches {
		watches[i] = fmt.Sprintf("\n\"%d\": {\"url\": \"http://h.example/a\", \"title\": null, \"last_error\": false, \"conditions\": {}%s}", i, strings.TrimSuffix(", "+w, ", "))
	}
	return `{"note": "x", "watching": {` + strings.Join(watches, ",") + `}, "settings": {` + settings + "}}"
}

func TestChangeDetectionWatches(t *testing.T) {
	const shared = `"headers": {"User-Agent": "old", "X-Me": "1"}, "requests": {"time_between_check": {"hours": 6, "days": null}}, "application": {"fetch_backend": "html_webdriver",
		"global_ignore_text": ["Ad"], "global_subtractive_selectors": ["nav"], "tags": {"t": {"include_filters": ["#b"], "ignore_text": ["Ad", "Seen"]}, "m": {"notification_muted": true}}}`
	for contents, want := range map[string]string{
		index("", ""): "id: h-example-a; url: http://h.example/a; every: 3h",
		index("", `"title": "Pool", "css_filter": "#a", "minutes_between_check": 90`):                                          `id: pool; title: Pool; url: http://h.example/a; select: "#a"; every: 90m`,
		index("", `"css_filter": "#old", "include_filters": [], "page_title": "Pool"`):                                         "title: Pool; url: http://h.example/a; every",
		index("", `"time_between_check": {"weeks": 1, "days": 1}`):                                                             "every: 8d",
		index("", `"time_between_check": {"seconds": 3}`):                                                                      "every: 10s",
		index(shared, `"time_between_check": {"days": 1}, "time_between_check_use_default": true`):                             "every: 6h",
		index(shared, `"include_filters": ["#a", ""], "tags": ["t", "gone"], "fetch_backend": "system"`):                       `; render: true; select: "#a, #b"; ignore: nav; ignore_lines: Ad|Seen;`,
		index("", `"include_filters": ["xpath://h1", "#b"], "subtractive_selectors": ["//div[@id='x']"]`):                      `xpath: //h1 | //*[@id="b"]; ignore: div[id="x"]`,
		index("", `"include_filters": ["json:$.a[0]['b c']", "jq:.d"]`):                                                        `[(.["a"][0]["b c"]), (.d)]`,
		index("", `"include_filters": ["json:$..price"]`):                                                                      `[.. | objects | select(has("price"))["price"]]`,
		index("", `"ignore_text": ["1.5 (new)", "/^\\d+ views/i"], "extract_lines_containing": ["a"]`):                         `ignore_lines: 1\.5 \(new\)|^\d+ views; keep_lines: a`,
		index("", `"trigger_text": ["In stock", "Buy"], "text_should_not_be_present": ["Sold out"]`):                           "matches: (?i)In stock|Buy; lacks: Sold out",
		index("", `"method": "POST", "body": "a=1"`):                                                                           "body: a=1",
		index("", `"processor": "restock_diff", "restock_settings": {"in_stock_processing": "in_stock_only"}`):                 "in_stock: true",
		index("", `"browser_steps": [{"operation": "Choose one"}], "fetch_backend": "html_webdriver"`):                         "render: true",
		index("", `"conditions": [{"operator": "None"}], "time_schedule_limit": {"enabled": true}`):                            "checked at all hours",
		index("", "", `"paused": true`):                                                                                        "left out: line 3: it is paused",
		index(shared, `"tags": ["m"]`):                                                                                         "it is muted",
		index("", `"url": "source:http://h.example"`):                                                                          "the page's source",
		index("", `"url": "http://h.example/{% now 'utc' %}"`):                                                                 "a template",
		index("", `"proxy": "tor"`):                                                                                            "a proxy of its own",
		index("", `"browser_steps": [{"operation": "Click element"}], "fetch_backend": "html_webdriver"`):                      "browser steps",
		index("", `"extract_text": ["/\\d+/"]`):                                                                                "pieces of lines",
		index("", `"conditions": [{"operator": "<", "field": "extracted_number"}]`):                                            "it has conditions",
		index("", `"filter_text_removed": false`):                                                                              "only some kinds of change",
		index("", `"include_filters": ["json:$.a[?(@.b > 1)]"]`):                                                               "JSONPath",
		index("", `"text_should_not_be_present": ["a", "b"]`):                                                                  "one phrase",
		index("", `"ignore_text": ["/a.b/s"]`):                                                                                 "span lines",
		index("", `"processor": "restock_diff", "in_stock_only": true, "follow_price_changes": true`):                          "each change of a price",
		index("", `"processor": "image_ssim_diff"`):                                                                            "its processor, image_ssim_diff",
		index("", `"ignore_text": "Ad"`):                                                                                       "its ignore_text is not as",
		index("", `"headers": {"X-Key": "${env:TOKEN}"}`):                                                                      "a reference to one of your secrets",
		zipOf(map[string]string{indexFile: index("", ""), "0/headers.txt": "# mine\r\nX-Me: a\r\n"}):                           "headers:; X-Me: a",
		zipOf(map[string]string{"backup/" + indexFile: index("", ""), "__MACOSX/backup/._url-watches.json": "\x00"}):           "id: h-example-a",
		zipOf(map[string]string{settingsFile: "{}", "a/watch.json": `{"url": "http://h.exam`, "b/watch.json": `{"url": "x"}`}): "left out: a/watch.json: it cannot be read",
	} {
		if got := said(planOf(t, contents)); !strings.Contains(got, want) {
			t.Errorf("%.400q\ngave %s\nwant %s", contents, got, want)
		}
	}
}

func TestABackupIsReadPackedOrNot(t *testing.T) {
	files := map[string]string{
		indexFile:             index("", `"title": "Deleted since"`),
		settingsFile:          `{"settings": {"requests": {"time_between_check": {"minutes": 20}}}}`,
		"t/tag.json":          `{"subtractive_selectors": ["nav"]}`,
		"a/watch.json":        `{"title": "Pool", "url": "http://h.example/a", "tags": ["t", "../t"]}`,
		"b/watch.json":        `{"title": "Boots", "url": "http://h.example/b", "processor": "restock_diff", "follow_price_changes": true}`,
		"b/restock_diff.json": `{"restock_diff": {"in_stock_processing": "in_stock_only", "follow_price_changes": false}}`,
	}
	const want = "id: boots; title: Boots; url: http://h.example/b; in_stock: true; every: 20m\nid: pool; title: Pool; url: http://h.example/a; ignore: nav; every: 20m"
	if got := said(planOf(t, zipOf(files))); got != want {
		t.Errorf("the zip gave\n%s", got)
	}
	packed, folder := zipOf(files), t.TempDir()
	unpacked, _ := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err := os.CopyFS(folder, unpacked); err != nil {
		t.Fatal(err)
	}
	if f, err := Open(folder); err != nil || said(f.Plan(nil, true)) != want {
		t.Errorf("the folder gave %+v, %v", f, err)
	}
}

func TestImportingTwiceAddsNothing(t *testing.T) {
	const jobs = "name: Pool\nurl: http://h.example/a?token=abcdefghijklmnop\n---\nname: Pool\nurl: http://h.example/a?token=abcdefghijklmnop\nheaders: {Accept-Language: de}\n---\ncommand: df\n"
	written := "- {id: pool, run: 'true'}\n- {id: df}\n"
	first := planOf(t, jobs, entriesOf(t, written)...)
	for _, d := range first.Drafts {
		written += d.YAML()
	}
	for what, text := range map[string]string{
		"as it was written":        written,
		"renamed":                  strings.ReplaceAll(written, "id: pool-", "id: swim-"),
		"with its tokens put away": strings.ReplaceAll(written, "abcdefghijklmnop", "${secret:pool}"),
	} {
		if again := planOf(t, jobs, entriesOf(t, text)...); len(again.Present) != 3 || len(again.Drafts) > 0 {
			t.Errorf("%s, it would add\n%s", what, said(again))
		}
	}
	if ids := []string{first.Added[0].ID, first.Added[1].ID, first.Added[2].ID}; !slices.Equal(ids, []string{"pool-2", "pool-3", "df-2"}) {
		t.Errorf("the ids are %q", ids)
	}
}

func TestCredentialsArePointedOutAndNeverShown(t *testing.T) {
	const token = "hunter2hunter2hunter2"
	for _, job := range []string{
		"url: http://me:TOKEN@h.example/", "url: http://h.example/?api_key=TOKEN", "name: http://h.example/?token=TOKEN\nurl: http://h.example/?token=TOKEN",
		"url: http://h.example/\nheaders: {Authorization: Bearer TOKEN}", "url: http://h.example/\ncookies: {sid: TOKEN}",
		"url: http://h.example/\ndata: {user: me, password: TOKEN}", "url: http://h.example/\ndata: '{\"password\": \"TOKEN\"}'",
		"command: api_key=TOKEN ./report", "command: curl -f http://h.example/hook/TOKEN", "command: curl -f -u me:TOKEN http://h.example", "command: curl -f -d '{\"password\":\"TOKEN\"}' http://h.example",
	} {
		p := planOf(t, strings.ReplaceAll(job, "TOKEN", token)+"\n")
		if shown, _ := json.Marshal(p); bytes.Contains(shown, []byte(token)) || !bytes.Contains(shown, []byte("seems to hold a")) {
			t.Errorf("%s\ngave %s", job, shown)
		}
	}
	for _, job := range []string{
		"url: http://h.example/feed/TOKEN/basic.ics", "url: http://h.example/\nTOKEN: x", "url: http://h.example/\nfilter: [TOKEN]", "url: http://h.example/\nheaders: {Bearer TOKEN: x}",
		"url: http://h.example/\nhttp_proxy: http://me:TOKEN@p.example", "url: http://h.example/\ndata: *TOKEN", "url: ftp://me:TOKEN@h.example/", `{"watching": {"a": {"body": TOKEN}}}`,
	} {
		f, err := readString(strings.ReplaceAll(job, "TOKEN", token) + "\n")
		shown := fmt.Append(nil, err)
		if err == nil {
			shown, _ = json.Marshal(f.Plan(nil, true))
		}
		if bytes.Contains(shown, []byte(token)) {
			t.Errorf("%s\ngave %s", job, shown)
		}
	}
}

func TestABadFileIsAnError(t *testing.T) {
	const job = "url: http://h.example/a\n---\n"
	whole, backup := index("", ""), zipOf(map[string]string{indexFile: index("", "")})
	bomb := []byte("url: http://h.example\na0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := range 9 {
		bomb = fmt.Appendf(bomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 30))
	}
	for name, c := range map[string]struct{ contents, want string }{
		"empty":                 {"", "holds nothing"},
		"only comments":         {"# url: x\n---\n", "holds nothing"},
		"no watches":            {index(""), "holds nothing"},
		"cut in quotes":         {job + `url: "http://h.exam`, "is cut off, or is not YAML (line 3"},
		"cut before a url":      {job + "name: Po", "cut off, in the job on line 3"},
		"cut after a key":       {job + "url: http://h.example/b\nfilter:", "cut off"},
		"cut in a filter":       {job + "url: http://h.example/b\nfilter:\n  - html2", "cut off"},
		"cut JSON":              {whole[:len(whole)/2], "is cut off, or is not JSON (line 2)"},
		"cut zip":               {backup[:len(backup)-30], "zip that is cut off"},
		"damaged zip":           {backup[:60] + "damage" + backup[66:], "cannot be read"},
		"another zip":           {zipOf(map[string]string{"a.txt": "x"}), "holds no changedetection.json"},
		"only settings":         {`{"settings": {"application": {"fetch_backend": "html_requests"}}}`, "only the settings"},
		"other JSON":            {`{"name": "left-pad"}`, "JSON with no watches"},
		"urlwatch.yaml":         {"report:\n  text: {details: true}\n", "no job with a url"},
		"watches.yaml":          {"- id: a\n  run: x\n", "paste its entries"},
		"a picture":             {"\x89PNG\r\n\x1a\n\x00", "not text"},
		"much YAML":             {job + strings.Repeat("#", maxYAML), "past the limit"},
		"much JSON, packed":     {zipOf(map[string]string{indexFile: whole + strings.Repeat(" ", maxJSON)}), "past the limit"},
		"many jobs":             {strings.Repeat(job, 20_001), "20,000"},
		"anchors that multiply": {string(bomb), "anchors"},
		"an anchor in itself":   {"url: x\na: &a [*a]\n", "anchors"},
		"settings that multiply": {
			index(`"application": {"global_ignore_text": ["`+strings.Repeat("x", 1<<20)+`"]}`, slices.Repeat([]string{`"paused": true`}, 40)...), "past the limit",
		},
	} {
		if _, err := readString(c.contents); err == nil || !strings.Contains(err.Error(), c.want) || problem.From(err).Cure == "" {
			t.Errorf("%s gave %v, want %q and a cure", name, err, c.want)
		}
	}
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(pipe); err == nil || !strings.Contains(err.Error(), "a pipe") {
		t.Errorf("a pipe gave %v", err)
	}
}

func TestNoCutWithinALineGoesUnsaid(t *testing.T) {
	const whole = "name: Pool\nurl: http://h.example/a\n---\nurl: http://h.example/b\nfilter:\n  - css: main p\n  - html2text\n"
	for end := 1; end < len(whole); end++ {
		cut := whole[:end]
		if f, err := readString(cut); err == nil && !strings.HasSuffix(cut, "\n") && !strings.HasSuffix(cut, "---") {
			if p := f.Plan(nil, true); len(p.LeftOut) == 0 && !strings.Contains(said(p), "cut off") {
				t.Errorf("%q gave %s", cut, said(p))
			}
		}
	}
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	for _, clean := range []string{"name: Café\nurl: http://h.example/a\n---\nurl: http://h.example/b\nfilter: [sort]\n", index("", `"title": "Café"`, `"paused": true`)} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, saved := range []string{"\ufeff" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), norm.NFD.String(clean)} {
			if got, want := said(planOf(t, saved)), said(planOf(t, clean)); got != want {
				t.Errorf("%q gave\n%s\nwant\n%s", saved, got, want)
			}
		}
	}
}
