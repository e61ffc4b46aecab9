package fetch

import (
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"apollobar/internal/source/body"
)

func TestHTTPS(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		t.Run(protocol, func(t *testing.T) {
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.URL.Path == "/old":
					http.Redirect(w, r, "/new", http.StatusMovedPermanently)
				case r.Header.Get("If-None-Match") == `"1"`:
					w.WriteHeader(http.StatusNotModified)
				default:
					w.Header().Set("Etag", `"1"`)
					w.Header().Set("Content-Encoding", "gzip")
					packed := gzip.NewWriter(w)
					defer packed.Close()
					fmt.Fprint(packed, r.Proto, " ", r.Header.Get("X-Key"))
				}
			}))
			var connections atomic.Int32
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					connections.Add(1)
				}
			}
			server.EnableHTTP2 = protocol == "HTTP/2.0"
			server.StartTLS()
			defer server.Close()

			client := NewClient("test", new(net.Dialer).DialContext)
			defer client.Close()
			client.transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
			client.transport.TLSClientConfig.RootCAs.AddCert(server.Certificate())

			req := Request{URL: parse(t, server.URL+"/old"), Header: http.Header{"X-Key": {"mine"}}}
			get := func() (*Response, string) {
				into := body.NewStore().NewBuffer(t.Context())
				defer into.Reset()
				page, err := client.Get(t.Context(), req, into, new(Progress))
				if err != nil {
					t.Fatal(err)
				}
				text := into.Bytes()
				if page.BodyErr != nil {
					t.Fatal(page.BodyErr)
				}
				return page, string(text)
			}
			page, text := get()
			if !page.OK() || page.URL.Path != "/new" || text != protocol+" mine" {
				t.Fatalf("got %q from %+v", text, page)
			}
			req.Validators = page.Validators()
			if page, text = get(); !page.Unchanged || text != "" {
				t.Errorf("asking again gave %q from %+v", text, page)
			}
			if n := connections.Load(); n != 1 {
				t.Errorf("four requests took %d connections", n)
			}
		})
	}
}
