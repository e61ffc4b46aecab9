package notifiers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// ntfyServer is the real server, on loopback.
type ntfyServer struct {
	t                     *testing.T
	program, config, root string
}

func startNtfy(t *testing.T, settings ...string) ntfyServer {
	address := unusedPort(t)
	s := ntfyServer{t, need(t, "ntfy"), filepath.Join(t.TempDir(), "server.yml"), "http://" + address}
	must(t, os.WriteFile(s.config, []byte(lines(append(settings, "listen-http: "+address)...)), 0o600))
	background(t, exec.Command(s.program, "serve", "--config", s.config))
	eventually(t, "ntfy to start", func() bool {
		resp, err := http.Get(s.root + "/v1/health")
		if err == nil {
			resp.Body.Close()
		}
		return err == nil
	})
	return s
}

func (s ntfyServer) admin(command string, args ...string) string {
	cmd := exec.Command(s.program, append([]string{command, "--config", s.config}, args...)...)
	cmd.Env = append(os.Environ(), "NTFY_PASSWORD=pw")
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("ntfy %s: %v: %s", command, err, out)
	}
	return string(out)
}

func (s ntfyServer) poll() (messages []ntfyMessage) {
	resp, err := http.Get(s.root + "/" + private + "/json?poll=1")
	must(s.t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		s.t.Fatalf("polling ntfy: %s", resp.Status)
	}
	for decoder := json.NewDecoder(resp.Body); decoder.More(); {
		var m ntfyMessage
		must(s.t, decoder.Decode(&m))
		messages = append(messages, m)
	}
	return messages
}

func ntfyRig(t *testing.T, b behaviour) rig {
	if b != works {
		address, delivered := serveAs(t, b, func(body []byte) (string, error) { return string(body), nil })
		return rig{&ntfy{URL: address, Token: "tk_" + private}, delivered, http.StatusServiceUnavailable}
	}
	server := startNtfy(t)
	return rig{Notifier: &ntfy{URL: server.root + "/" + private}, delivered: func() (texts []string) {
		for _, m := range server.poll() {
			texts = append(texts, lines(m.Title, m.Message))
		}
		return texts
	}}
}

func TestNtfyMessage(t *testing.T) {
	server := startNtfy(t)
	channel := ntfy{URL: server.root + "/" + private + "/"}
	web, local := news(), news()
	local.Key, local.Link = "k-2", "file:///etc/hosts"
	for _, m := range []Message{web, local} {
		expect(t, channel.Send(t.Context(), m), Result{Outcome: Sent, RC: 200, Proof: Verified})
	}
	got := server.poll()
	for i, want := range []ntfyMessage{
		{Topic: private, Title: web.Title, Message: web.details(), Click: web.Link, SequenceID: "k-1"},
		{Topic: private, Title: web.Title, Message: local.details(), SequenceID: "k-2"},
	} {
		if got[i] != want {
			t.Errorf("got  %+v\nwant %+v", got[i], want)
		}
	}
}

func TestNtfyToken(t *testing.T) {
	server := startNtfy(t, "auth-file: "+filepath.Join(t.TempDir(), "users.db"), "auth-default-access: deny-all")
	server.admin("user", "add", "--role=admin", "me")
	token := regexp.MustCompile(`tk_\w+`).FindString(server.admin("token", "add", "me"))
	address := server.root + "/" + private
	for channel, want := range map[ntfy]Result{
		{URL: address, Token: token}:                         {Outcome: Sent, RC: 200, Proof: Verified},
		{URL: strings.Replace(address, "//", "//me:pw@", 1)}: {Outcome: Sent, RC: 200, Proof: Verified},
		{URL: address}: {Outcome: Failed, RC: 403, Error: "(forbidden); check the channel's token"},
		{URL: address, Token: "tk_" + strings.Repeat("x", 29)}: {Outcome: Failed, RC: 401, Error: "(unauthorized); check the channel's token"},
	} {
		expect(t, channel.Send(t.Context(), news()), want)
	}
}

func TestNtfyDailyQuota(t *testing.T) {
	channel := ntfy{URL: startNtfy(t, "visitor-message-daily-limit: 1").root + "/" + private}
	expect(t, channel.Send(t.Context(), news()), Result{Outcome: Sent, RC: 200, Proof: Verified})
	expect(t, channel.Send(t.Context(), news()), Result{Outcome: Failed, RC: 429, Error: "daily quota", RetryAfter: time.Hour})
}

func TestNtfyBehindAPathIsOnlyAcceptedWithoutItsAnswer(t *testing.T) {
	address, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") })
	expect(t, (&ntfy{URL: address + "/topic?auth=x"}).Send(t.Context(), news()), Result{Outcome: Sent, RC: 200, Proof: Accepted})
	if got := requests()[0].RequestURI; got != "/"+private+"/?auth=x" {
		t.Errorf("posted to %s", got)
	}
}

func TestNtfyPriority(t *testing.T) {
	server := startNtfy(t)
	for priority, want := range map[string]int{"": 0, "min": 1, "High": 4, "4": 4, "urgent": 5} {
		channel := ntfy{URL: server.root + "/" + private, Priority: priority}
		must(t, channel.Validate())
		expect(t, channel.Send(t.Context(), news()), Result{Outcome: Sent, RC: 200, Proof: Verified})
		if got := server.poll(); got[len(got)-1].Priority != want {
			t.Errorf("%q: got %+v", priority, got[len(got)-1])
		}
	}
}
