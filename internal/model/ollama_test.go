package model

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"apollobar/internal/system/home"
)

// startOllama runs the real server on loopback, in a home of its own, with a random model named test.
func startOllama(t *testing.T) Settings {
	program, err := exec.LookPath("ollama")
	if err != nil {
		t.Skip("ollama is not installed")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address, folder := listener.Addr().String(), t.TempDir()
	must(t, listener.Close())
	ollama := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir = folder
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", "OLLAMA_CONTEXT_LENGTH=4096"}
		return cmd
	}

	var log strings.Builder
	server := ollama("serve")
	server.Stderr, server.SysProcAttr = &log, &syscall.SysProcAttr{Setpgid: true}
	must(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
		if t.Failed() {
			t.Log(log.String()[max(0, log.Len()-3000):])
		}
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get("http://" + address)
		if err == nil {
			response.Body.Close()
			break
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}

	must(t, os.WriteFile(filepath.Join(folder, "random.gguf"), randomModel(), 0o600))
	const modelfile = "FROM ./random.gguf\nTEMPLATE \"{{ .System }} {{ .Prompt }}\"\nPARAMETER num_thread 1\n"
	must(t, os.WriteFile(filepath.Join(folder, "Modelfile"), []byte(modelfile), 0o600))
	if out, err := ollama("create", "test").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return settingsFor("http://" + address + "/v1")
}

// spy notes what came of each prompt.
type spy struct {
	wire
	errs []error
}

func (s *spy) send(ctx context.Context, p prompt) (string, bool, error) {
	said, served, err := s.wire.send(ctx, p)
	s.errs = append(s.errs, err)
	return said, served, err
}

// wasRead reports whether the model read a whole prompt, whatever it then made of it.
func wasRead(err error) bool {
	return err == nil || strings.Contains(err.Error(), "answer was cut off")
}

func TestRealOllama(t *testing.T) {
	settings := startOllama(t)
	send := func(s *server, lines int) error {
		_, _, err := s.send(t.Context(), newPrompt(asked, filler(0, lines), time.Now()))
		return err
	}

	t.Run("is known and refuses what does not fit", func(t *testing.T) {
		s := &server{Settings: settings}
		wantProblem(t, send(s, 80), classTooLong, "too long for")
		if s.dialect != (ollama{}) {
			t.Errorf("spoke %T", s.dialect)
		}
	})
	t.Run("cuts in silence on its compatible route and is caught", func(t *testing.T) {
		s := &server{Settings: settings, dialect: &openAI{}}
		s.Context = 8192
		wantProblem(t, send(s, 80), classTooLong, "dropped the rest")
		if err := send(s, 5); !wasRead(err) {
			t.Error(err)
		}
	})
	t.Run("gets smaller portions until one fits", func(t *testing.T) {
		m := New(settings, home.Dir(t.TempDir()))
		calls := &spy{wire: m.wire}
		m.wire = calls
		answer, _ := m.Ask(t.Context(), Question{Words: asked, Items: []Item{{Text: filler(0, 60)}}}, Memory{})
		if !errors.Is(calls.errs[0], errTooLong) || !wasRead(calls.errs[len(calls.errs)-1]) || answer.Proofs != nil {
			t.Errorf("got %v after %v", answer.Proofs, calls.errs)
		}
	})
	t.Run("resolves nothing with a random model", func(t *testing.T) {
		m := New(settings, home.Dir(t.TempDir()))
		for _, c := range Cases()[:4] {
			answer, err := m.askCase(t.Context(), c)
			t.Log(answer.Why, err)
			if answer.Proofs != nil || answer.Memory.Calls == 0 || errors.Is(err, ErrUnavailable) {
				t.Errorf("got %+v, %v", answer, err)
			}
		}
	})
	t.Run("takes a larger context", func(t *testing.T) {
		s := &server{Settings: settings}
		s.Context = 8192
		if err := send(s, 80); !wasRead(err) {
			t.Error(err)
		}
	})
	t.Run("names a model that it lacks", func(t *testing.T) {
		s := &server{Settings: settings}
		s.Name = "absent"
		wantProblem(t, send(s, 1), classModel, "see that it has the model absent")
	})
}
