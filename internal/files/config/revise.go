package config

import (
	"context"
	"maps"
	"net/url"
	"strings"
	"unicode"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// longestValue is what the keychain can take, and more than any other setting needs.
const longestValue = secret.MaxBytes

// Shown is what a form puts in a field. For a secret that is nothing.
func (e Entry) Shown(field setting.Field) string {
	if field.Secret {
		return ""
	}
	return plain.Redact(plain.Text(secret.Replace(e.Values[field.Name], plain.Hidden)))
}

// Answer is what came back from one field of a form.
type Answer struct {
	Text string
	// Forget deletes a secret, which an empty Text would keep.
	Forget bool
}

// Revised is e with the answers of a form, whose sender is trusted less than
// the file's owner: it can name no secret, and send none that it has not typed
// to another server. dropped has the labels of the settings that went for that reason.
func (e Entry) Revised(ctx context.Context, answers map[string]Answer) (revised Entry, dropped []string, err error) {
	fields := e.Fields()
	if len(fields) == 0 {
		return e, nil, problem.Of("", "this is set up only in config.yaml; change it there")
	}
	revised, moved := e, false
	revised.Values = map[string]string{}
	maps.Copy(revised.Values, e.Values)
	typed := map[string]bool{}
	for _, field := range fields {
		answer := answers[field.Name]
		if text := strings.TrimSpace(answer.Text); text != strings.TrimSpace(e.Shown(field)) || answer.Forget {
			if revised.Values[field.Name], err = accept(field, text); err != nil {
				return e, nil, err
			}
			typed[field.Name] = true
			moved = moved || field.Address && !sameServer(ctx, e.Values[field.Name], text)
		}
	}
	for _, field := range fields {
		was := e.Values[field.Name]
		if !moved || typed[field.Name] || was == "" || !field.Secret && !secret.In(was) {
			continue
		}
		if field.Required {
			return e, nil, problem.Of(field.Name, "%s was saved for another server, and is not sent to this one; type it again", field.Name)
		}
		delete(revised.Values, field.Name)
		dropped = append(dropped, field.Label)
	}
	for _, field := range fields {
		// The model's own words for this speak of the file's keys.
		if e.IsModel() && field.Required && revised.Values[field.Name] == "" {
			return e, nil, problem.Of(field.Name, "%s is missing; give one, such as %s", field.Name, field.Example)
		}
	}
	_, err = revised.read()
	return revised, dropped, err
}

// accept checks a typed value for what no setting may have.
func accept(field setting.Field, text string) (string, error) {
	key := field.Name
	switch {
	case secret.In(text):
		return "", problem.Of(key, "%s names a secret, which only config.yaml may do; type the value itself, or leave the field as it was", key)
	case strings.Contains(text, plain.Hidden):
		return "", problem.Of(key, "%s stands for a secret that is not shown; leave the field as it was, or type all of it again", plain.Hidden)
	case len(text) > longestValue:
		return "", problem.Of(key, "%s is longer than the limit of %d bytes; shorten it", key, longestValue)
	}
	if field.Takes == setting.Headers {
		header, mistake := setting.ParseHeaders(strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' }))
		if mistake != nil {
			return "", mistake
		}
		return strings.Join(setting.HeaderLines(header), "\n"), nil
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", problem.Of(key, "%s has a line break or a control character; put it on one line", key)
	}
	return text, nil
}

// sameServer compares scheme, host and port. When in doubt, they differ.
func sameServer(ctx context.Context, was, now string) bool {
	was, err := new(secret.Values).URL(ctx, was)
	server := func(address string) string {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			return u.Scheme + "://" + u.Host
		}
		return address
	}
	return err == nil && strings.EqualFold(server(was), server(now))
}
