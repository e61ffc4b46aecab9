package importing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"apollobar/internal/plain"
)

// filter is one of a urlwatch job's.
type filter struct {
	name string
	// options is a mapping, or the value of the filter's main option.
	options node
}

// filtersOf reads a list, or the older form "name:value,name".
func filtersOf(n node) (all []filter) {
	switch n.kind {
	case yaml.ScalarNode:
		for one := range strings.SplitSeq(n.text, ",") {
			if name, value, _ := strings.Cut(one, ":"); one != "" {
				all = append(all, filter{strings.TrimSpace(name), node{text: value}})
			}
		}
	case yaml.SequenceNode:
		for _, item := range n.items {
			if len(item.keys) > 0 {
				all = append(all, filter{item.keys[0], item.items[0]})
			} else {
				all = append(all, filter{name: item.text})
			}
		}
	case yaml.MappingNode:
		all = []filter{{}}
	}
	return all
}

// mainOption names, for each filter that needs one, the option that may be given without its name.
func (f filter) mainOption() string {
	switch f.name {
	case "css":
		return "selector"
	case "xpath":
		return "path"
	case "element-by-id", "element-by-class", "element-by-style", "element-by-tag":
		return strings.TrimPrefix(f.name, "element-by-")
	case "grep", "grepi":
		return "re"
	case "jq":
		return "query"
	}
	return ""
}

func (f filter) value() string { return cmp.Or(f.options.text, f.options.get(f.mainOption()).text) }

// isUnfinished reports whether f lacks its value, or the end of its name.
func (f filter) isUnfinished() bool {
	if f.mainOption() != "" {
		return f.value() == ""
	}
	names := []string{"css", "xpath", "element-by-", "html2text", "pdf2text", "format-json", "grep", "jq", "strip"}
	return slices.ContainsFunc(names, func(name string) bool { return name != f.name && strings.HasPrefix(name, f.name) })
}

// stage is what the filters so far have made of the source.
type stage int

const (
	asSent      stage = iota
	elements          // the markup of some
	text              // as a reader sees it
	linkedText        // with the addresses of its links
	oneLine           // text without its line breaks
	jsonValues        // each on a line
	jsonMembers       // each on a line
	digest
)

// chain follows a job's filters, which a watch can do only in its own order: a part, then its lines.
type chain struct {
	*job
	stage stage
	part  part
	isXML bool
	// stripsTags says that html2text came, and keepsLinks that it gave links their addresses.
	stripsTags, keepsLinks bool
	programs, ignored      []string
	kept, dropped          []string
}

func (j *job) applyFilters(filters []filter) {
	const most = 50
	c := chain{job: j}
	if len(filters) > most {
		j.refuse("it has more than %d filters", most)
	}
	for _, f := range filters {
		if j.reason != "" {
			return
		}
		c.apply(f)
	}
	c.finish()
}

func (c *chain) apply(f filter) {
	hasLines := c.kept != nil || c.dropped != nil
	follows := func(stages ...stage) {
		if !slices.Contains(stages, c.stage) || hasLines {
			c.refuse("its filter %s comes after one that a watch would apply later, or not beside it", f.name)
		}
	}
	if f.mainOption() != "" && f.value() == "" {
		c.refuse("its filter %s has no value", f.name)
	}
	switch f.name {
	case "css", "xpath", "element-by-id", "element-by-class", "element-by-style", "element-by-tag":
		follows(asSent, elements)
		c.pick(f)
	case "jq":
		if follows(asSent, jsonValues, jsonMembers); c.part != (part{}) {
			c.refuse("it reads JSON inside a page, and jq cannot follow a selector")
		}
		c.programs, c.stage = append(c.programs, f.value()), jsonValues
	case "format-json":
		c.stage = jsonMembers
	case "pdf2text":
		if follows(asSent); f.options.get("password").text != "" {
			c.refuse("its PDF needs a password")
		}
		c.stage = text
	case "html2text":
		c.stripTags(f.options)
	case "grep":
		if c.kept = append(c.kept, c.linePattern(f)); len(c.kept) > 1 {
			c.refuse("it has several greps, and keep_lines takes one expression")
		}
	case "grepi":
		c.dropped = append(c.dropped, c.linePattern(f))
	case "sha1sum", "hexdump":
		c.stage = digest
	case "strip", "striplines", "beautify", "pretty-xml", "reverse":
		// What differs after these differed before them, and the other way round, but for space.
	case "sort", "remove-duplicate-lines":
		c.refuse("its filter %s passes over lines that move or repeat, which a watch would tell; new_item tells only what was added", f.name)
	case "":
		c.refuse("its filter is not a list of filters")
	default:
		c.refuse("a watch has nothing like its filter %s", named(f.name))
	}
}

