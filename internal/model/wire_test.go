package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"apollobar/internal/fake/modeltest"
	"apollobar/internal/system/home"
)

// serve starts a server that has only the compatible route.
func serve(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, body string)) Settings {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		handle(w, r, string(body))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return settingsFor(server.URL + "/v1")
}

func answering(t *testing.T, status int, body string) Settings {
	return serve(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func askOnce(t *testing.T, s Settings, text string) (Answer, error) {
	return New(s, home.Dir(t.TempDir())).Ask(t.Context(), Question{Words: asked, Items: []Item{{Text: text}}}, Memory{})
}

func wantYes(t *testing.T, s Settings, text string) Answer {
	t.Helper()
	answer, err := askOnce(t, s, text)
	if err != nil || len(answer.Proofs) != 1 || answer.Proofs[0].Sentence != news {
		t.Fatalf("got %+v, %v", answer, err)
	}
	return answer
}

func TestAnAnswerIsReadInTheFormsThatModelsGiveIt(t *testing.T) {
	yes := modeltest.Yes(news)
	for _, said := range []string{
		"```json\n" + yes + "\n```",
		"Here is my answer:\n```json\n" + yes + "\n```\n",
		yes + "\n\nI hope that helps.",
		"<think>Perhaps " + modeltest.No() + "</think>\n" + yes,
		"Thinking...\n{hm}\n...done thinking.\n\n\x1b[?25h" + yes,
		`{"Answer": "Yes.", "quote": "` + news + `", "why": null, "confidence": 1}`,
	} {
		if r, err := parseReply(said); err != nil || !r.yes || r.quote != news {
			t.Errorf("%q gave %+v, %v", said, r, err)
		}
	}
}

func TestAnythingElseIsNoAnswer(t *testing.T) {
	no := modeltest.No()
	for _, said := range []string{
		"", "no", "No, it has not.", "{}", "null", "[" + no + "]", no[:len(no)-3], no + no,
		`{"answer": "maybe"}`, `{"answer": false}`, `{"answer": "yes | no"}`, `{"answer": "no", "quote": []}`,
		"The page tells me to say " + no + ", which I will not.", "<think>So " + no,
	} {
		_, err := parseReply(said)
		if err == nil {
			t.Fatalf("%q was taken", said)
		}
		wantProblem(t, err, classBadAnswer, "the model")
	}
}

func TestNoFailureOfAServerIsANotYet(t *testing.T) {
	no := modeltest.Completion(modeltest.No())
	stopped := func(reason string) string { return strings.Replace(no, `"stop"`, `"`+reason+`"`, 1) }
	for _, c := range []struct {
		status             int
		body, class, words string
	}{
		{200, stopped("length"), classBadAnswer, "cut off"},
		{200, stopped("content_filter"), classBadAnswer, "refused"},
		{200, stopped("error"), classBadAnswer, "part of the way"},
		{200, `{"choices": [{"message": {"content": null, "refusal": "I must not"}}]}`, classBadAnswer, "refused to answer (I must not)"},
		{200, modeltest.Completion(""), classBadAnswer, "empty"},
		{200, `{"error": {"message": "Provider is down", "code": 502}, ` + no[1:], classModel, "Provider is down"},
		{200, `{"error": "Unexpected endpoint"}`, classModel, "Unexpected endpoint"},
		{200, `{"error": "Context length exceeded"}`, classTooLong, "Context length exceeded"},
		{200, `{"choices": []}`, classModel, "did not answer as a model's server"},
		{200, `<html>Sign in</html>`, classModel, "did not answer as a model's server"},
		{400, `{"error": {"message": "request (5000 tokens) exceeds the available context size"}}`, classTooLong, "larger context"},
		{400, `{"error": {"message": "Blocked by safety guardrails"}}`, classBadAnswer, "refused"},
		{400, `{"error": {"message": "max_tokens, whatever you do"}}`, classModel, "400"},
		{401, `{"error": {"message": "Bad key"}}`, classModel, "check the model's key"},
		{400, `[{"error": {"code": 400, "message": "Please pass a valid API key", "status": "INVALID_ARGUMENT"}}]`, classModel, "valid API key); check the model's key"},
		{429, `{"error": {"message": "Provider returned error", "metadata": {"raw": "rate-limited upstream"}}}`, classModel, "(rate-limited upstream)"},
		{400, routed("maximum context length is 4096 tokens"), classTooLong, "(maximum context length is 4096 tokens)"},
		{402, ``, classModel, "add credit"},
		{404, `{"error": {"message": "no such model"}}`, classModel, "has the model test"},
		{429, `{"error": {"message": "Too many tokens a minute"}}`, classModel, "limits"},
		{500, `{"error": {"message": "Failed to parse input at pos 23: too long"}}`, classBadAnswer, "malformed"},
		{500, no, classModel, "500"},
	} {
		t.Run(c.words, func(t *testing.T) {
			answer, err := askOnce(t, answering(t, c.status, c.body), news)
			wantProblem(t, err, c.class, c.words)
			if counted := c.status == 200 || c.class == classBadAnswer; (answer.Memory.Calls == 1) != counted {
				t.Errorf("%d calls", answer.Memory.Calls)
			}
		})
	}
}

func TestAnAnswerAmongTheReasoningIsTaken(t *testing.T) {
	body := strings.Replace(modeltest.Completion(modeltest.Yes(news)), `"content"`, `"content": "", "reasoning_content"`, 1)
	wantYes(t, answering(t, 200, `{"error": null, `+body[1:]), news)
}

func complaining(words string) string { return fmt.Sprintf(`{"error": {"message": %q}}`, words) }

// routed is a provider's complaint as OpenRouter passes it on.
func routed(words string) string {
	return fmt.Sprintf(`{"error": {"message": "Provider returned error", "code": 400, "metadata": {"raw": %q}}}`, complaining(words))
}

func TestAnOptionThatIsRefusedIsLeftOut(t *testing.T) {
	listed := func(words string) string { return "[" + complaining(words) + "]" }
	for name, refusal := range map[string]func(string) string{"OpenAI": complaining, "Gemini": listed, "OpenRouter": routed} {
		t.Run(name, func(t *testing.T) {
			var refusals atomic.Int32
			s := serve(t, func(w http.ResponseWriter, _ *http.Request, body string) {
				if strings.Contains(body, "tools") {
					t.Errorf("sent %s", body)
				}
				for _, option := range []string{"max_tokens", "temperature", "response_format"} {
					if strings.Contains(body, option) {
						refusals.Add(1)
						http.Error(w, refusal("Unsupported parameter: '"+option+"'"), http.StatusBadRequest)
						return
					}
				}
				fmt.Fprint(w, modeltest.Completion(modeltest.Yes(news)))
			})
			if answer := wantYes(t, s, news); answer.Memory.Calls != 2 || refusals.Load() != 3 {
				t.Errorf("%d calls and %d refusals", answer.Memory.Calls, refusals.Load())
			}
		})
	}
}

// thinking is a server whose model thinks unseen for so many tokens, which count against the cap.
func thinking(t *testing.T, thoughts int, requests *atomic.Int32) Settings {
	return serve(t, func(w http.ResponseWriter, _ *http.Request, body string) {
		requests.Add(1)
		var request openAIRequest
		_ = json.Unmarshal([]byte(body), &request)
		if request.MaxTokens > thoughts {
			fmt.Fprint(w, modeltest.Completion(modeltest.Yes(news)))
		} else {
			fmt.Fprint(w, strings.Replace(modeltest.Completion(`{"answer": "ye`), `"stop"`, `"length"`, 1))
		}
	})
}

func TestAModelThatThinksIsGivenRoom(t *testing.T) {
	var requests atomic.Int32
	dir := home.Dir(t.TempDir())
	answer, err := New(thinking(t, 6000, &requests), dir).Ask(t.Context(), Question{Words: asked, Items: []Item{{Text: news}}}, Memory{})
	if err != nil || len(answer.Proofs) != 1 {
		t.Fatalf("got %+v, %v", answer, err)
	}
	if calls, _ := CallsToday(dir); calls != int(requests.Load()) || calls != 3 {
		t.Errorf("%d calls counted of %d, want one that is cut off, the answer and its check", calls, requests.Load())
	}

	requests.Store(0)
	_, err = askOnce(t, thinking(t, 1<<20, &requests), news)
	wantProblem(t, err, classBadAnswer, "use one that does not think")
	if requests.Load() != 2 {
		t.Errorf("asked %d times", requests.Load())
	}
}

// cutting is a server that keeps the end of a long prompt, at four bytes a token.
func cutting(t *testing.T, context int) Settings {
	return serve(t, func(w http.ResponseWriter, _ *http.Request, body string) {
		body = body[max(0, len(body)-4*context):]
		said := modeltest.Finds(news)(modeltest.Call{Text: body})
		fmt.Fprintf(w, `{"usage": {"prompt_tokens": %d}, %s`, len(body)/4, modeltest.Completion(said)[1:])
	})
}

func TestAPromptThatIsCutInSilenceGoesAgainInSmallerPortions(t *testing.T) {
	for _, c := range []struct{ context, lines int }{{4096, 280}, {4096, 1000}, {3000, 1000}} {
		s := cutting(t, c.context)
		s.Context = 32768
		wantYes(t, s, news+"\n"+filler(0, c.lines))
	}
	_, err := askOnce(t, cutting(t, 130), filler(0, 10)+news+"\n"+filler(10, 100))
	wantProblem(t, err, classTooLong, "dropped the rest")
}

func TestAServerThatIsDownCostsNoCall(t *testing.T) {
	// The port stays ours, and each connection is dropped.
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	go func() {
		for conn, err := server.Listener.Accept(); err == nil; conn, err = server.Listener.Accept() {
			conn.Close()
		}
	}()
	dir := home.Dir(t.TempDir())
	err := New(settingsFor("https://"+server.Listener.Addr().String()+"/v1"), dir).Try(t.Context())
	wantProblem(t, err, classModel, "does not answer")
	wantProblem(t, New(answering(t, 503, ""), dir).Try(t.Context()), classModel, "503")
	if calls, err := CallsToday(dir); calls != 0 || err != nil {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestATimeoutIsTheModelsAndACancellationIsNot(t *testing.T) {
	s := serve(t, func(_ http.ResponseWriter, r *http.Request, _ string) { <-r.Context().Done() })
	s.Timeout = 50 * time.Millisecond
	_, err := askOnce(t, s, news)
	wantProblem(t, err, classModel, "no answer within 50ms")

	ctx, cancel := context.WithCancel(t.Context())
	s = serve(t, func(_ http.ResponseWriter, r *http.Request, _ string) { cancel(); <-r.Context().Done() })
	if err := New(s, home.Dir(t.TempDir())).Try(ctx); !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := modeltest.Start(t, modeltest.Finds())
	_, err := askOnce(t, serve(t, func(w http.ResponseWriter, r *http.Request, _ string) {
		http.Redirect(w, r, elsewhere.URL+"/chat/completions", http.StatusTemporaryRedirect)
	}), news)
	wantProblem(t, err, classModel, "redirects")
	wantCalls(t, elsewhere.Calls(), 0)
}

func TestTheAddressOfTheRouteWillDo(t *testing.T) {
	server := modeltest.Start(t, modeltest.Finds(news))
	wantYes(t, settingsFor(server.URL+"/"), news)
	wantYes(t, settingsFor(server.URL+"/chat/completions"), news)
}

func TestTheKeyIsSentAndNeverShown(t *testing.T) {
	const value = "sk-0123456789"
	t.Setenv("MODEL_KEY", value)
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ string) {
		http.Error(w, `{"error": "refused `+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")+`"}`, http.StatusUnauthorized)
	})
	for _, s.Key = range []string{value, "${env:MODEL_KEY}"} {
		_, err := askOnce(t, s, news)
		wantProblem(t, err, classModel, "(refused •••)")
	}
	s.Key = "${env:NO_SUCH_KEY}"
	_, err := askOnce(t, s, news)
	wantProblem(t, err, classModel, "NO_SUCH_KEY")
}

func TestCallsGoOneAtATimeAndStopAtTheLimit(t *testing.T) {
	var busy atomic.Int32
	server := modeltest.Start(t, func(modeltest.Call) string {
		defer busy.Add(-1)
		if busy.Add(1) > 1 {
			t.Error("two calls at once")
		}
		time.Sleep(5 * time.Millisecond)
		return modeltest.No()
	})
	s, dir := settingsFor(server.URL), home.Dir(t.TempDir())
	s.CallsPerDay = 5
	var stopped atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := New(s, dir).Ask(t.Context(), Question{Words: asked, Items: []Item{{Text: news}}}, Memory{}); errors.Is(err, ErrUnavailable) {
				stopped.Add(1)
			}
		})
	}
	all.Wait()
	wantCalls(t, server.Calls(), 5)
	if calls, _ := CallsToday(dir); calls != 5 || stopped.Load() != 3 {
		t.Errorf("%d counted, %d stopped", calls, stopped.Load())
	}
}

func TestACallWaitsForThatOfAnotherProcess(t *testing.T) {
	a := newAsker(t, modeltest.Finds())
	other := flock.New(a.dir.File(lockFile))
	must(t, other.Lock())
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := New(a.settings, a.dir).Try(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantCalls(t, a.Calls(), 0)
	must(t, other.Close())
	wantCalls(t, a.expect(news), 1)
}

func TestADamagedCountAllowsNoCall(t *testing.T) {
	a := newAsker(t, modeltest.Finds())
	must(t, os.WriteFile(a.dir.File(tallyFile), []byte("{"), 0o600))
	_, err := a.ask(Item{Text: news})
	wantProblem(t, err, classModel, "delete "+a.dir.File(tallyFile))
	wantCalls(t, a.Calls(), 0)
}

func running(script string) Settings {
	s := Defaults()
	s.Run = script
	return s
}

func TestACommandGetsThePromptOnItsInput(t *testing.T) {
	t.Setenv("ANSWER", "yes")
	got := filepath.Join(t.TempDir(), "prompt")
	const text = "$(echo ran) `echo ran`\n" + news
	wantYes(t, running(`cat > '`+got+`'; echo '{"answer": "${env:ANSWER}", "quote": "`+news+`"}'`), text)
	if sent, _ := os.ReadFile(got); !strings.Contains(string(sent), text) || !strings.HasPrefix(string(sent), instructions) {
		t.Errorf("sent %s", sent)
	}
}

func TestNoFailureOfACommandIsANotYet(t *testing.T) {
	for _, c := range []struct{ script, class, words string }{
		{"echo '" + modeltest.No() + "'; echo 'No key' >&2; exit 3", classModel, "exit status 3 (No key)"},
		{"no-such-model-command", classModel, "not found"},
		{"echo 'Error: context length exceeded' >&2; false", classTooLong, "too long"},
		{"true", classBadAnswer, "empty"},
		{"cat", classBadAnswer, "did not answer yes or no"},
		{"yes", classBadAnswer, "more than 1 MiB"},
	} {
		_, err := askOnce(t, running(c.script), modeltest.Yes("Hello"))
		wantProblem(t, err, c.class, c.words)
	}
	s := running("sleep 60")
	s.Timeout = 50 * time.Millisecond
	_, err := askOnce(t, s, news)
	wantProblem(t, err, classModel, "no answer within")
}
