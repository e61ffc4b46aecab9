package dashboard

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/internal/present"
)

// freshFor is how long a page's relative times may stand.
const freshFor = 5 * time.Second

// page is a template and what it shows.
type page struct {
	template string
	status   int
	frame    frame
	// content is one of the views, and is read by its template alone.
	content any
}

// frame is what every page has around its content.
type frame struct {
	Title    string
	Home     bool
	Faults   []fault
	Revision string
	Content  template.HTML
}

type fault struct {
	trouble
	Key         string
	Dismissible bool
	// NotificationsOff offers the way to the switch.
	NotificationsOff bool
}

// explanation is the content of a page that has nothing else to give.
type explanation struct{ Heading, Text string }

func explanationPage(status int, heading, text string) page {
	return page{template: "explanation", status: status, frame: frame{Title: heading}, content: explanation{heading, text}}
}

func (s *site) parseTemplates() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"href":         func(path ...string) string { return s.href(strings.Join(path, "")) },
		"count":        present.Count,
		"pauseLengths": present.PauseLengths,
		"join":         strings.Join,
	}).ParseFS(assets.Dashboard, "dashboard/templates/*.html")
}

func (s *site) render(name string, data any) (template.HTML, error) {
	var b bytes.Buffer
	err := s.templates.ExecuteTemplate(&b, name, data)
	return template.HTML(b.String()), err
}

// servePage serves a page. One that is on show asks for itself again every second with
// the revision that it has, and is mostly told that nothing has changed. So no
// connection is held, and with no page on show there is no work at all.
func (s *site) servePage(build func(*http.Request, dispatcher.Snapshot) page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		revision := s.revisions.current(s.dispatcher.Changed)
		if r.Header.Get("X-Revision") == revision {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		snapshot := s.dispatcher.Snapshot()
		p := build(r, snapshot)
		p.frame.Revision = revision
		for _, f := range snapshot.Faults {
			p.frame.Faults = append(p.frame.Faults, fault{troubleOf(present.Buttons, f.Text, f.Problem), f.Key, f.Dismissible, present.NotificationsOff(f)})
		}
		var whole template.HTML
		var err error
		if p.frame.Content, err = s.render(p.template, p.content); err == nil {
			whole, err = s.render("frame", p.frame)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(max(p.status, http.StatusOK))
		fmt.Fprint(w, whole)
	}
}

// revisions counts the dispatcher's changes when asked, with no goroutine to wait for them.
type revisions struct {
	mu      sync.Mutex
	changed <-chan struct{}
	count   int
}

// current differs from its last answer if a page may now read differently.
func (r *revisions) current(changed func() <-chan struct{}) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if next := changed(); next != r.changed {
		r.changed = next
		r.count++
	}
	return fmt.Sprintf("%d.%d", r.count, time.Now().Truncate(freshFor).Unix())
}
