package question

import (
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"apollobar/internal/files/setting"
)

func TestAPortOpens(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	for _, value := range []string{address, "localhost:" + port, ":" + port, port} {
		if v, err := look(t, "port", value, Baseline{}); err != nil || !v.Met || !strings.HasSuffix(v.Evidence, ":"+port+" now accepts connections.") {
			t.Errorf("%s: got %+v, %v", value, v, err)
		}
	}
	listener.Close()
	if v, err := look(t, "port", address, Baseline{}); err != nil || v.Met || v.Seen != "refused" {
		t.Errorf("when closed: %+v, %v", v, err)
	}
}

func TestOnlyAClosedPortIsNotYet(t *testing.T) {
	for cause, want := range map[error]string{
		os.ErrDeadlineExceeded:             "no answer",
		syscall.EHOSTUNREACH:               "unreachable",
		syscall.EMFILE:                     "cannot try db:5432",
		&net.DNSError{Err: "no such host"}: "cannot look up db",
		&net.DNSError{IsTimeout: true}:     "cannot look up db",
	} {
		reply, err := portClosed("db:5432", &net.OpError{Op: "dial", Err: cause})
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && (reply.own.Met || reply.own.Seen != want) {
			t.Errorf("%v: got %+v, %v", cause, reply, err)
		}
	}
}

func TestWhatIsNoHostAndPortIsRefused(t *testing.T) {
	for _, value := range []string{"localhost", "localhost:0", "localhost:65536", "localhost:http", "http://localhost:80", "::1:80", "me@localhost:22", "local host:22"} {
		q, mistake := new(Parser).Parse(setting.ValuesOf("port", value))
		if mistake == nil || mistake.Key != "port" {
			t.Errorf("%q: got %+v, %v", value, q, mistake)
		}
	}
}
