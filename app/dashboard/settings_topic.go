package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"rsc.io/qr"

	"apollobar/internal/plain"
)

// quietZone is the margin, in squares, that a QR code needs.
const quietZone = 4

// topic is what a phone must be given to receive a channel's news.
type topic struct {
	Name, Server string
	// Squares is the QR code as an SVG path, in a box of Size.
	Squares string
	Size    int
}

// privateTopic is example with a last step that nobody can guess. It stays the
// same through a reload, in case the phone has it already, until config.yaml changes.
func (s *settingsSite) privateTopic(example, file string) string {
	return example[:strings.LastIndexByte(example, '/')+1] + "apollo-" + s.digest("topic", file)[:24]
}

// topicOf leaves any login out of the code. It has no code for what is not a whole address.
func topicOf(address string) *topic {
	u, err := url.Parse(strings.TrimRight(strings.Replace(strings.TrimSpace(address), plain.Hidden+"@", "", 1), "/"))
	if err != nil || !plain.IsWebLink(u.String()) || u.Path == "" || strings.Contains(u.Host+u.Path, plain.Hidden) {
		return &topic{}
	}
	u = &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	code, err := qr.Encode(u.String(), qr.M)
	if err != nil {
		return &topic{}
	}
	var squares strings.Builder
	for i := range code.Size * code.Size {
		if x, y := i%code.Size, i/code.Size; code.Black(x, y) {
			fmt.Fprintf(&squares, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
		}
	}
	t := &topic{Name: plain.Text(path.Base(u.Path)), Squares: squares.String(), Size: code.Size + 2*quietZone}
	u.Path = strings.TrimSuffix(path.Dir(u.Path), "/")
	t.Server = u.String()
	return t
}

func (s *settingsSite) drawTopic(r *http.Request) outcome {
	return s.fragment("topic", topicOf(r.PostForm.Get("address")))
}
