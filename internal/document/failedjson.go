package document

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"apollobar/internal/document/jq"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

var (
	// An envelope is the members in which services wrap a failure, and which are no data.
	envelope  = plain.Pattern(`^(?:errors?(?:_?(?:code|message|description))?|code|message|msg|detail|title|type|ok|success|extensions|documentation_url|request_?id|timestamp|path|status_?code)$`)
	complaint = plain.Pattern(`(?i)rate.?limit|too many requests|not found|unauthori[sz]ed|forbidden|bad (?:credentials|gateway|request)|access denied|invalid (?:api|token|key)|` +
		`(?:server|internal) error|service unavailable|timed out|quota|throttled|authenticat`)
	failedStatus = plain.Pattern(`^"?(?:[45]\d\d|error)"?$`)
	// noData matches JSON, with each jsonKey taken out, that holds only null, false and empty values.
	jsonKey = plain.Pattern(`"(?:[^"\\]|\\.)*"\s*:`)
	noData  = plain.Pattern(`^(?:[\s\[\]{},]|null|false|"")*$`)
)

// FailedJSON returns an error for JSON that breaks off, or that holds a failure and no data.
func (d *Document) FailedJSON() error {
	if !json.Valid([]byte(d.Body)) {
		if _, err := jq.Decode(d.Body); errors.Is(err, io.ErrUnexpectedEOF) {
			return problem.Errorf("not JSON", "%s is JSON that breaks off in the middle; if that lasts, check the address", d.Name())
		}
	}
	members, failed := d.members(), false
	for name, raw := range members {
		name, value := strings.ToLower(name), string(raw)
		switch isEmpty := noData().MatchString(jsonKey().ReplaceAllString(value, "")); {
		case strings.Contains(name, "status") && failedStatus().MatchString(value):
			failed = failed || len(members) > 1
		case !envelope().MatchString(name):
			if !isEmpty {
				return nil
			}
		case strings.HasPrefix(name, "error"):
			failed = failed || !isEmpty && value != "0"
		case name == "ok" || name == "success":
			if value != "false" {
				return nil
			}
			failed = failed || members["message"] != nil
		case name == "message" || name == "msg" || name == "detail":
			failed = failed || complaint().MatchString(value) || members["documentation_url"] != nil || failedStatus().Match(members["code"])
		}
	}
	if !failed {
		return nil
	}
	return problem.Errorf(ErrorPage, "the site answered with an error, %s; if that lasts, check the address and {headers}", Quote(d.Body))
}

// members are those of a short JSON object.
func (d *Document) members() (members map[string]json.RawMessage) {
	if len(d.Body) > maxShortText || json.Unmarshal([]byte(d.Body), &members) != nil {
		return nil
	}
	return members
}

// AsksAboutFailure reports whether a jq program reads what says that the document is a failure, which is then an answer.
func (d *Document) AsksAboutFailure(program string) bool {
	members := d.members()
	return strings.Contains(program, "error") || slices.ContainsFunc([]string{"message", "msg", "detail", "ok", "success"}, func(name string) bool {
		return members[name] != nil && strings.Contains(program, "."+name)
	})
}
