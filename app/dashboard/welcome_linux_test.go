package dashboard

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"apollobar/internal/files/config"
	"apollobar/notifiers"
)

// note appends to a file of all that was sent, which the stand-ins for a Mac's programs write to as well.
func note(path string, text []byte) {
	if file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = file.Write(text)
		file.Close()
	}
}

// mailServer takes any mail.
func mailServer(t *testing.T, sent string) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	converse := func(c *textproto.Conn) {
		defer c.Close()
		for reply := "220 ready"; c.PrintfLine("%s", reply) == nil; {
			line, err := c.ReadLine()
			if reply = "250 ok"; err != nil {
				return
			} else if line == "QUIT" {
				reply = "221 bye"
			} else if line == "DATA" && c.PrintfLine("354 go on") == nil {
				mail, _ := c.ReadDotBytes()
				note(sent, mail)
			}
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go converse(textproto.NewConn(conn))
		}
	}()
	return listener.Addr().String()
}

func TestEveryTypeOfChannelIsSetUpFromTheWelcome(t *testing.T) {
	for _, typ := range notifiers.Types() {
		if _, offered := describeChannel(typ); !offered {
			continue
		}
		t.Run(typ, func(t *testing.T) {
			r := newRig(t, "- {id: tour, title: Tickets, url: WEB/page, contains: open}\n", nil)
			r.write(r.dir.Config(), string(config.Starter()))
			tb := r.open("/")
			userHome := pretendMac(t) // after the browser has started, which would leave files there
			sent := filepath.Join(userHome, "sent")
			for _, program := range []string{"osascript", "open"} {
				r.write(filepath.Join(userHome, program), "#!/bin/sh\nfor last; do :; done; echo \"$last\" >> \"$HOME/sent\"")
			}
			if err := os.MkdirAll(filepath.Join(userHome, "Applications", "Things3.app"), 0o700); err != nil {
				t.Fatal(err)
			}
			service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				note(sent, body)
				fmt.Fprint(w, `{"status": 1, "ok": true}`)
			}))
			defer service.Close()
			typed, known := map[string]map[string]string{
				"email":    {"to": "me@example.com", "server": mailServer(t, sent)},
				"imessage": {"to": "+15555550123"},
				"ntfy":     {"url": service.URL + "/mine"},
				"pushover": {"user": "u1", "token": "a1", "url": service.URL},
				"telegram": {"token": "123:abc", "chat": "42", "url": service.URL},
				"things":   {"list": "Errands"},
				"webhook":  {"url": service.URL + "/in"},
			}[typ]
			if !known {
				t.Fatal("say here what to type for this channel")
			}

			tb.run("location.assign(" + literal(r.address(welcomePath)) + ")")
			tb.click("#add-" + typ)
			tb.until(element("#entry"))
			tb.want(`(names => new Set(names).size === names.length)([...document.querySelectorAll("#entry [name]")].map((control) => control.name))`)
			tb.run(`document.querySelector("#entry details")?.setAttribute("open", "")`)
			for field, text := range typed {
				tb.fill("#"+field, text)
			}
			tb.click("#test")
			tb.sees("#tested", "Sent and ")
			wantText(t, r.file(sent), "works")
			tb.click("#save")
			tb.sees("#step-phone.done", "Your news also goes to")
			r.resolve("tour")
			r.eventually("the news arrives", func() bool { return strings.Contains(r.file(sent), "Tickets") })
		})
	}
}
