package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

// upgraded is a person whose folder version 2 stored. Its watches reach their site through a proxy, which makes the edits.
func upgraded(t *testing.T) (*person, *atomic.Pointer[strings.Replacer]) {
	var edits atomic.Pointer[strings.Replacer]
	edits.Store(strings.NewReplacer())
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, err := os.ReadFile("testdata/v2/site" + r.URL.Path)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, edits.Load().Replace(string(page)))
	}))
	t.Cleanup(proxy.Close)
	p := newPerson(t, "", toInbox)
	p.env = append(p.env, "HTTP_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=", "TZ=UTC")
	p.must(os.RemoveAll(string(p.dir)))
	p.must(os.CopyFS(string(p.dir), os.DirFS("testdata/v2/folder")))
	return p, &edits
}

func (p *person) wantNewsOf(ids ...string) {
	p.t.Helper()
	var got []string
	for _, m := range p.inbox() {
		if m.Kind != notifiers.Alert {
			got = append(got, m.ID+" "+string(m.Kind))
		}
	}
	for i := range ids {
		ids[i] += " resolved"
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(ids))) {
		p.t.Fatalf("got %v, want %v: %+v", got, ids, p.inbox())
	}
}

func TestAFolderOfVersion2OpensWhole(t *testing.T) {
	p, _ := upgraded(t)
	var shown []dispatcher.Detail
	content, err := os.ReadFile("testdata/v2/shown.json")
	p.must(err)
	p.must(json.Unmarshal(content, &shown))
	p.run("dismiss", "status") // which has no news, but saves in the present version
	past := func(d dispatcher.Detail) []any {
		return []any{d.Status, d.ConsecutiveErrors, d.LastError, d.Seen, d.Why, d.News, d.Unread, d.EarlierNews, d.Markers, d.Events, d.Definition, len(d.Readings) > 0, len(d.Pending)}
	}
	for _, was := range shown {
		var now dispatcher.Detail
		if p.must(json.Unmarshal([]byte(p.run("show", was.ID, "--json")), &now)); !reflect.DeepEqual(past(was), past(now)) {
			t.Errorf("%s was %+v\nand is %+v", was.ID, past(was), past(now))
		}
	}
}

func TestAnUpgradeFromVersion2NeitherMakesNewsNorLosesAny(t *testing.T) {
	news := strings.NewReplacer("Sundays", "Mondays", "Sold out", "Add to cart", "$400", "$250", `"closed"`, `"open"`,
		"</li><!--more-->", "<li><a href=/jobs/2>Joiner</a>", "</title><!--more-->", "</title><item><guid>2</guid><title>v2</title></item>")
	for name, quietTicks := range map[string]int{"news during it": 0, "news after it": 2} {
		t.Run(name, func(t *testing.T) {
			p, edits := upgraded(t)
			for range quietTicks {
				p.run("tick", "--all")
				p.wantNewsOf()
			}
			edits.Store(news)
			p.write(p.file("back"), "")
			p.run("tick", "--all")
			p.run("tick", "--all")
			p.wantNewsOf("hours", "part", "stock", "cheaper", "cheap", "jobs", "feed", "status", "waiting")
		})
	}
}
