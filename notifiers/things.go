package notifiers

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/system/process"
)

// Things cuts longer fields without a word.
const (
	thingsFieldLimit = 4000
	thingsNotesLimit = 10000
)

// things adds a to-do to Things 3 through its URL scheme.
type things struct {
	List string   `yaml:"list" label:"List" example:"Errands" help:"A project or area. Without one, it goes to the Inbox."`
	When string   `yaml:"when" label:"When" example:"today" help:"Such as today, evening, tomorrow or someday."`
	Tags []string `yaml:"tags" label:"Tags" example:"watch, shopping" help:"Tags that exist in Things, with commas between."`
}

func (*things) about() About {
	return About{
		Title: "Things", Name: "things", Summary: "A to-do in Things 3.", Unusable: !examineProgram("open").OK || !hasThings(),
		lookFor: "The first time, Things asks whether to enable its URLs, and holds the to-do until you choose Enable " +
			"(later: Things > Settings > General). Then look for it in the Inbox, or where the channel's list and when put it.",
	}
}

func hasThings() bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc([]string{"/", home}, func(root string) bool {
		_, err := os.Stat(filepath.Join(root, "Applications", "Things3.app"))
		return err == nil
	})
}

// Validate leaves When alone, since Things also reads dates in plain English.
func (t *things) Validate() error {
	for _, setting := range t.settings() {
		if characters(setting.value) > thingsFieldLimit {
			return problem.Of(setting.name, "%s is over Things' limit of %d characters; shorten it", setting.name, thingsFieldLimit)
		}
	}
	return nil
}

type thingsField struct{ name, value string }

func (t *things) settings() []thingsField {
	return []thingsField{{"list", t.List}, {"when", t.When}, {"tags", strings.Join(t.Tags, ",")}}
}

func (t *things) Send(ctx context.Context, m Message) Result {
	m = m.fit(func(m Message) bool {
		return characters(m.Title) <= thingsFieldLimit && characters(m.details()) <= thingsNotesLimit
	})
	var query []string
	for _, field := range append([]thingsField{{"title", m.Title}, {"notes", m.details()}}, t.settings()...) {
		if field.value != "" {
			// Things reads + as a plus, never as a space.
			query = append(query, field.name+"="+strings.ReplaceAll(url.QueryEscape(field.value), "+", "%20"))
		}
	}
	address := "things:///add?" + strings.Join(query, "&")
	return runProgram(ctx, "open", process.Command(ctx, "open", "-g", address), func(rc int, stderr string) Result {
		// open repeats the address, in which the message could pass for an error number.
		return explainOpen(rc, strings.ReplaceAll(stderr, address, "things:///add"))
	})
}

func explainOpen(rc int, stderr string) Result {
	switch {
	case strings.Contains(stderr, "-10814"):
		return failed(rc, "no app opens things: addresses (-10814); install Things 3 and open it once")
	case strings.Contains(stderr, "error -1712"), strings.Contains(stderr, "Code=-1712"):
		return unknown(rc, "Things did not answer in time (-1712); open Things and check whether the to-do is there")
	}
	return failed(rc, "open exited with %d%s; check that this is a Mac on which Things 3 opens", rc, plain.Aside(plain.LastLine(stderr)))
}

func (*things) examine(context.Context) []Finding { return []Finding{examineProgram("open")} }
