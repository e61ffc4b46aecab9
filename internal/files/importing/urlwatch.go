package importing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

type sourceKey struct{ kind, key string }

// sourceKeys has the key that each of urlwatch's own kinds of job needs.
var sourceKeys = [...]sourceKey{{"url", "url"}, {"browser", "navigate"}, {"shell", "command"}}

var quotedText = plain.Pattern(` ?'[^']{2,}'`)

// readURLWatch reads urls.yaml, which has a document for each job.
func readURLWatch(text []byte, folder fs.FS) (*File, *problem.Problem) {
	shared, mistake := readDefaults(folder)
	if mistake != nil {
		return nil, mistake
	}
	f := &File{Tool: "urlwatch"}
	decoder, aliases := yaml.NewDecoder(bytes.NewReader(text)), expander{room: 8 * maxYAML}
	var last node
	hasJob := false
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			why := plain.Line(quotedText().ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), ""), 100)
			return nil, badFile("is cut off, or is not YAML (%s); look there for a tab, a no-break space, an open quote or a ``` line, and try `urlwatch --list`", why)
		}
		n := aliases.expand(document.Content[0], 0)
		switch aliases.room -= shared.size; {
		case aliases.room < 0:
			return nil, badFile("is too large or too deep once its anchors are written out; import it in parts")
		case len(f.jobs) > yamlfile.MaxItems:
			return nil, tooMany()
		case !n.isNull():
			f.jobs, last, hasJob = append(f.jobs, urlwatchJob(shared.fill(n))), n, hasJob || kindOf(n) != ""
		}
	}
	switch {
	case !hasJob && last.kind == yaml.SequenceNode:
		return nil, badFile("is a list with dashes, where urlwatch has --- between its jobs; if it is a watches.yaml, paste its entries into yours")
	case !hasJob && !last.isNull():
		return nil, wrongFile("it has no job with a url, navigate or command")
	case !hasJob, bytes.ContainsAny(text[len(text)-1:], "\r\n"), bytes.HasSuffix(text, []byte("---")):
	case isUnfinished(last):
		return nil, badFile("seems to be cut off, in the job on line %d; copy it again, or finish that job", last.line)
	default:
		f.jobs[len(f.jobs)-1].note("the file stops with no line break after this job; see that it was not cut off")
	}
	return f, nil
}

// isUnfinished reports whether a job ends too soon. Most cuts leave good YAML.
func isUnfinished(job node) bool {
	if job.get("url").isNull() && job.get("navigate").isNull() && job.get("command").isNull() || job.items[len(job.items)-1].isNull() {
		return true
	}
	all := filtersOf(job.get("filter"))
	return len(all) > 0 && all[len(all)-1].isUnfinished()
}

// kindOf is "" for what is no job.
func kindOf(n node) string {
	for _, s := range sourceKeys {
		if !n.get(s.key).isNull() {
			return cmp.Or(n.get("kind").text, s.kind)
		}
	}
	return ""
}

func urlwatchJob(n node) *job {
	j := newJob(n.line)
	j.setName(n.get("name").text)
	j.setLink(n.get("user_visible_url").text)
	switch kind := kindOf(n); kind {
	case "url":
		j.setAddress(n.get("url").text)
		j.takeRequest(n)
	case "browser":
		j.setAddress(n.get("navigate").text)
		j.draft.Set("render", "true")
		j.setHeader("User-Agent", n.get("useragent").text)
		j.setRequest("", "")
	case "shell":
		j.draft.Set("run", strings.TrimSpace(n.get("command").text))
	case "":
		j.refuse("it has no url, navigate or command")
	default:
		j.setAddress(n.get("url").text)
		j.refuse("its kind, %s, is defined in a hooks.py", named(kind))
	}
	for i, key := range n.keys {
		if !n.items[i].isNull() {
			j.takeOption(n, key, n.items[i])
		}
	}
	j.applyFilters(filtersOf(n.get("filter")))
	return j
}

