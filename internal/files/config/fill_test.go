package config

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// fillOne reads into field a value that suits most types.
func fillOne(field setting.Field) *problem.Problem {
	m, _ := yamlfile.Whole(field.Name + `: "A: 1"`).Mapping()
	return fill(m.Pairs, []setting.Field{field})
}

func TestEverySettingOfEveryChannelIsRead(t *testing.T) {
	for _, typ := range notifiers.Types() {
		notifier, _ := notifiers.New(typ)
		for _, field := range setting.Fields(notifier) {
			if mistake := fillOne(field); mistake != nil || reflect.ValueOf(field.Target).Elem().IsZero() {
				t.Errorf("%s: %s was not filled: %v", typ, field.Name, mistake)
			}
		}
	}
}

func TestASettingOfAnUnknownTypeIsNotIgnored(t *testing.T) {
	if mistake := fillOne(setting.Field{Key: setting.Key{Name: "volume"}, Target: new(complex128)}); mistake == nil || !strings.Contains(mistake.Cause, "complex128") {
		t.Errorf("got %v", mistake)
	}
}

func TestMistakesCarryTheirParts(t *testing.T) {
	_, err := parse("channels:\n  b:\n    type: ntfy\n    tokn: x\n").Channel("b")
	want := problem.Problem{Class: problem.Invalid, File: "config.yaml", Line: 4, Key: "tokn", Cause: `channel "b": unknown key "tokn"`, Cure: `did you mean "token"?`}
	if got, ok := errors.AsType[*problem.Problem](err); !ok || *got != want {
		t.Errorf("got %#v", err)
	}
	for entry := range brokenEntries {
		_, err := parse("channels:\n" + entry).Channel("b")
		if got, ok := errors.AsType[*problem.Problem](err); !ok || got.Cure == "" || got.Line == 0 {
			t.Errorf("%q: got %#v", entry, err)
		}
	}
}
