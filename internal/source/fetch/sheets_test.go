package fetch

import (
	"context"
	"io"
	"net"
	"net/url"
	"testing"
	"testing/synctest"
	"time"
)

func TestASheetThatNeverComesIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := NewClient("test", func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, theirs) }()
			return ours, nil
		})
		defer client.Close()
		client.transport.Proxy = nil
		start, page := time.Now(), &url.URL{Scheme: "http", Host: "shop.example"}
		sheets := client.Sheets(t.Context(), Request{URL: page}, page, []string{"http://shop.example/a.css"})
		if waited := time.Since(start); len(sheets) != 0 || waited != sheetsTimeout {
			t.Errorf("got %v after %v", sheets, waited)
		}
	})
}
