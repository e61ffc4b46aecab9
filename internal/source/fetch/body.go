package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"apollobar/internal/source/body"
)

// StartSize is enough of a page to tell whether it is a challenge.
const StartSize = 128 << 10

// readBody unpacks a response into a buffer: all of it, or with startOnly only the start of a web page.
func readBody(response *http.Response, into *body.Buffer, startOnly bool) error {
	switch {
	case response.Body == http.NoBody, startOnly && !mayBeHTML(response.Header):
		return nil
	case !startOnly && IsUnaskedPart(response.Request.Header, response.StatusCode, response.Header):
		return errors.New("the server sent only a part of it")
	case !startOnly && response.ContentLength > body.Limit:
		return body.ErrTooLarge
	}
	r, err := unpack(response)
	if err != nil {
		return err
	}
	if startOnly {
		r = io.LimitReader(r, StartSize)
	}
	_, err = into.ReadFrom(r)
	return err
}

// IsUnaskedPart reports a 206 to a request for the whole page, unless its range is that.
func IsUnaskedPart(asked http.Header, status int, answer http.Header) bool {
	if status != http.StatusPartialContent || asked.Get("Range") != "" {
		return false
	}
	var last, size int64
	_, err := fmt.Sscanf(answer.Get("Content-Range"), "bytes 0-%d/%d", &last, &size)
	return err != nil || last+1 != size
}

// unpack handles the encodings that servers send unasked; the transport has done
// the gzip that it asked for. Like a browser, it ignores a name that means nothing.
func unpack(response *http.Response) (io.Reader, error) {
	switch encoding := strings.ToLower(response.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		return gzip.NewReader(response.Body)
	case "deflate":
		return inflate(bufio.NewReader(response.Body))
	case "br", "zstd", "compress":
		return nil, Errorf("encoding", "the page is packed with %s, which was not asked for; add {render: true}", encoding)
	}
	return response.Body, nil
}

// inflate reads deflate in its zlib wrapper, or as some servers send it, bare.
func inflate(r *bufio.Reader) (io.Reader, error) {
	// A wrapper names method 8 in two bytes that are a multiple of 31.
	if head, _ := r.Peek(2); len(head) == 2 && (head[0]&0x0f != 8 || (int(head[0])<<8|int(head[1]))%31 != 0) {
		return flate.NewReader(r), nil
	}
	return zlib.NewReader(r)
}

func mayBeHTML(header http.Header) bool {
	kind := header.Get("Content-Type")
	return kind == "" || strings.Contains(strings.ToLower(kind), "html")
}
