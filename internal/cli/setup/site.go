package setup

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"time"
)

// site is setup's two pages. Both demand the state, which only the terminal and GitHub are told: otherwise any web
// page could have the browser hand setup the code of a stranger's App.
type site struct {
	listener  net.Listener
	server    *http.Server
	state     string
	callbacks chan callback
	closed    chan struct{}
}

// callback is a browser that has come back from GitHub, and waits for a page.
type callback struct {
	code  string
	pages chan page
}

func (c callback) answer(p page) { c.pages <- p }

func listen(address string) (*site, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	return &site{
		listener: listener, server: &http.Server{ReadHeaderTimeout: time.Minute},
		state: rand.Text(), callbacks: make(chan callback), closed: make(chan struct{}),
	}, nil
}

func (s *site) startURL() string {
	return fmt.Sprintf("http://%s/?state=%s", s.listener.Addr(), s.state)
}
func (s *site) callbackURL() string { return fmt.Sprintf("http://%s/callback", s.listener.Addr()) }

func (s *site) serve(o offer) {
	o.FormURL += "?state=" + s.state
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.withState(func(*http.Request) page { return offerPage(o) }))
	mux.HandleFunc("GET /callback", s.withState(s.handOver))
	s.server.Handler = mux
	go s.server.Serve(s.listener) //nolint:errcheck // It returns only when closed.
}

func (s *site) withState(next func(*http.Request) page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.FormValue("state")), []byte(s.state)) != 1 {
			problemPage(http.StatusForbidden, "This link is not from this setup",
				"Nothing was changed. Open the whole address that duegate setup printed in the terminal.").write(w)
			return
		}
		next(r).write(w)
	}
}

func (s *site) handOver(r *http.Request) page {
	back := callback{code: r.FormValue("code"), pages: make(chan page, 1)}
	if back.code == "" {
		return problemPage(http.StatusBadRequest, "GitHub sent no code", "Nothing was changed. Start again from the address in the terminal.")
	}
	select {
	case s.callbacks <- back:
		return <-back.pages
	case <-s.closed:
		return problemPage(http.StatusGone, "Setup has ended", "The terminal says how.")
	}
}

// close lets the last page out, but does not wait long: browsers hold spare connections that never send a request.
func (s *site) close() {
	close(s.closed)
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		_ = s.server.Close()
	}
}
