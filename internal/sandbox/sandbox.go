// Package sandbox is a GitHub on loopback, for the demo, the tests and the benchmarks: an OIDC issuer, an App's tokens,
// the Actions API and signed webhook deliveries, with faults on demand.
package sandbox

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// What the sandbox's one owner and one App are known by.
const (
	OwnerID        = 7001
	AppID          = 31
	InstallationID = 5150
	Audience       = "duegate"
	WebhookSecret  = "sandbox-webhook-secret"
	// PlainToken may read every repository.
	PlainToken = "sandbox-token"
)

// Keys take long to make, so a process makes each once.
var issuerKey, appKey = sync.OnceValue(newKey), sync.OnceValue(newKey)

func newKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err) // Only a broken source of randomness causes it.
	}
	return key
}

// AppKeyPEM is the App's private key.
func AppKeyPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}))
}

// GitHub is the server. Its methods, and those of its repositories and runs, are safe for concurrent use.
type GitHub struct {
	URL string
	// Mux takes further routes.
	Mux *http.ServeMux

	now      func() time.Time
	listener net.Listener
	server   *http.Server

	mu       sync.Mutex
	lastID   int64
	repos    map[string]*Repo
	profiles map[*Repo]Profile
	runs     map[int64]*Run
	minted   map[string]Minted
	latency  time.Duration
	padding  int
	lag      tokenLag
	app      *App
	people   *People
}

// Start serves a GitHub whose time is now's.
func Start(now func() time.Time) (*GitHub, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &GitHub{
		URL: "http://" + listener.Addr().String(), Mux: http.NewServeMux(), now: now, listener: listener, lastID: 1000,
		repos: map[string]*Repo{}, profiles: map[*Repo]Profile{}, runs: map[int64]*Run{}, minted: map[string]Minted{},
	}
	g.routeIdentity()
	g.routeActions()
	g.routeDispatch()
	g.routeOwners()
	g.routePeople()
	g.server = &http.Server{Handler: g.refusingYoungTokens(g.Mux), ReadHeaderTimeout: time.Minute}
	go g.server.Serve(listener) //nolint:errcheck // It returns only when closed.
	return g, nil
}

// Close stops the server.
func (g *GitHub) Close() {
	_ = g.listener.Close() // The server may not have taken it over yet.
	_ = g.server.Close()
}

// SetLatency delays every call to the Actions API.
func (g *GitHub) SetLatency(d time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.latency = d
}

// SetRunSize pads each listed run to about this many bytes. A real one is 12 KB.
func (g *GitHub) SetRunSize(bytes int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.padding = bytes
}

// Settings are the variables that point the service at this GitHub and its App.
func (g *GitHub) Settings() map[string]string {
	return map[string]string{
		"DUEGATE_OWNER_IDS":       fmt.Sprint(OwnerID),
		"DUEGATE_OIDC_ISSUER":     g.URL,
		"DUEGATE_GITHUB_API_URL":  g.URL,
		"DUEGATE_APP_ID":          fmt.Sprint(AppID),
		"DUEGATE_APP_PRIVATE_KEY": AppKeyPEM(),
		"DUEGATE_WEBHOOK_SECRET":  WebhookSecret,
	}
}

func (g *GitHub) nextID() int64 {
	g.lastID++
	return g.lastID
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func replyError(w http.ResponseWriter, status int) {
	reply(w, status, object{"message": http.StatusText(status)})
}
