package check

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"apollobar/internal/files/watch"
)

// styledShop serves a lamp whose page starts with head, and counts the requests for anything else.
func styledShop(t *testing.T, head string, other http.HandlerFunc) (w watch.Watch, asked *atomic.Int32) {
	asked = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/lamp" {
			asked.Add(1)
			other(w, r)
			return
		}
		fmt.Fprint(w, `<!doctype html><html class=no-js>`+head+`<title>Desk lamp</title><main><h1>Desk lamp</h1><p>$24</p><button class=buy>Add to cart</button></main>`)
	}))
	t.Cleanup(server.Close)
	return watch.Watch{Question: asking("url", server.URL+"/lamp", "in_stock", "true", "select", "main"), Timeout: time.Minute}, asked
}

func css(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

const (
	linkedSheet = `<link rel=stylesheet href=/a.css>`
	hidingRule  = `@charset "utf-8"; .buy { display: none }`
)

func TestALinkedSheetHidesTheBuyButton(t *testing.T) {
	var back atomic.Bool
	w, _ := styledShop(t, linkedSheet+`<link rel=stylesheet href=/gone.css>`, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/a.css" {
			http.NotFound(w, r)
		} else if !back.Load() {
			fmt.Fprint(w, hidingRule)
		}
	})
	lamp := track(t, w)
	expect(t, lamp.check(), notYet, "Add to cart (hidden)")
	back.Store(true) // and the page itself is the same
	expect(t, lamp.check(), met)
}

func TestSheetsThatHoldNoNewsBack(t *testing.T) {
	var elsewhere atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		elsewhere.Add(1)
		fmt.Fprint(w, hidingRule)
	}))
	defer other.Close()
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, `<link rel=stylesheet href=/%d.css>`, i)
	}
	for name, c := range map[string]struct {
		head  string
		sheet http.HandlerFunc
		asked int32
	}{
		"it hides something else": {linkedSheet, css(`.menu { display: none }`), 1},
		"until scripts have run":  {linkedSheet, css(`.no-js .buy { display: none }`), 1},
		"a later style shows it":  {linkedSheet + `<style>.buy { display: block }</style>`, css(hidingRule), 1},
		"it is for print":         {`<link rel=stylesheet media=print href=/a.css>`, css(hidingRule), 1},
		"it fails": {linkedSheet, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, hidingRule, http.StatusInternalServerError)
		}, 1},
		"it is vast":           {linkedSheet, css(hidingRule + strings.Repeat(" ", 5<<20)), 1},
		"there are too many":   {many.String(), css(hidingRule), 0},
		"it is another site's": {`<link rel=stylesheet href=` + other.URL + `/a.css>`, nil, 0},
		"it leads to another":  {linkedSheet, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w, asked := styledShop(t, c.head, c.sheet)
			expect(t, checkOnce(t, w), met)
			if asked.Load() != c.asked || elsewhere.Load() != 0 {
				t.Errorf("asked the site %d times, and another %d", asked.Load(), elsewhere.Load())
			}
		})
	}
}

func TestSheetsAreReadOnlyBeforeAYes(t *testing.T) {
	w, asked := styledShop(t, linkedSheet, css(hidingRule))
	w.Question = asking("url", w.URL(), "below", "20", "select", "p")
	if expect(t, checkOnce(t, w), notYet); asked.Load() != 0 {
		t.Errorf("asked for %d sheets", asked.Load())
	}
}
