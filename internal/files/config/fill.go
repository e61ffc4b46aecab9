package config

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

// fill reads each pair into the field of that key.
func fill(pairs []yamlfile.Pair, fields []setting.Field) *problem.Problem {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Name
	}
	lines := map[string]int{}
	for _, pair := range pairs {
		if line, repeated := lines[pair.Key]; repeated {
			return pair.Repeats(line)
		}
		lines[pair.Key] = pair.Line
		if mistake := pair.Check(keys); mistake != nil {
			return mistake
		}
		if mistake := set(fields[slices.Index(keys, pair.Key)], pair); mistake != nil {
			return mistake
		}
	}
	return nil
}

func set(field setting.Field, pair yamlfile.Pair) (mistake *problem.Problem) {
	switch target := field.Target.(type) {
	case nil: // a key that was read beforehand
	case *string:
		kind := yamlfile.Prose
		if pair.Key == "run" {
			kind = yamlfile.Code
		}
		*target, mistake = pair.Text(kind)
	case *[]string:
		*target, mistake = pair.List(yamlfile.Prose)
	case *http.Header:
		lines, unread := pair.Headers()
		if unread != nil {
			return unread
		}
		*target, mistake = setting.ParseHeaders(lines)
		return mistake.AtLine(pair.Line)
	case *int:
		text, unread := pair.Text(yamlfile.Word)
		if unread != nil || text == "" {
			return unread
		}
		number, err := strconv.Atoi(text)
		if err != nil {
			return problem.Of(pair.Key, "%s is not a whole number; write digits alone, such as %s", pair.Key, field.Example).AtLine(pair.Line)
		}
		*target = number
	case *time.Duration:
		text, unread := pair.Text(yamlfile.Word)
		if unread != nil {
			return unread
		}
		timeout, wrong := setting.ParseTimeout(text)
		if wrong != nil {
			return wrong.AtLine(pair.Line)
		}
		*target = timeout
	default:
		return problem.Of(pair.Key, "Apollo Bar cannot read %s into a %T; report this as a bug", pair.Key, target).AtLine(pair.Line)
	}
	return mistake
}
