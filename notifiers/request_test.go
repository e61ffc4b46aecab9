package notifiers

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/fake/networktest"
)

type received struct {
	*http.Request
	body []byte
}

// serve starts a server, and returns an address on it with a secret path.
func serve(t *testing.T, handler http.HandlerFunc) (address string, requests func() []received) {
	var mu sync.Mutex
	var all []received
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		mu.Lock()
		all = append(all, received{r, body})
		mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/" + private, func() []received {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(all)
	}
}

func unusedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func contentType(body []byte) string {
	if bytes.HasPrefix(body, []byte("{")) {
		return "application/json"
	}
	return "application/x-www-form-urlencoded"
}

// serveAs is the far end of a rig. read returns what a body would show.
func serveAs(t *testing.T, b behaviour, read func(body []byte) (string, error)) (address string, delivered func() []string) {
	if b == absent {
		return "http://" + unusedPort(t) + "/" + private, func() []string { return nil }
	}
	address, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch _, err := read(body); {
		case err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != contentType(body):
			http.Error(w, fmt.Sprint("bad request: ", err), http.StatusBadRequest)
		case b == refuses:
			http.Error(w, fmt.Sprintf("cannot serve %s%s with %s", r.Host, r.URL, body), http.StatusServiceUnavailable)
		case b == hangs:
			<-r.Context().Done()
		case b == dies:
			panic(http.ErrAbortHandler)
		}
	})
	return address, func() (texts []string) {
		for _, r := range requests() {
			if text, err := read(r.body); err == nil && b != refuses {
				texts = append(texts, text)
			}
		}
		return texts
	}
}

func TestEachStatusIsOneRequest(t *testing.T) {
	for outcome, statuses := range map[Outcome][]int{
		Sent:    {200, 201, 202, 204},
		Failed:  {301, 307, 308, 400, 401, 403, 404, 410, 413, 429, 500, 502, 503},
		Unknown: {302, 303, 504, 524},
	} {
		for _, status := range statuses {
			address, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/moved" {
					w.Header().Set("Location", "/moved")
					w.WriteHeader(status)
				}
			})
			got := (&webhook{URL: address}).Send(t.Context(), news())
			expectWellFormed(t, got)
			if got.Outcome != outcome || got.RC != status || len(requests()) != 1 {
				t.Errorf("%d: got %+v after %d requests, want %s after one", status, got, len(requests()), outcome)
			}
		}
	}
}

// net/http replays a request that it deems idempotent when a reused connection is lost.
func TestPostIsNotReplayed(t *testing.T) {
	address, requests := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Idempotency-Key") == "second" {
			panic(http.ErrAbortHandler)
		}
	})
	channel := webhook{URL: address}
	expect(t, channel.Send(t.Context(), Message{Key: "first"}), Result{Outcome: Sent, RC: 200, Proof: Accepted})
	expect(t, channel.Send(t.Context(), Message{Key: "second"}), Result{Outcome: Unknown, RC: NoRC})
	if got := len(requests()); got != 2 {
		t.Errorf("two messages made %d requests", got)
	}
}

func TestStatusStandsWhenTheReplyIsCutOff(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "100") })
	expect(t, (&webhook{URL: address}).Send(t.Context(), news()), Result{Outcome: Sent, RC: 200, Proof: Accepted})
}

