package fetch

import (
	"strings"
	"testing"
)

var refreshCases = map[string]string{
	`<meta http-equiv="refresh" content="0; url=/next?a=1&amp;b=2">`:    "/next?a=1&b=2",
	`<META CONTENT="0;URL = '/next'" HTTP-EQUIV=REFRESH />`:             "/next",
	`<meta charset=utf-8><meta http-equiv=Refresh content=" 0.0, /x ">`: "/x",
	`<meta http-equiv=refresh content="0;/next?url=x">`:                 "/next?url=x",
	`<meta http-equiv=refresh content="0">`:                             "",
	`<meta http-equiv=refresh content="0; url=">`:                       "",
	`<meta http-equiv=refresh content="30; url=/next">`:                 "",
	`<meta http-equiv=refresh content="-1; url=/next">`:                 "",
	`<meta http-equiv=refresh content="nan; url=/next">`:                "",
	`<meta name=refresh content="0; url=/next">`:                        "",
	`<!-- <meta http-equiv=refresh content="0; url=/next"> -->`:         "",
	`<script>"<meta http-equiv=refresh content='0;url=/x'>"</script>`:   "",
	`<noscript><meta http-equiv=refresh content="0;url=/x"></noscript>`: "",
	`<p>Fresh bread, <meta> and refreshments`:                           "",
}

func TestMetaRefresh(t *testing.T) {
	for head, want := range refreshCases {
		if got := metaRefresh([]byte(head)); got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}

func FuzzRefresh(f *testing.F) {
	for head := range refreshCases {
		f.Add(head)
	}
	f.Add(`0; url="/next`)
	f.Fuzz(func(t *testing.T, text string) {
		head := []byte(text)
		if metaRefresh(head); string(head) != text {
			t.Errorf("the page became %q", head)
		}
		if target := refreshTarget(text); !strings.Contains(text, target) || target != "" && !strings.ContainsAny(text, "0.") {
			t.Errorf("got %q", target)
		}
	})
}
