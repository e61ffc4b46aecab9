package localapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"

	"apollobar/dispatcher"
	"apollobar/internal/system/home"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listen serves a folder with one watch, job, which is never checked.
func listen(t *testing.T) (*Server, *dispatcher.Dispatcher) {
	t.Helper()
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.Watches(), []byte("- id: job\n  run: test -f done\n"), 0o600))
	d, err := dispatcher.Open(dir, dispatcher.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	s, err := Listen(dir, d, func() (string, error) { return "", errors.New("no dashboard") })
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s, d
}

func dial(t *testing.T, s *Server) *Conn {
	t.Helper()
	must(t, s.Publish())
	c, err := Dial(s.dir)
	must(t, err)
	return c
}

func TestTheAgentAnswersFromPublishUntilClose(t *testing.T) {
	s, _ := listen(t)
	if _, err := Dial(s.dir); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("before Publish: %v", err)
	}
	c := dial(t, s)
	if info, err := os.Stat(s.dir.Endpoint()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file with the token is not private: %v, %v", info, err)
	}
	if snapshot, err := c.Snapshot(t.Context()); err != nil || len(snapshot.Watches) != 1 || snapshot.Watches[0].ID != "job" {
		t.Errorf("got %+v, %v", snapshot, err)
	}
	must(t, s.Close())
	if err := c.Ping(t.Context()); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("after Close: %v", err)
	}
}

func TestARefusalIsAnAnswer(t *testing.T) {
	s, d := listen(t)
	c := dial(t, s)
	_, here := d.Detail("a&id=job")
	_, there := c.Detail(t.Context(), "a&id=job")
	if here == nil || there == nil || there.Error() != here.Error() || errors.Is(there, ErrNoAnswer) {
		t.Errorf("here %v, but there %v", here, there)
	}
	if _, err := c.DashboardAddress(t.Context()); err == nil || err.Error() != "no dashboard" {
		t.Errorf("got %v", err)
	}
}

func TestThePortNeedsItsToken(t *testing.T) {
	s, d := listen(t)
	must(t, s.Publish())
	var published endpoint
	content, err := os.ReadFile(s.dir.Endpoint())
	must(t, err)
	must(t, json.Unmarshal(content, &published))
	own := published.host()
	for _, c := range []struct {
		host, token string
		want        int
	}{
		{own, "", http.StatusForbidden},
		{own, "wrong", http.StatusForbidden},
		{"rebound.example", published.Token, http.StatusForbidden},
		{own, published.Token, http.StatusOK},
	} {
		req, err := http.NewRequest(http.MethodPost, "http://"+own+"/do", strings.NewReader(`{"action":"retire","id":"job"}`))
		must(t, err)
		req.Host = c.host
		req.Header.Set("Authorization", "Bearer "+c.token)
		resp, err := http.DefaultClient.Do(req)
		must(t, err)
		resp.Body.Close()
		if retired := d.Snapshot().Watches[0].Status == dispatcher.Retired; resp.StatusCode != c.want || retired != (c.want == http.StatusOK) {
			t.Errorf("host %s, token %q: status %d, retired %v", c.host, c.token, resp.StatusCode, retired)
		}
	}
}
