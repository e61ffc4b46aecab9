package secret

import (
	"encoding/json"
	"errors"
	"html"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/problem"
)

const value = `s3cr3t/+& '"<é>$(exit 9)${env:HOME}`

func expectProblem(t *testing.T, err error, want string) {
	t.Helper()
	p, ok := errors.AsType[*problem.Problem](err)
	if !ok || p.Cure == "" || !strings.Contains(p.Error(), want) || strings.Contains(p.Error(), "s3cr3t") {
		t.Errorf("got %v, want %q, a cure and no secret", err, want)
	}
}

func TestText(t *testing.T) {
	t.Setenv("TOKEN", value+"\n")
	for text, want := range map[string]string{
		"Bearer ${env:TOKEN}":          "Bearer " + value,
		"${ ENV: TOKEN }:${env:TOKEN}": value + ":" + value,
		"$TOKEN ${TOKEN} ${other:x}":   "$TOKEN ${TOKEN} ${other:x}",
	} {
		if got, err := new(Values).Text(t.Context(), text); got != want || In(text) != (text != want) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestBadReferences(t *testing.T) {
	t.Setenv("LINES", "s3cr3t\r\nX-Other: 1")
	for text, want := range map[string]string{
		"${env:APOLLO_UNSET}": "the variable APOLLO_UNSET is not set",
		"${env:LINES}":        "one line",
		"${env:TOKEN":         "never closed",
		"${secret:}":          "cannot be the name",
		"${secret:s3cr3t=/}":  "cannot be the name",
	} {
		_, err := new(Values).Text(t.Context(), text)
		expectProblem(t, err, want)
	}
}

func TestAValueStaysInItsPlaceInAnAddress(t *testing.T) {
	const hostile = value + "?#@%zz"
	t.Setenv("TOKEN", hostile)
	t.Setenv("HOST", "localhost:1")
	t.Setenv("HOOK", "http://localhost/a?b=c")
	address, err := new(Values).URL(t.Context(), "http://me:${env:TOKEN}@${env:HOST}/a/${env:TOKEN}?key=${env:TOKEN}&b=1")
	u, parseErr := url.Parse(address)
	if err != nil || parseErr != nil {
		t.Fatal(err, parseErr)
	}
	if password, _ := u.User.Password(); password != hostile || u.Host != "localhost:1" || u.Path != "/a/"+hostile || u.Query().Get("key") != hostile || u.Query().Get("b") != "1" {
		t.Errorf("got %s", address)
	}
	if got, _ := new(Values).URL(t.Context(), "${env:HOOK}"); got != "http://localhost/a?b=c" {
		t.Errorf("a whole address became %s", got)
	}
}

func TestAValueStaysTextInAScript(t *testing.T) {
	t.Setenv("TOKEN", value)
	script, env, err := new(Values).Script(t.Context(), `printf '%s|' ${env:TOKEN} "a \" ${env:TOKEN}x" 'b\ "${env:TOKEN}x'`)
	cmd := exec.Command("bash", "-c", script)
	cmd.Env = env
	got, _ := cmd.Output()
	if want := value + `|a " ` + value + `x|b\ "` + value + "x|"; err != nil || string(got) != want || strings.Contains(script, "s3cr3t") {
		t.Errorf("%s printed %q, want %q: %v", script, got, want, err)
	}
}

func TestFillLeavesACommandAndWhatItWasCopiedFrom(t *testing.T) {
	t.Setenv("TOKEN", "v")
	const ref = "${env:TOKEN}"
	original := struct {
		Token   string      `yaml:"token" example:"tk"`
		Run     string      `yaml:"run" is:"fileonly"`
		Tags    []string    `yaml:"tags"`
		Headers http.Header `yaml:"headers"`
	}{ref, ref, []string{ref}, http.Header{"A": {ref}}}
	filled := original
	if err := new(Values).Fill(t.Context(), &filled); err != nil || filled.Token+filled.Tags[0]+filled.Headers.Get("A") != "vvv" || filled.Run != ref {
		t.Errorf("got %+v, %v", filled, err)
	}
	if FillWithExamples(&original); original.Token != "tk" || original.Run+original.Tags[0]+original.Headers.Get("A") != ref+ref+ref {
		t.Errorf("got %+v", original)
	}
}

func TestAValueStaysInItsPlaceInABody(t *testing.T) {
	t.Setenv("TOKEN", value)
	fill := func(body, mediaType string) string {
		filled, err := new(Values).Body(t.Context(), body, mediaType)
		if err != nil {
			t.Fatal(err)
		}
		return filled
	}
	var object struct{ Key string }
	if body := fill(`{"key": "${env:TOKEN}"}`, "application/json"); json.Unmarshal([]byte(body), &object) != nil || object.Key != value {
		t.Errorf("got %s", body)
	}
	if form, _ := url.ParseQuery(fill("key=${env:TOKEN}&b=1", "application/x-www-form-urlencoded")); form.Get("key") != value || len(form) != 2 {
		t.Errorf("got %v", form)
	}
	if body := fill("<key>${env:TOKEN}</key>", "text/XML"); body != "<key>"+html.EscapeString(value)+"</key>" {
		t.Errorf("got %s", body)
	}
	if body := fill("${env:TOKEN}", "application/x-www-form-urlencoded"); body != value {
		t.Errorf("a whole body became %s", body)
	}
}

func TestASlowKeychainIsAskedOnceAndHoldsUpNoOtherSecret(t *testing.T) {
	defer func(was func(string) (string, error)) { read = was }(read)
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		read = func(name string) (string, error) {
			if name == "slow" {
				asked.Add(1)
				time.Sleep(time.Hour)
			}
			return "v", nil
		}
		start := time.Now()
		var waiting sync.WaitGroup
		askSlow := func() {
			_, err := get(t.Context(), "slow")
			expectProblem(t, err, "did not answer in time about the secret slow")
		}
		for range 5 {
			waiting.Go(askSlow)
		}
		synctest.Wait()
		if got, _ := get(t.Context(), "quick"); got != "v" || time.Since(start) > 0 {
			t.Errorf("got %q after %v", got, time.Since(start))
		}
		waiting.Wait()
		if took := time.Since(start); took != patience || asked.Load() != 1 {
			t.Errorf("took %v, and asked %d times", took, asked.Load())
		}
		time.Sleep(abandon)
		if askSlow(); asked.Load() != 2 {
			t.Error("a lost question was not asked again")
		}
		time.Sleep(time.Hour)
	})
}
