package notifiers

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// mailpit is the real server, on loopback.
type mailpit struct {
	t         *testing.T
	smtp, api string
}

func startMailpit(t *testing.T, flags ...string) mailpit {
	s := mailpit{t, unusedPort(t), unusedPort(t)}
	background(t, exec.Command(need(t, "mailpit"), append(flags, "--smtp", s.smtp, "--listen", s.api,
		"--database", filepath.Join(t.TempDir(), "mail.db"), "--disable-version-check", "--smtp-disable-rdns")...))
	eventually(t, "mailpit to start", func() bool { return isListening(s.smtp) && isListening(s.api) })
	return s
}

func isListening(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}

// startPrivateMailpit wants a login, and the encryption that flag names.
func startPrivateMailpit(t *testing.T, flag string) (mailpit, *x509.CertPool) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	flags := []string{flag}
	for name, content := range map[string][]byte{
		"smtp-tls-cert":  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"smtp-tls-key":   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"smtp-auth-file": []byte("me@example.com:" + private + "\n"),
	} {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, content, 0o600))
		flags = append(flags, "--"+name, path)
	}
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	return startMailpit(t, flags...), roots
}

func (s mailpit) get(path string) []byte {
	resp, err := http.Get("http://" + s.api + "/api/v1/" + path)
	must(s.t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(s.t, err)
	return body
}

// inbox is each mail as it came, oldest first.
func (s mailpit) inbox() (mails []string) {
	var list struct{ Messages []struct{ ID string } }
	must(s.t, json.Unmarshal(s.get("messages"), &list))
	for _, m := range slices.Backward(list.Messages) {
		mails = append(mails, string(s.get("message/"+m.ID+"/raw")))
	}
	return mails
}

func readMail(t *testing.T, raw string) (header mail.Header, text string) {
	m, err := mail.ReadMessage(strings.NewReader(raw))
	must(t, err)
	body, err := io.ReadAll(quotedprintable.NewReader(m.Body))
	must(t, err)
	if kind := m.Header.Get("Content-Type"); kind != "text/plain; charset=UTF-8" {
		t.Errorf("the mail is %s", kind)
	}
	return m.Header, strings.ReplaceAll(string(body), "\r\n", "\n")
}

// serveSMTP takes one mail, and then gives an answer, or hangs up if that is "", as mailpit cannot.
func serveSMTP(t *testing.T, answer func() string) (address string, inbox func() []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	var mu sync.Mutex
	var mails []string
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		talk := textproto.NewConn(conn)
		_ = talk.PrintfLine("220 ready")
		for line, err := talk.ReadLine(); err == nil && line != "DATA"; line, err = talk.ReadLine() {
			_ = talk.PrintfLine("250 ok")
		}
		_ = talk.PrintfLine("354 go on")
		data, _ := talk.ReadDotBytes()
		mu.Lock()
		mails = append(mails, string(data))
		mu.Unlock()
		if line := answer(); line != "" {
			_ = talk.PrintfLine("%s", line)
		}
	}()
	return listener.Addr().String(), func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(mails)
	}
}

func emailRig(t *testing.T, b behaviour) rig {
	address, inbox := unusedPort(t), func() []string { return nil }
	switch b {
	case works:
		server := startMailpit(t)
		address, inbox = server.smtp, server.inbox
	case refuses:
		server := startMailpit(t, "--chaos-triggers", "Recipient:451:100")
		address, inbox = server.smtp, server.inbox
	case hangs:
		address, inbox = serveSMTP(t, func() string { <-t.Context().Done(); return "" })
	case dies:
		address, inbox = serveSMTP(t, func() string { return "" })
	}
	return rig{&email{To: "me@example.com", Server: address}, func() (texts []string) {
		for _, raw := range inbox() {
			header, text := readMail(t, raw)
			subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
			if must(t, err); !strings.HasPrefix(text, strings.Fields(subject)[0]) { // the body repeats only a title that the subject cannot hold
				text = subject + "\n" + text
			}
			texts = append(texts, text)
		}
		return texts
	}, 451}
}

