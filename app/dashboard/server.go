// Package dashboard serves Active Watches, where a person sees, adds and corrects
// watches in a browser. Its token is worth less than the CLI's: nothing here can
// write a command, or name a secret.
package dashboard

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"apollobar/assets"
	"apollobar/dispatcher"
	"apollobar/internal/client"
	"apollobar/internal/question"
)

var errClosed = errors.New("the agent is stopping; start it again to open the dashboard")

// Server is the dashboard of one dispatcher. It is safe for concurrent use.
type Server struct {
	dispatcher *dispatcher.Dispatcher

	mu     sync.Mutex
	site   *site
	closed bool
}

// New costs nothing: the Server starts when it is first asked for an address.
func New(d *dispatcher.Dispatcher) *Server { return &Server{dispatcher: d} }

func (s *Server) address(path string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return "", errClosed
	}
	if s.site == nil {
		site, err := listen(s.dispatcher)
		if err != nil {
			return "", err
		}
		s.site = site
	}
	return "http://" + s.site.host + s.site.href(path), nil
}

// Close drops every connection and ends any Try. It waits for no check or send.
func (s *Server) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.site == nil {
		return nil
	}
	s.site.cancel()
	return s.site.server.Close()
}

// site is a Server that has started.
type site struct {
	dispatcher *dispatcher.Dispatcher
	client     *client.Client
	server     *http.Server
	templates  *template.Template
	host       string
	token      string
	// salt never leaves the process, so a hash made with it tells nothing of a secret.
	salt string

	ctx    context.Context
	cancel context.CancelFunc

	revisions revisions
	windows   windows
	// jobs holds each slow *job by its id.
	jobs sync.Map
	// trials are by question, proposals by address, and drawn pages by a random name.
	trials    recent[*question.Memory]
	proposals recent[proposal]
	drawn     recent[pageCopy]
	// frontTabs are by the random name in a link of Watch This Page.
	frontTabs recent[frontTab]
	// saving keeps a free id free until it is used.
	saving sync.Mutex
}

func listen(d *dispatcher.Dispatcher) (*site, error) {
	s := &site{dispatcher: d, client: client.Of(d), token: rand.Text(), salt: rand.Text()}
	var err error
	if s.templates, err = s.parseTemplates(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot open a port for the dashboard (%w); allow Apollo Bar to listen on 127.0.0.1", err)
	}
	s.host = listener.Addr().String()
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.server = &http.Server{
		Handler: s.guard(s.routes()), DisableGeneralOptionsHandler: true,
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10,
	}
	go func() {
		if err := s.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			d.ReportFault("dashboard", fmt.Errorf("the dashboard has stopped (%w); restart Apollo Bar", err))
		}
	}()
	return s, nil
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.servePage(s.listPage))
	mux.HandleFunc("GET /add", s.servePage(s.addPage))
	mux.HandleFunc("GET /watch/{id}", s.servePage(s.watchPage))
	mux.HandleFunc("GET /watch/{id}/edit", s.servePage(s.editPage))
	mux.HandleFunc("GET /watch/{id}/link", s.followLink)
	mux.HandleFunc("GET /jobs/{id}", s.jobOutcome)
	mux.HandleFunc("GET /static/{name}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets.Dashboard, "dashboard/static/"+url.PathEscape(r.PathValue("name")))
	})

	for _, prefix := range []string{"/add", "/watch/{id}/edit"} {
		mux.HandleFunc("POST "+prefix+"/try", s.submit(s.try))
		mux.HandleFunc("POST "+prefix+"/save", s.submit(s.save))
		mux.HandleFunc("POST "+prefix+"/parts", s.command(s.drawPage))
	}
	mux.HandleFunc("POST /add/look", s.command(s.propose))
	mux.HandleFunc("POST /pick", s.command(s.pick))
	mux.HandleFunc("POST /watch/{id}/ignore", s.command(s.ignorePlaces))
	mux.HandleFunc("POST /watch/{id}/places", s.command(s.findPlaces))
	mux.HandleFunc("POST /watch/{id}/{action}", s.command(s.actOnWatch))
	mux.HandleFunc("POST /fault/{key}/dismiss", s.command(s.dismissFault))
	mux.HandleFunc("POST /notification-settings", s.command(openNotificationSettings))
	mux.HandleFunc("POST /test", s.command(s.sendTest))
	s.routeSettings(mux)
	s.routeImport(mux)
	s.routePause(mux)
	s.routeSignIn(mux)
	return mux
}

// href is one of our own addresses. The token travels in it, because a cookie
// would also go to every other program that listens on 127.0.0.1.
func (s *site) href(path string) string { return path + "?token=" + s.token }

func watchPath(id string) string { return "/watch/" + url.PathEscape(id) }

// digest tells nothing of what it was made from, which may be a secret.
func (s *site) digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", s.salt, parts)))
}
