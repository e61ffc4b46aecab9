package watch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/itchyny/gojq"

	"apollobar/internal/plain"
	"apollobar/internal/setting"
)

// Fingerprint identifies what q asks. It is kept in the state file, where a
// different one arms the watch again, so no release may change it.
func (q Question) Fingerprint() string {
	c := q.Condition
	number := strconv.FormatFloat(c.Number, 'g', -1, 64)
	data := make([]byte, 0, 256)
	for _, part := range []string{q.Run, q.URL, q.Select, q.JQ, q.Ignore, string(c.Kind), c.Text, number, c.Decimal} {
		data = append(strconv.AppendInt(data, int64(len(part)), 10), ':')
		data = append(data, part...)
	}
	return shortHash(data)
}

// Describe puts the condition in plain words, on one line.
func (q Question) Describe() string {
	quote := func(s string) string { return `"` + plain.Line(s, 80) + `"` }
	text, number := "the page", "the price"
	if q.Run != "" {
		text, number = "the output", "the number in the output"
	}
	if q.Select != "" {
		text, number = "the text in "+quote(q.Select), "the price in "+quote(q.Select)
	} else if q.JQ != "" {
		text = "the value of " + quote(q.JQ)
		number = text
	}
	switch c := q.Condition; c.Kind {
	case Contains, Matches:
		return text + " " + string(c.Kind) + " " + quote(c.Text)
	case Lacks:
		return text + " does not contain " + quote(c.Text)
	case Below, Above:
		return number + " is " + string(c.Kind) + " " + strconv.FormatFloat(c.Number, 'f', -1, 64)
	case InStock:
		return "the product is in stock"
	case Changes:
		return text + " changes"
	case NewItem:
		if c.Text != "" {
			return "the feed has a new item with " + quote(c.Text)
		}
		return "the feed has a new item"
	case Exists:
		return "the page exists"
	}
	return "the command succeeds"
}

func (v *validator) question(d *Draft) (Question, *Problem) {
	q := Question{
		Run: d.Run, Dir: d.Dir, URL: strings.TrimSpace(d.URL), Render: isOn(d.Render),
		Select: d.Select, JQ: d.JQ, Ignore: d.Ignore,
	}
	var headers, condition *Problem
	q.Headers, headers = parseHeaders(d.Headers)
	q.Condition, condition = parseCondition(d)
	if problem := cmp.Or(q.checkSource(), headers, condition, q.checkCondition()); problem != nil {
		return q, problem
	}
	problem := cmp.Or(v.compile("select", q.Select), v.compile("ignore", q.Ignore), v.compile("jq", q.JQ))
	if q.Condition.Kind == Matches {
		problem = cmp.Or(problem, v.compile("matches", q.Condition.Text))
	}
	return q, problem
}

// parseHeaders also refuses a key that was indented too far, and so would be sent instead of obeyed.
func parseHeaders(lines []string) (http.Header, *Problem) {
	for _, line := range lines {
		if name, _ := cutHeader(line); slices.Contains(keyNames(), name) {
			return nil, invalid(headersKey, "%s is under headers; line it up with the watch's other keys, or if it is a header, give it a capital letter", name)
		}
	}
	return setting.ParseHeaders(lines)
}

func (q *Question) checkSource() *Problem {
	switch {
	case q.Run == "" && q.URL == "":
		return invalid("url", "the watch has nothing to check; give it a url to read or a command to run")
	case q.Run != "" && q.URL != "":
		return invalid("url", "the watch has both run and url; keep one, and use link for an address that the message should open")
	case q.Run != "" && q.Headers != nil:
		return invalid(headersKey, "headers go with url, not with run; pass them in the command")
	case q.Run != "" && q.Render:
		return invalid("render", "render goes with url, not with run; leave it out")
	case q.URL != "" && q.Dir != "":
		return invalid("dir", "dir goes with run, not with url; leave it out")
	case q.JQ != "" && q.Select != "":
		return invalid("jq", "the watch has both select and jq; keep select for HTML or jq for JSON")
	case q.JQ != "" && q.Ignore != "":
		return invalid("ignore", "ignore is for HTML and jq for JSON; leave parts out with jq's del()")
	}
	return checkAddress("url", q.URL)
}

