package question

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

var whenCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "when", Help: "resolve when this jq `program` gives anything but null or false; a string is the message", Syntax: yamlfile.Code,
		Aliases: []string{"if"}, Example: `select(.state == "closed") | "Closed: \(.title)"`,
		Label: "jq program", Hint: "For an address that answers with JSON. Nothing, null or false is “not yet”, and a string is the message.", Rare: true,
		Check: func(program string) *problem.Problem {
			if _, err := jq.Compile(program); err != nil {
				return problem.Of("when", `when is not a jq program (%s); write one such as .state == "closed", or use {contains} for a phrase`, brief(err))
			}
			return nil
		},
	}},
	Offer: "A jq program says so…", Title: "News from SITE",
	describe: func(c clause, of subject) string { return of.text + " satisfies " + cite(c.text) },
	// A service's failure is neither answer, unless the program looks for it.
	stands: func(p *input, _ Result, _ error) bool { return p.AsksAboutFailure(p.clause.text) },
	judge:  judgeWhen,
}

func judgeWhen(ctx context.Context, p *input) (Result, error) {
	program := p.clause.text
	text, err := p.asJSON()
	if err != nil {
		return Result{}, err
	}
	results, err := runJQ(ctx, "when", program, p.Part, text)
	if err != nil {
		return Result{}, err
	}
	if results = slices.DeleteFunc(results, func(result any) bool { return result == false }); len(results) == 0 {
		return Result{Seen: p.Summary(plain.Line(text[:min(len(text), 4*maxSeen)], maxSeen)), Why: "the program gives nothing, null or false"}, nil
	}
	if notice := unreadNotice(text, program); notice != "" {
		return Result{}, problem.Errorf(document.ErrorPage, "the site answered only with a message, %s; if that lasts, check the address and {headers}", quote(notice))
	}
	var lines []string
	for _, result := range results {
		if result != true {
			lines = append(lines, jq.Text(result))
		}
	}
	message := cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), "This is now true: "+plain.Line(program, maxSeen))
	v := Result{Met: true, Seen: message, Why: "the program gives " + quote(jq.Text(results[0])), Evidence: message}
	if last := message[strings.LastIndexAny(message, " \n")+1:]; len(lines) > 0 && plain.IsWebLink(last) {
		v.Link = strings.Clone(last)
	}
	return v, nil
}

// unreadNotice returns the message of an object of which the program names no member.
// Services refuse in that shape, and a program such as .state != "open" is true of it.
func unreadNotice(text, program string) (notice string) {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &members) != nil || json.Unmarshal(members["message"], &notice) != nil {
		return ""
	}
	for name := range members {
		if strings.Contains(program, name) {
			return ""
		}
	}
	return notice
}

// asJSON is what the narrowings left, as the input of a program.
func (p *input) asJSON() (string, error) {
	switch {
	case p.IsComputed():
		return jq.Encode(p.Values), nil
	case p.IsSelected(), p.Ignored != nil:
		return p.Text()
	}
	return p.Body, nil
}