// takeOption deals with each key that is not part of the request.
func (j *job) takeOption(n node, key string, value node) {
	switch key {
	case "kind", "name", "user_visible_url", "filter", "method", "data", "headers", "cookies", "useragent":
	case "url", "navigate", "command":
		if n.get("kind").isNull() && !slices.Contains(sourceKeys[:], sourceKey{kindOf(n), key}) {
			j.refuse("it has more than one of url, navigate and command")
		}
	case "max_tries", "ignore_cached", "treat_new_as_changed", "diff_tool", "tags", "wait_until", "wait_for", "browser":
		// These say how a check is made or shown, and not what is news.
	case "timeout":
		// urlwatch's is for each silence, and ours for the whole check, so a shorter one would be stricter.
		if seconds, _ := strconv.ParseFloat(value.text, 64); seconds > setting.DefaultTimeout.Seconds() {
			j.draft.Set("timeout", value.text+"s")
		}
	case "ignore_connection_errors", "ignore_http_error_codes", "ignore_timeout_errors", "ignore_too_many_redirects", "ignore_incomplete_reads":
		if on, isSwitch := setting.ParseSwitch(value.text); on || !isSwitch {
			j.note(errorsCount)
		}
	case "ssl_no_verify":
		if value.isOn() {
			j.note("the site's certificate is checked, and a bad one is an error")
		}
	case "encoding":
		j.note("the page is read in the encoding that it declares")
	case "enabled":
		if !value.isOn() {
			j.refuse("it is switched off, by enabled")
		}
	case "http_proxy", "https_proxy":
		j.refuse(ownProxy)
	case "diff_filter":
		j.refuse("diff_filter tells only some changes, and a watch tells all; new_item tells only what was added")
	case "compared_versions":
		if value.text != "1" {
			j.refuse("compared_versions passes over a return to an earlier text, which a watch would tell")
		}
	case "stderr":
		if value.text != "ignore" && value.text != "urlwatch" {
			j.refuse("it heeds stderr, and a watch reads only the standard output")
		}
	default:
		if n.get("kind").isNull() {
			j.refuse("urlwatch has no key %s", named(key))
		} // beside a kind, urlwatch passes over it too
	}
}

const (
	errorsCount = "errors are not ignored: three in a row turn the icon red"
	ownProxy    = "it has a proxy of its own, and a watch would go round that"
)

func (j *job) takeRequest(n node) {
	headers, cookies, data := n.get("headers"), n.get("cookies"), n.get("data")
	if !headers.isNull() && headers.kind != yaml.MappingNode || !cookies.isNull() && cookies.kind != yaml.MappingNode || data.kind == yaml.SequenceNode {
		j.refuse("its headers, cookies or data are not names with values")
	}
	var jar []string
	for i, name := range cookies.keys {
		jar = append(jar, name+"="+cookies.items[i].text)
	}
	j.setHeader("Cookie", strings.Join(jar, "; "))
	body, method := data.text, n.get("method").text
	if data.kind == yaml.MappingNode {
		body = j.form(data)
	}
	if json.Valid([]byte(body)) {
		j.setHeader("Content-Type", "application/x-www-form-urlencoded") // as urlwatch calls any body
	}
	for i, name := range headers.keys {
		j.setHeader(name, headers.items[i].text)
	}
	if !data.isNull() {
		method = cmp.Or(method, http.MethodPost)
	}
	j.setRequest(method, body)
}

func (j *job) form(data node) string {
	var fields []string
	for i, name := range data.keys {
		values := data.items[i : i+1]
		if values[0].kind == yaml.SequenceNode {
			values = values[0].items
		}
		for _, value := range values {
			if value.kind == yaml.ScalarNode {
				fields = append(fields, url.QueryEscape(name)+"="+url.QueryEscape(value.text))
			} else if !value.isNull() {
				j.refuse("its data has values within values, which a form cannot hold")
			}
		}
	}
	return strings.Join(fields, "&")
}
