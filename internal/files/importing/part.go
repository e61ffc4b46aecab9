package importing

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"apollobar/internal/plain"
)

// part is some of a page, in each language that can say it. It is zero if neither can.
type part struct{ css, xpath string }

// rewrite mends an expression that was written for another tree than a browser's.
type rewrite struct {
	from func() *regexp.Regexp
	to   string
}

const predicates = `(?:\[[^\]]*\])*`

// Both tools parse with no tbody where the page has none, and urlwatch parses a feed as HTML,
// in which names are in lower case and a link has no text of its own.
var (
	cssRewrites = []rewrite{
		{plain.Pattern(`((?:^|[\s,>])table\b[^\s>]*)\s*>\s*tr\b`), "$1 > tbody > tr"},
		{plain.Pattern(`((?:^|[\s,>])[#.\[][^\s>]*)\s*>\s*tr\b`), "$1 tr"},
	}
	xpathRewrites = []rewrite{
		{plain.Pattern(`(\btable` + predicates + `)/tr\b`), "$1/tbody/tr"},
		{plain.Pattern(`(\*` + predicates + `)/tr\b`), "$1//tr"},
		{plain.Pattern(`(/item` + predicates + `)/text\(\)$`), "$1/link"},
		{plain.Pattern(`/pubdate\b`), "/pubDate"},
		{plain.Pattern(`/lastbuilddate\b`), "/lastBuildDate"},
	}
)

func rewritten(expression string, all []rewrite) string {
	for _, r := range all {
		expression = r.from().ReplaceAllString(expression, r.to)
	}
	return expression
}

// cssPart takes the prefixes that the job gave to namespaces, which a watch's selectors do without.
func cssPart(selector string, prefixes []string) part {
	for _, prefix := range prefixes {
		selector = strings.ReplaceAll(selector, prefix+"|", "")
	}
	selector = rewritten(strings.TrimSpace(selector), cssRewrites)
	return part{selector, rewritten(cssToXPath(selector), xpathRewrites)}
}

var prefixedName = plain.Pattern(`'[^']*'|"[^"]*"|([\w.-]+):([\w][\w.-]*)`)

// xpathPart goes by local names where the job has prefixes of its own, since the document's may be others.
func xpathPart(expression string, prefixes []string) part {
	expression = prefixedName().ReplaceAllStringFunc(strings.TrimSpace(expression), func(found string) string {
		if name := prefixedName().FindStringSubmatch(found); slices.Contains(prefixes, name[1]) {
			return `*[local-name()="` + name[2] + `"]`
		}
		return found
	})
	return part{xpath: rewritten(expression, xpathRewrites)}
}

// selector is p in CSS, or "".
func (p part) selector() string { return cmp.Or(p.css, xpathToCSS(p.xpath)) }

var cssName = plain.Pattern(`^[A-Za-z_][\w-]*$`)

// attributePart is the elements whose attribute has just this value.
func attributePart(name, value string) part {
	if name == "id" && cssName().MatchString(value) {
		return cssPart("#"+value, nil)
	}
	selector := fmt.Sprintf(`[%s="%s"]`, name, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value))
	return part{selector, cssToXPath(selector)}
}

var (
	literalsAndPredicates = plain.Pattern(`'[^']*'|"[^"]*"|\[(?:'[^']*'|"[^"]*"|[^\]'"])*\]`)
	firstStep             = plain.Pattern(`^//([\w-]+|\*)((?:[/\[].*)?)$`)
	// leavesPart matches an expression that looks beyond a part, where urlwatch has cut the rest away.
	leavesPart = plain.Pattern(`\b(?:ancestor|parent|following|preceding)[\w-]*::|\.\.|^//(?:html|body)\b`)
	givesValue = plain.Pattern(`(?:/@[\w:*-]+|text\(\))\)*$|^[\w-]+\(`)
)

// skeleton is an XPath expression without its predicates and quotations.
func skeleton(expression string) string {
	return literalsAndPredicates().ReplaceAllString(expression, "")
}

func grouped(expression string) string {
	if strings.Contains(skeleton(expression), "|") {
		return "(" + expression + ")"
	}
	return expression
}

// then is what next picks from p's elements, themselves included.
func (p part) then(next part) part {
	step := firstStep().FindStringSubmatch(next.xpath)
	if p.xpath == "" || step == nil || grouped(next.xpath) != next.xpath || leavesPart().MatchString(next.xpath) || len(p.xpath) > 2000 {
		return part{}
	}
	return part{xpath: fmt.Sprintf("%s%s | (%s)[self::%s]%s", grouped(p.xpath), next.xpath, p.xpath, step[1], step[2])}
}

// slice is p without its first elements, and with at most so many of the rest, unless that is 0.
func (p part) slice(skip, most int) part {
	switch {
	case skip == 0 && most == 0:
		return p
	case p.xpath == "" || skip < 0 || most < 0:
		return part{}
	case most == 0:
		return part{xpath: fmt.Sprintf("(%s)[position() > %d]", p.xpath, skip)}
	case most == 1:
		return part{xpath: fmt.Sprintf("(%s)[%d]", p.xpath, skip+1)}
	}
	return part{xpath: fmt.Sprintf("(%s)[position() > %d and position() <= %d]", p.xpath, skip, skip+most)}
}

// either is all that the parts pick.
func either(parts []part) part {
	var css, xpath []string
	for _, p := range parts {
		css, xpath = append(css, p.css), append(xpath, p.xpath)
	}
	if slices.Contains(css, "") {
		css = nil
	}
	if slices.Contains(xpath, "") {
		xpath = nil
	}
	return part{strings.Join(css, ", "), strings.Join(xpath, " | ")}
}

// compareAttributes adds those of p's elements to it, so that a link's new address is news as it was before.
func (j *job) compareAttributes(p *part, name string) {
	switch {
	case p.xpath == "":
		j.note("only the text of the selected part is compared, and no longer its links or other markup")
	case !givesValue().MatchString(skeleton(p.xpath)):
		*p = part{xpath: fmt.Sprintf("%s | %s//@%s", p.xpath, grouped(p.xpath), name)}
	}
}

// setPart takes the selectors of what to leave out, of which one that CSS cannot say is "".
func (j *job) setPart(p part, ignored []string) {
	if p.css != "" {
		j.draft.Set("select", p.css)
	} else {
		j.draft.Set("xpath", p.xpath)
	}
	if slices.Contains(ignored, "") {
		j.refuse("it leaves parts out by an XPath, and ignore takes a CSS selector")
	}
	j.draft.Set("ignore", strings.Join(ignored, ", "))
}