func TestFailureBeforeWritingIsCertain(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	plainHTTP, _ := serve(t, http.NotFound)
	for address, cause := range map[string]string{
		untrusted.URL: "certificate",
		strings.Replace(plainHTTP, "http", "https", 1): "not https",
		"http://" + unusedPort(t):                      "connection refused",
	} {
		expect(t, (&webhook{URL: address}).Send(t.Context(), news()), Result{Outcome: Failed, RC: NoRC, Error: cause})
	}

	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	expect(t, (&webhook{URL: "https://" + silent.Addr().String()}).Send(ctx, news()), Result{Outcome: Failed, RC: NoRC, Error: "timed out"})

	if got := networkCause(t.Context(), &net.DNSError{Name: private, Err: "no such host"}); got != "its name was not found" {
		t.Errorf("a DNS error reads %q", got)
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for value, want := range map[string]time.Duration{
			"120": 2 * time.Minute, "0.5": 500 * time.Millisecond, "99999999999999999999": longestWait,
			"": 0, "soon": 0, "-3": 0, "NaN": 0,
			time.Now().Add(time.Hour).UTC().Format(http.TimeFormat):  time.Hour,
			time.Now().Add(-time.Hour).UTC().Format(http.TimeFormat): 0,
		} {
			if got := retryAfter(value, time.Second); got != want {
				t.Errorf("%q is %v, want %v", value, got, want)
			}
		}
	})
	for header, want := range map[string]time.Duration{"": 2500 * time.Millisecond, "90": 90 * time.Second} {
		address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			http.Error(w, `{"message": "You are being rate limited.", "retry_after": 2.5}`, http.StatusTooManyRequests)
		})
		expect(t, (&webhook{URL: address}).Send(t.Context(), news()), Result{Outcome: Failed, RC: 429, RetryAfter: want, Error: "(You are being rate limited.)"})
	}
}

func TestReplyIsQuotedUnlessItHoldsASecret(t *testing.T) {
	for reply, quoted := range map[string]string{
		"invalid_payload": " (invalid_payload)",
		`{"message":"Unknown Webhook","code":10015}`: " (Unknown Webhook)",
		"two\n\x1b[31mlines":                         " (two lines)",
		"<html>a whole page":                         "",
		"Cannot POST /" + private:                    "",
		"no route%2F" + strings.ToUpper(private):     "",
		"bad value q1":                               "",
		"who is hunter2?":                            "",
		"got Basic bWU6aHVudGVyMg==":                 "",
		`{"error":"not \u0061bc"}`:                   "",
	} {
		address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, reply, http.StatusBadRequest) })
		channel := webhook{URL: strings.Replace(address, "//", "//me:hunter2@", 1) + "?k=q1", Headers: http.Header{"X-Key": {"abc"}}}
		expect(t, channel.Send(t.Context(), news()), Result{Outcome: Failed, RC: 400, Error: "400 Bad Request" + quoted + "; "})
	}
}

func TestAChannelGoesThroughTheSystemsProxy(t *testing.T) {
	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { asked <- r.RequestURI }))
	defer proxy.Close()
	networktest.Mac(t, networktest.Through(proxy.Listener.Addr()))
	to, err := parseAddress("http://hooks.invalid/a", "")
	must(t, err)
	if result, _ := (request{to: to}).post(t.Context()); result.Outcome != Sent || <-asked != to.String() {
		t.Errorf("got %+v", result)
	}
}

func TestTroubleAtTheProxyIsNotBlamedOnTheChannel(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	networktest.Mac(t, networktest.Through(proxy.Listener.Addr()))
	to, err := parseAddress("https://hooks.invalid/a", "")
	must(t, err)
	result, _ := request{to: to}.post(t.Context())
	expect(t, result, Result{Outcome: Failed, RC: NoRC, Error: "the proxy (it wants a password); give the password"})
	proxy.Close()
	result, _ = request{to: to}.post(t.Context())
	expect(t, result, Result{Outcome: Failed, RC: NoRC, Error: "the proxy (connection refused); check the network, and the proxy"})
}

func TestALocalNetworkRefusalNamesItsSwitch(t *testing.T) {
	networktest.Mac(t, "")
	refusal := &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.IPv4(192, 168, 1, 9)}, Err: syscall.EHOSTUNREACH}
	expect(t, cannotConnect(t.Context(), refusal), Result{Outcome: Failed, RC: NoRC, Error: "Privacy & Security > Local Network"})
}