func (q *Question) checkCondition() *Problem {
	narrowing := ""
	switch {
	case q.Select != "":
		narrowing = "select"
	case q.JQ != "":
		narrowing = "jq"
	case q.Ignore != "":
		narrowing = "ignore"
	}
	switch kind := q.Condition.Kind; {
	case kind == ExitCode && q.URL != "":
		return invalid("url", "a url needs a condition; add one of contains, lacks, matches, below, above, in_stock, changes, new_item or exists")
	case kind == ExitCode && narrowing != "":
		return invalid(narrowing, "%s does nothing while only the exit code is judged; add a condition, such as contains or changes", narrowing)
	case kind == Exists && q.Run != "":
		return invalid(string(kind), "exists goes with url, not with run; for a file, write run: test -e FILE")
	case kind == Exists && narrowing != "":
		return invalid(narrowing, "exists does not read the page; leave %s out, or use contains or changes", narrowing)
	}
	return nil
}

func parseCondition(d *Draft) (c Condition, problem *Problem) {
	var off Kind
	for _, given := range []Condition{
		{Kind: Contains, Text: d.Contains}, {Kind: Lacks, Text: d.Lacks}, {Kind: Matches, Text: d.Matches},
		{Kind: Below, Text: d.Below}, {Kind: Above, Text: d.Above},
		{Kind: InStock, Text: d.InStock}, {Kind: Changes, Text: d.Changes}, {Kind: NewItem, Text: d.NewItem}, {Kind: Exists, Text: d.Exists},
	} {
		isSwitch := given.Kind == InStock || given.Kind == Exists || given.Kind.HasBaseline()
		switch {
		case given.Text == "":
		case isSwitch && isOff(given.Text):
			off = given.Kind
		case c.Kind != ExitCode:
			return c, invalid(string(given.Kind), "the watch has two conditions, %s and %s; keep one, and make a second watch for the other", c.Kind, given.Kind)
		case isSwitch && isOn(given.Text):
			c.Kind = given.Kind
		default:
			c = given
		}
	}
	c.Decimal = d.Decimal
	switch isNumber := c.Kind == Below || c.Kind == Above; {
	case c.Kind == ExitCode && off != "":
		return c, invalid(string(off), "%s: false is no condition; write true, or use another, such as lacks", off)
	case c.Decimal != "" && !isNumber:
		return c, invalid("decimal", "decimal goes with below or above; leave it out")
	case c.Decimal != "" && c.Decimal != "," && c.Decimal != ".":
		return c, invalid("decimal", `decimal cannot be %s; write "," or "."`, shown(c.Decimal))
	case isNumber:
		c.Number, problem = parseThreshold(string(c.Kind), c.Text, c.Decimal)
		c.Text = ""
	}
	return c, problem
}

// expression is the value of a key that has a syntax of its own.
type expression struct{ key, text string }

func (v *validator) compile(key, text string) *Problem {
	if text == "" {
		return nil
	}
	e := expression{key, text}
	err, done := v.compiled[e]
	if !done {
		err = e.compile()
		v.compiled[e] = err
	}
	if err != nil {
		return invalid(key, "%s %s", key, err)
	}
	return nil
}

func (e expression) compile() error {
	brief := func(err error) string {
		return plain.Line(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 100)
	}
	switch e.key {
	case "jq":
		query, err := gojq.Parse(e.text)
		if err == nil {
			_, err = gojq.Compile(query)
		}
		if err != nil {
			return fmt.Errorf("is not a jq filter (%s); write one such as .items[0].price", brief(err))
		}
	case "matches":
		if strings.Contains(e.text, "\b") {
			return errors.New(`holds a backspace, which is what \b means in double quotes; put it in single quotes`)
		}
		if _, err := regexp.Compile(e.text); err != nil {
			return fmt.Errorf("is not a regular expression (%s); correct it, or use contains for a plain phrase", brief(err))
		}
	default:
		if _, err := cascadia.ParseGroup(e.text); err != nil {
			return fmt.Errorf(`is not a CSS selector (%s); write one such as "#price" or ".product h1"`, brief(err))
		}
	}
	return nil
}
