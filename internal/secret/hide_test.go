package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"apollobar/internal/plain"
)

func valuesOf(values ...string) *Values {
	v := new(Values)
	for _, value := range values {
		v.remember(value)
	}
	return v
}

func TestHide(t *testing.T) {
	v := valuesOf(value)
	inJSON, _ := json.Marshal(value)
	echoes := []string{value, string(inJSON), html.EscapeString(value), url.QueryEscape(value), url.PathEscape(value)}
	twice, _ := json.Marshal((&url.URL{Path: value}).EscapedPath())
	echoes = append(echoes, string(twice), url.QueryEscape(url.QueryEscape(value)))
	for _, user := range []string{"a:", "ab:", "abc:"} {
		echoes = append(echoes, base64.StdEncoding.EncodeToString([]byte(user+value)))
	}
	for _, echo := range echoes {
		for _, got := range []string{v.Hide("2 " + echo), v.Mask("2 "+echo, "")} {
			if !strings.HasPrefix(got, "2 ") || len(got) > 24 {
				t.Errorf("%s became %s", echo, got)
			}
		}
	}
}

func TestNoLengthCaseOrKindIsExempt(t *testing.T) {
	for _, c := range [][3]string{
		{"hunter2", "HUNTER2 and Hunter2", "••• and •••"},
		{"пароль", "ПАРОЛЬ", "•••"},
		{"4711", "pin 4711, no. 947110", "pin •••, no. 9•••0"},
		{"7", "page 7 of 17, p7", "page ••• of 17, p•••"},
		{"de", `order in DE, l%3Dde, \nde`, `order in •••, l%3D•••, \n•••`},
		{"k9", "azk=", "•••"},
		{"two  words", "two words, two\nwords", "•••, •••"},
		{"hunter2", "hun\u2063ter2", "•••"},
		{"/", "a/b", "a/b"},
	} {
		if got := valuesOf(c[0]).Hide(c[1]); got != c[2] {
			t.Errorf("%q in %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
	if got := valuesOf("abcdef", "defghi", "cd").Hide("abcdefghi"); got != plain.Hidden {
		t.Errorf("values that overlap left %q", got)
	}
}

func TestShortBasicCredentialsAreHidden(t *testing.T) {
	t.Setenv("PIN", "7")
	var v Values
	if _, err := v.URL(t.Context(), "http://me:${env:PIN}@localhost/"); err != nil {
		t.Fatal(err)
	}
	if got := v.Hide("Basic " + base64.StdEncoding.EncodeToString([]byte("me:7"))); got != "Basic •••" {
		t.Errorf("got %q", got)
	}
}

func TestThePartsOfAWholeHeaderAreHidden(t *testing.T) {
	t.Setenv("AUTH", "Bearer t0ken")
	t.Setenv("COOKIES", `seen=1; sid="s%3Aabcdef"`)
	var v Values
	if _, err := v.Header(t.Context(), http.Header{"Authorization": {"${env:AUTH}"}, "Cookie": {"${env:COOKIES}"}}); err != nil {
		t.Fatal(err)
	}
	if got := v.Hide("t0ken s:abcdef seen=1 and 1 more"); got != "••• ••• ••• and 1 more" {
		t.Errorf("got %q", got)
	}
}

func TestAValueThatWasCutIsHidden(t *testing.T) {
	const token = "s3cret+/Value-0123456789"
	v := valuesOf(token)
	for _, echo := range []string{token, strings.ToUpper(token), url.QueryEscape(token)} {
		for n := shortestCut; n < len(echo); n++ {
			if got := v.Hide("a " + echo[:n] + "… b …" + echo[len(echo)-n:] + " c"); got != "a •••… b …••• c" {
				t.Errorf("%d of %s left %q", n, echo, got)
			}
		}
	}
	if got := v.Hide(`to "a ` + token[:9] + ` ...": invalid`); got != `to "a ••• ...": invalid` {
		t.Errorf("got %q", got)
	}
	if got := v.Hide("…" + token[3:12] + "… and more… to come"); got != "…•••… and more… to come" {
		t.Errorf("got %q", got)
	}
}

type packedText struct {
	Hex string `secret:"none"`
}

func (p *packedText) RewritePacked(change func(string) string) {
	var text string
	_, _ = fmt.Sscanf(p.Hex, "%x", &text)
	p.Hex = fmt.Sprintf("%x", change(text))
}

func TestHiddenReachesEveryFieldAndLeavesTheOriginal(t *testing.T) {
	type inner struct{ Text string }
	type record struct {
		inner
		Pointer *inner
		List    []inner
		Array   [1]string
		Map     map[string][]string
		Any     any
		Bytes   []byte
		Number  *float64
		Other   *float64
		Packed  packedText
		Class   string `secret:"none"`
	}
	fill := func(text string, number *float64) record {
		return record{
			inner{text}, &inner{text}, []inner{{text}}, [1]string{text}, map[string][]string{text: {text}}, inner{text}, []byte(text),
			number, new(2.5), packedText{fmt.Sprintf("%x", text)}, "4711",
		}
	}
	original := fill("4711", new(4711.0))
	if got := Hidden(valuesOf("4711"), original); !reflect.DeepEqual(got, fill(plain.Hidden, nil)) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, fill("4711", new(4711.0))) {
		t.Errorf("the original became %+v", original)
	}
}

func TestWhatIsSealedOpensWithItsValueAlone(t *testing.T) {
	type memory struct {
		Texts []string `secret:"sealed"`
	}
	original := memory{[]string{"HUNTER2 has 7 of hunt… •••{literal}"}}
	sealed := Hidden(valuesOf("hunter2", "7"), original)
	if text := sealMark().ReplaceAllString(sealed.Texts[0], "X"); text != "X has X of X… •••{literal}" {
		t.Errorf("got %q", sealed)
	}
	if again := Hidden(valuesOf("hunter2", "7"), sealed); !reflect.DeepEqual(again, sealed) {
		t.Errorf("the same text was sealed as %q and as %q", sealed, again)
	}
	if got := Opened(valuesOf("7", "hunter2"), sealed); !reflect.DeepEqual(got, original) {
		t.Errorf("got %q", got)
	}
	if got := Opened(valuesOf("hunter3", "7"), sealed).Texts[0]; got != "••• has 7 of •••… •••{literal}" {
		t.Errorf("with another value, got %q", got)
	}
}