func TestEmailLogsInOnlyInPrivate(t *testing.T) {
	for _, flag := range []string{"--smtp-require-starttls", "--smtp-require-tls"} {
		pit, roots := startPrivateMailpit(t, flag)
		send := func(password string, roots *x509.CertPool) Result {
			channel := email{To: "you@example.com", From: "me@example.com", Server: pit.smtp, Password: password}
			server, err := channel.server()
			must(t, err)
			server.local, server.tlsFirst, server.roots = false, flag == "--smtp-require-tls", roots
			return channel.submit(t.Context(), server, news())
		}
		expect(t, send(private, nil), Result{Outcome: Failed, RC: NoRC, Error: "certificate is not trusted"})
		expect(t, send("wrong", roots), Result{Outcome: Failed, RC: 535, Error: "check the channel's user and password"})
		expect(t, send("", roots), Result{Outcome: Failed, RC: 530, Error: "give the channel a password"})
		expect(t, send(private, roots), Result{Outcome: Sent, RC: 250, Proof: Accepted})
		if got := len(pit.inbox()); got != 1 {
			t.Errorf("%s: got %d mails", flag, got)
		}
	}
}

func TestEmailLeavesThisMachineOnlyEncrypted(t *testing.T) {
	pit := startMailpit(t, "--smtp-auth-accept-any", "--smtp-auth-allow-insecure")
	channel := email{To: "me@example.com", Server: pit.smtp, Password: private}
	server, _ := channel.server()
	server.local = false
	expect(t, channel.submit(t.Context(), server, news()), Result{Outcome: Failed, RC: NoRC, Error: "no encryption"})
	expect(t, channel.Send(t.Context(), news()), Result{Outcome: Sent, RC: 250, Proof: Accepted})

	for address, want := range map[string]mailServer{
		"mail.example":     {host: "mail.example", port: 587},
		"mail.example:465": {host: "mail.example", port: 465, tlsFirst: true},
		"[::1]:25":         {host: "::1", port: 25, local: true},
	} {
		if got, err := (&email{Server: address}).server(); got != want {
			t.Errorf("%s: got %+v, %v", address, got, err)
		}
	}
}

func TestEmailHeadersStayText(t *testing.T) {
	pit := startMailpit(t)
	channel := email{To: "Me <me@example.com>", Server: pit.smtp}
	for title, want := range map[string]string{
		"Épuisé 🎉":                             "Épuisé 🎉",
		"a\r\nX-Evil: 1\r\n\r\nb":              "a X-Evil: 1 b",
		"=?utf-8?q?other?=":                    "=\u200b?utf-8?q?other?=",
		strings.Repeat("é", 300) + RepeatLabel: strings.Repeat("é", 199) + "…" + RepeatLabel,
	} {
		m := news()
		m.Title, m.Body = title, "one\n.\nMAIL FROM:<x@example.com>\n<b>two</b>"
		expect(t, channel.Send(t.Context(), m), Result{Outcome: Sent, RC: 250, Proof: Accepted})
		inbox := pit.inbox()
		header, text := readMail(t, inbox[len(inbox)-1])
		expectAll(t, text, m.Body)
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		if subject != want || header.Get("X-Evil") != "" || header.Get("Message-ID") != "<k-1.apollo-bar@example.com>" {
			t.Errorf("got %q in %q, %v", subject, header, err)
		}
	}
}

func TestEmailIsDecidedByTheAnswerToTheMail(t *testing.T) {
	for answer, want := range map[string]Result{
		"250 queued":          {Outcome: Sent, RC: 250, Proof: Accepted}, // and then no goodbye
		"554 looks like spam": {Outcome: Failed, RC: 554, Error: "looks like spam"},
		"452 out of room":     {Outcome: Failed, RC: 452, Error: "cannot take the mail now"},
	} {
		address, _ := serveSMTP(t, func() string { return answer })
		expect(t, (&email{To: "me@example.com", Server: address}).Send(t.Context(), news()), want)
	}
}
