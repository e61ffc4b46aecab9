package assistant

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
)

const toAllowCommands = "to start this server as `apollo-watch mcp --allow-commands`"

// news is the one argument that is no key of watches.yaml.
var news = &setting.Key{Name: "news", Help: "in place of url, words to search the news for; with ask or new_item"}

func keys() []*setting.Key { return append(slices.Clip(watch.Keys()), news) }

// arguments are those of one call, less the null and the empty, which models send for what they do not use.
type arguments map[string]json.RawMessage

func readArguments(raw json.RawMessage, schema *jsonschema.Schema) (args arguments, err error) {
	if len(raw) > 0 && json.Unmarshal(raw, &args) != nil {
		return nil, problem.Errorf(problem.Invalid, "the arguments are not an object; give them as the tool's schema says")
	}
	maps.DeleteFunc(args, func(_ string, value json.RawMessage) bool { return string(value) == "null" || string(value) == `""` })
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if schema.Properties[name] == nil {
			return nil, notTaken(name, schema)
		}
	}
	for _, name := range schema.Required {
		if args[name] == nil {
			return nil, problem.Of(name, "%s is missing; give it", name)
		}
	}
	return args, nil
}

func notTaken(name string, schema *jsonschema.Schema) error {
	meant := watch.MeantKey(name)
	switch takesWatch := schema.Properties["url"] != nil; {
	case schema.Properties[meant] != nil:
		return problem.Of(name, "there is no argument %s; did you mean %q?", plain.Cite(name), meant)
	case takesWatch && (isPersonal(name) || isPersonal(meant)):
		return problem.Of(name, "%s would use the user's own sign-in, which an assistant may never do; give the user the `apollo-watch add` command to run", plain.Cite(name))
	case takesWatch && !question.IsSafe(name), takesWatch && !question.IsSafe(meant):
		return problem.Of(name, "%s is for a command, and commands are not allowed here; watch a page or an API with {url}, or ask the user %s", plain.Cite(name), toAllowCommands)
	case takesWatch && (needsLeave(name) || needsLeave(meant)):
		return problem.Of(name, "%s can change things at a site, and is not allowed here; watch an address that only has to be read, or ask the user %s", plain.Cite(name), toAllowCommands)
	}
	return problem.Of(name, "there is no argument %s; give only those of the tool's schema", plain.Cite(name))
}

func (a arguments) id() string {
	id, _ := scalar(a["id"]) // anything else is the id of no watch
	return id
}

// needsLeave reports whether a key is one that only --allow-commands allows.
func needsLeave(name string) bool {
	key := question.FindKey(name)
	return key != nil && (key.Command || key.Acts)
}

func isPersonal(name string) bool {
	key := question.FindKey(name)
	return key != nil && key.Personal
}

func (s server) allows(key string) bool {
	return !isPersonal(key) && (s.allowCommands || !needsLeave(key))
}

func object(properties map[string]*jsonschema.Schema, required ...string) *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	return &jsonschema.Schema{Type: "object", Properties: properties, Required: required, AdditionalProperties: nothing}
}

// watchSchema has the keys of watches.yaml that this server allows. No other gets past readArguments.
func (s server) watchSchema(required ...string) *jsonschema.Schema {
	schema := object(map[string]*jsonschema.Schema{}, required...)
	for _, key := range keys() {
		if s.allows(key.Name) {
			schema.Properties[key.Name] = keySchema(key)
			schema.PropertyOrder = append(schema.PropertyOrder, key.Name)
		}
	}
	return schema
}

func keySchema(key *setting.Key) *jsonschema.Schema {
	text := func() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }
	help := strings.ReplaceAll(key.Help, "`", "")
	switch {
	case key.Name == "headers":
		return &jsonschema.Schema{Type: "object", AdditionalProperties: text(), Description: "request headers, by name. They are saved in clear, so give no token"}
	case key.Name == "notify":
		return &jsonschema.Schema{Type: "array", Items: text(), Description: "the channels to tell, from list_watches (default: the user's usual ones)"}
	case key.Takes == setting.Switch:
		return &jsonschema.Schema{Type: "boolean", Description: help}
	case key.Takes == setting.SwitchOrText:
		// Some clients fail on a union of types. A boolean is taken all the same.
		help += fmt.Sprintf(`. Give "true", or text such as %q`, key.Example)
	case key.Name == "after", key.Name == "until":
		help += ", or a time from now, such as 2h or tomorrow"
	case key.Example != "":
		help += ". For example: " + key.Example
	}
	return &jsonschema.Schema{Type: "string", Description: help}
}

// grammar says which keys make a question.
func (s server) grammar() string {
	var sources, narrowings, conditions []string
	list := func(names *[]string, key string) {
		if s.allows(key) {
			*names = append(*names, key)
		}
	}
	for _, kind := range question.Sources() {
		list(&sources, kind.Name)
	}
	for _, kind := range question.Narrowings() {
		list(&narrowings, kind.Name)
	}
	for _, kind := range question.Conditions() {
		list(&conditions, kind.Name)
	}
	return fmt.Sprintf("A question is one source (%s), any narrowing (%s) and, unless the source gives its own verdict, conditions that must all hold (%s). Only one may compare checks, and exists stands alone. "+
		"Prefer a page, feed or JSON API to a command: a url runs nothing on the user's computer, and needs none of your environment.",
		strings.Join(sources, ", "), strings.Join(narrowings, ", "), strings.Join(conditions, ", "))
}

func draftOf(args arguments) (draft watch.Draft, err error) {
	for _, key := range keys() {
		raw := args[key.Name]
		if raw == nil {
			continue
		}
		values, err := valuesOf(key, raw)
		switch {
		case err != nil:
			return draft, err
		case secret.In(values...):
			return draft, problem.Of(key.Name, "%s refers to a secret, which an assistant may not send anywhere; give the user the `apollo-watch add` command to run", key.Name)
		case key.IsList():
			draft.SetList(key.Name, values)
		case len(values) > 0:
			draft.Set(key.Name, values[0])
		}
	}
	return draft, nil
}

// valuesOf gives a key's values as a Draft holds them.
func valuesOf(key *setting.Key, raw json.RawMessage) (values []string, err error) {
	value, isScalar := scalar(raw)
	var named map[string]string
	switch {
	case key.IsList() && json.Unmarshal(raw, &values) == nil:
		return values, nil
	case key.Name == "headers" && json.Unmarshal(raw, &named) == nil:
		for _, name := range slices.Sorted(maps.Keys(named)) {
			values = append(values, name+": "+named[name])
		}
		return values, nil
	case !isScalar:
		return nil, problem.Of(key.Name, "%s has the wrong type; give it as the tool's schema says", key.Name)
	case string(raw) == "false" && key.Takes != setting.Text:
		return nil, nil
	case raw[0] != '"' && bytes.ContainsRune(raw, '.') && !question.AnyIs([]string{key.Name}, question.Numeric):
		// On its way here as a number, 3.10 has become 3.1.
		return nil, problem.Of(key.Name, "%s was given as a number, which may have lost a zero; give it as a string", key.Name)
	}
	return []string{value}, nil
}

// scalar is a string's text, or a number or boolean as it was written.
func scalar(raw json.RawMessage) (text string, ok bool) {
	if len(raw) == 0 || raw[0] == '{' || raw[0] == '[' {
		return "", false
	}
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return text, true
}