func (c *chain) pick(f filter) {
	var next part
	c.isXML = c.isXML || f.options.get("method").text == "xml"
	read := func(expression string) part {
		if f.name == "css" {
			return cssPart(expression, f.options.get("namespaces").keys)
		}
		return xpathPart(expression, f.options.get("namespaces").keys)
	}
	switch attribute := f.mainOption(); attribute {
	case "selector", "path":
		next = read(f.value())
	case "tag":
		next = cssPart(f.value(), nil)
	default:
		next = attributePart(attribute, f.value())
	}
	if exclude := f.options.get("exclude").text; exclude != "" {
		c.ignored = append(c.ignored, read(exclude).selector())
	}
	if c.stage == elements {
		next = c.part.then(next)
	}
	skip, _ := strconv.Atoi(f.options.get("skip").text)
	most, _ := strconv.Atoi(f.options.get("maxitems").text)
	if c.part, c.stage = next.slice(skip, most), elements; c.part == (part{}) {
		c.refuse("its selectors, with any skip and maxitems, cannot be written as one")
	}
}

func (c *chain) stripTags(options node) {
	if c.stage != asSent && c.stage != elements {
		return
	}
	c.stage, c.stripsTags = text, true
	switch method := cmp.Or(options.text, options.get("method").text); {
	case method == "bs4":
		c.stage = oneLine
	case method == "pyhtml2text" && !options.get("ignore_links").isOn(), method == "lynx" && !slices.Contains(options.keys, "nolist"):
		c.stage, c.keepsLinks = linkedText, true
	}
}

var (
	markupSigns = plain.Pattern(`(?i)[<>="]|\b(?:href|src|class)\b|\\\[|\\\*|\\#`)
	entity      = plain.Pattern(`&#?\w+;`)
)

// linePattern refuses a pattern that is meant for lines which a watch never sees, since it would match none in silence.
func (c *chain) linePattern(f filter) string {
	isOutput := c.stage == asSent && c.draft.Get("run") != ""
	switch inMarkup := c.stage == asSent || c.stage == elements || c.stage == linkedText; {
	case isOutput:
	case c.stage == oneLine, c.stage == jsonValues, c.stage == digest:
		c.refuse("its filter %s reads lines that a watch would break differently", f.name)
	case entity().MatchString(f.value()), inMarkup && markupSigns().MatchString(f.value()):
		c.refuse("its filter %s looks at markup, and a watch reads what the page shows; pick that part with select", f.name)
	case inMarkup, c.stripsTags && f.name == "grep" && c.part == part{}: // html2text keeps the title and the scripts
		c.note(f.name + " read the lines of the source, and the watch reads those that are shown; after its first check, look at what it saw")
	}
	return c.pattern(f.value())
}

func (c *chain) finish() {
	switch {
	case c.part == (part{}):
		if c.stripsTags && c.draft.Get("run") != "" {
			c.part = part{xpath: "/*"} // or else a command's tags are text
		}
	case c.keepsLinks:
		c.compareAttributes(&c.part, "href")
	case !c.stripsTags && !c.isXML:
		c.compareAttributes(&c.part, "*")
	}
	c.setPart(c.part, c.ignored)
	c.setPrograms(c.programs, " | ")
	// Python's expressions heed case, and ours do not unless they say so.
	for key, patterns := range map[string][]string{"keep_lines": c.kept, "ignore_lines": c.dropped} {
		if expression := anyOf(patterns); expression != "" {
			c.draft.Set(key, "(?-i)"+expression)
		}
	}
}
