package yamlfile

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// pair reads "k: " and what was typed after it.
func pair(typed string) Pair {
	m, _ := Whole("k: " + typed).Mapping()
	return m.Pairs[0]
}

var asTyped = map[string]string{
	"no": "no", "1.10": "1.10", "0755": "0755", "+15555550123": "+15555550123", "~": "~", "null": "null", "-5": "-5", "2027-03-14": "2027-03-14",
	"C# and a:b":              "C# and a:b",
	"“Dune” tickets":          "“Dune” tickets",
	"Ultra 4 # the name":      "Ultra 4",
	"Ultra 4  # 2 of them":    "Ultra 4",
	"Größe\t## note":          "Größe",
	"it's here # so they say": "it's here",
	`"Issue #42" #note`:       "Issue #42",
	`'it''s'`:                 "it's",
	`"a\tb\u00e9"`:            "a\tbé",
	`'\d+'`:                   `\d+`,
	"long\n  line # note":     "long line",
	"\n  below":               "below",
	"# note\n  below":         "below",
	"|\n  a # b\n\n   c\n":    "a # b\n\n c",
	"| # note\n  a\n # note":  "a",
	"|2\n    a\n  b":          "  a\nb",
	">-\n  a\n  b":            "a b",
}

func TestTextIsTakenAsTyped(t *testing.T) {
	for typed, want := range asTyped {
		if got, problem := pair(typed).Text(Prose); problem != nil || got != want {
			t.Errorf("%q: got %q, %v, want %q", typed, got, problem, want)
		}
	}
	if got, problem := pair("10m #often").Text(Word); problem != nil || got != "10m" {
		t.Errorf("a word with a comment: got %q, %v", got, problem)
	}
}

func TestTextThatYAMLWouldChangeIsRefused(t *testing.T) {
	for want, all := range map[string][]string{
		"put it in quotes": {
			"! grep x", "!!str 5", "&x y", "*x", "{a}", "{ a; }", "[a]", "[ -f x ] && y", "- a", "? a", "> 5", "|x", "@me", "`a`", "%", ", a",
			"Issue #42", "Issue  #42", "Order # 42", "Gate # B7 open", "press #", "div #price", "#price", "grep 'a # b' f", `say "a  # b"`, "long\n  issue #42",
			"a: b", "Sold out:", `"a" && "b"`, "'it's'", "“Sold out”", "‘a’", `“a"`, "grep “a” f", "\n  a: b",
		},
		"never closed":     {`"a`, "'Tis", `"a”`},
		"single quotes":    {`"\d+"`},
		"no value":         {"", `""`, "|"},
		"write k: |":       {"\n  cd x\n  make", "a \\\n  b", "a\n  - b", "a\n  every:1h"},
		"as UTF-8":         {"caf\xe9"},
		"character U+2028": {"a\u2028b"},
		"character U+001B": {"'a\x1b'"},
		"use spaces":       {"|\n\ta"},
	} {
		for _, typed := range all {
			if got, problem := pair(typed).Text(Code); problem == nil || !strings.Contains(problem.Text(), want) {
				t.Errorf("%q: got %q, %v, want %q", typed, got, problem, want)
			}
		}
	}
}

func TestJSONEscapes(t *testing.T) {
	m, _ := Whole(`{"k":"\ud83c\udf89 a\/b"}`).Mapping()
	if got, problem := m.Pairs[0].Text(Prose); got != "🎉 a/b" {
		t.Errorf("got %q, %v", got, problem)
	}
}

func TestLists(t *testing.T) {
	for typed, want := range map[string][]string{
		"a": {"a"}, "[]": {}, "[a, 'b, c',] # note": {"a", "b, c"}, "[\n  no, # one\n  1.10\n]": {"no", "1.10"},
		"\n- a\n- b": {"a", "b"}, "# note\n  - a # one\n\n  - \"b\"": {"a", "b"},
	} {
		if got, problem := pair(typed).List(Prose); problem != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v, want %q", typed, got, problem, want)
		}
	}
	for _, typed := range []string{"[a", "[a] b", "[a, [b]]", "[*a]", "[to #do]", "\n- to #do", "\n- a: b", "\n-", "[" + strings.Repeat("a,", MaxItems+1) + "]"} {
		if got, problem := pair(typed).List(Prose); problem == nil {
			t.Errorf("%.20q: got %q", typed, got)
		}
	}
}

func TestHeadersInEachForm(t *testing.T) {
	for _, typed := range []string{"\n  Accept: a/b", "{Accept: a/b}", "\n- Accept: a/b", `["Accept: a/b"]`, "[Accept: a/b]", "'Accept: a/b'"} {
		if got, problem := pair(typed).Headers(); problem != nil || !slices.Equal(got, []string{"Accept: a/b"}) {
			t.Errorf("%q: got %q, %v", typed, got, problem)
		}
	}
}

// What Text accepts is what yaml.v3 reads, so the shortcut around it changes nothing.
func FuzzText(f *testing.F) {
	for typed := range asTyped {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		p := pair(typed)
		got, problem := p.Text(Word)
		if problem != nil || p.Value().Content().Line > p.Line {
			return
		}
		var document yaml.Node
		if err := yaml.Unmarshal([]byte("k: "+p.Value().Content().String()+"\n"), &document); err != nil {
			t.Fatalf("got %q, but yaml.v3 says %v", got, err)
		}
		if want := document.Content[0].Content[1]; want.Anchor != "" || strings.TrimRight(want.Value, "\n") != strings.TrimRight(got, "\n") {
			t.Fatalf("got %q, want %q", got, want.Value)
		}
	})
}

func FuzzWrittenTextReadsBack(f *testing.F) {
	for typed := range asTyped {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || !utf8.ValidString(text) {
			return
		}
		for _, typed := range []string{Scalar(text), Quoted(text), JSON(text)} {
			if got, problem := pair(typed).Text(Code); got != text {
				t.Fatalf("%s reads as %q, %v", typed, got, problem)
			}
		}
	})
}
