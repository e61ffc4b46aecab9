package dashboard

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"time"
)

const (
	// patience is how long a request waits for its outcome. A browser has only six
	// connections to us for all its tabs, so slower work goes on as a job.
	patience = 250 * time.Millisecond
	// outcomeKept allows for a hidden tab, whose timers are slowed.
	outcomeKept = 10 * time.Minute
)

// outcome answers a POST.
type outcome struct {
	status int
	// Text is for the person to read, beside Field if that is set.
	Text   string `json:"text,omitempty"`
	Field  string `json:"field,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// While is the id of the element whose trouble Text is about, and that it does not outlast.
	While string `json:"while,omitempty"`
	// HTML is the result of a Try.
	HTML template.HTML `json:"html,omitempty"`
	// Set has new values for fields of the form, as a query, and Piece is the one of a drawn page that they pick.
	Set   string `json:"set,omitempty"`
	Piece int    `json:"piece,omitempty"`
	// Next is the page to go to.
	Next string `json:"next,omitempty"`
	// Job is where to ask again, while the work goes on.
	Job string `json:"job,omitempty"`
}

func refused(status int, text string) outcome {
	return outcome{status: status, Failed: true, Text: sentence(shown(text))}
}

func (o outcome) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(max(o.status, http.StatusOK))
	_ = json.NewEncoder(w).Encode(o) // it fails only if the page has gone
}

type job struct {
	done    chan struct{}
	outcome outcome
}

// command serves a POST. The work goes on if the page that asked for it is closed.
func (s *site) command(work func(*http.Request) outcome) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				refused(http.StatusRequestEntityTooLarge, fmt.Sprintf("the form is past the limit of %d KiB; shorten it", maxBody>>10)).write(w)
			} else {
				refused(http.StatusBadRequest, "the form cannot be read; reload the page").write(w)
			}
			return
		}
		if o := refuseReferences(r.PostForm); o.Failed {
			o.write(w)
			return
		}
		j := startJob(work, r.Clone(s.ctx))
		select {
		case <-j.done:
			j.outcome.write(w)
		case <-time.After(patience):
			id := rand.Text()
			s.jobs.Store(id, j)
			go func() {
				<-j.done
				time.AfterFunc(outcomeKept, func() { s.jobs.Delete(id) })
			}()
			s.pending(id).write(w)
		}
	}
}

func startJob(work func(*http.Request) outcome, r *http.Request) *job {
	j := &job{done: make(chan struct{})}
	go func() {
		defer close(j.done)
		// Out here net/http no longer stands between a panic and the agent.
		defer func() {
			if cause := recover(); cause != nil {
				j.outcome = refused(http.StatusInternalServerError, fmt.Sprintf("that crashed (%v); this is a bug in Apollo Bar, please report it", cause))
			}
		}()
		j.outcome = work(r)
	}()
	return j
}

func (s *site) pending(id string) outcome {
	return outcome{status: http.StatusAccepted, Job: s.href("/jobs/" + id)}
}

func (s *site) jobOutcome(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	found, _ := s.jobs.Load(id)
	j, ok := found.(*job)
	if !ok {
		refused(http.StatusNotFound, "that finished too long ago for its result to be kept; do it again").write(w)
		return
	}
	select {
	case <-j.done:
		j.outcome.write(w)
	default:
		s.pending(id).write(w)
	}
}
