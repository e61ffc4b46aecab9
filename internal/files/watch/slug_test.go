package watch

import (
	"strings"
	"testing"
)

func TestSlug(t *testing.T) {
	for text, want := range map[string]string{
		"Is there an Apple Watch Ultra 4 event date yet?": "is-there-an-apple-watch-ultra-4-event",
		"-5 degrees": "5-degrees", "東京 チケット": "東京-チケット", "cafe\u0301": "cafe", "?!": "",
		strings.Repeat("é", 99): strings.Repeat("é", slugLength),
	} {
		if got := Slug(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
