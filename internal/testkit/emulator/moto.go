//go:build integration

package emulator

import (
	"bytes"
	"context"
	_ "embed"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

const (
	region   = "us-east-1"
	dummyKey = "test"
)

//go:embed sitecustomize.py
var siteCustomize []byte

// signingScope finds the access key id and the service in a Signature Version 4 header.
var signingScope = regexp.MustCompile(`Credential=([^/]+)/[^/]+/[^/]+/([^/]+)/`)

// Moto is an empty AWS account. It serves one request at a time, because moto's conditional writes are not atomic.
type Moto struct {
	URL string
	// Config points an SDK client at URL, with dummy keys.
	Config aws.Config

	backend http.Handler
	latency atomic.Int64
	mu      sync.Mutex
	calls   []Call
}

// Call is one request that Moto served. moto takes any key, so giving each caller its own tells their calls apart.
type Call struct {
	AccessKeyID string
	// Service is the signing name, such as dynamodb or secretsmanager.
	Service string
	// Operation is such as GetItem. It is empty for a service that sends no X-Amz-Target.
	Operation string
	Body      []byte
}

// StartMoto starts moto_server from the PATH.
func StartMoto(t testing.TB) *Moto {
	t.Helper()
	addr := FreeAddr(t)
	host, port, _ := net.SplitHostPort(addr)
	m := &Moto{backend: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: addr})}
	front := httptest.NewServer(http.HandlerFunc(m.serve))
	m.URL = front.URL
	m.Config = aws.Config{
		Region:       region,
		BaseEndpoint: &m.URL,
		Credentials:  credentials.NewStaticCredentialsProvider(dummyKey, dummyKey, ""),
	}

	modules := t.TempDir()
	if err := os.WriteFile(filepath.Join(modules, "sitecustomize.py"), siteCustomize, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("moto_server", "--host", host, "--port", port)
	cmd.Env = slices.Concat(os.Environ(), m.Env(), []string{"PYTHONPATH=" + modules})
	process := startProcess(t, cmd)
	t.Cleanup(front.Close) // It waits for the requests in hand, so it must come before the process ends.
	process.awaitListening(t, addr)
	return m
}

// Env returns the variables that point a program's AWS SDK at Moto, and away from the user's own files.
func (m *Moto) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + m.URL,
		"AWS_REGION=" + region,
		"AWS_ACCESS_KEY_ID=" + dummyKey,
		"AWS_SECRET_ACCESS_KEY=" + dummyKey,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

// SetLatency makes each later request take this much longer, half on its way in and half on its way back. Requests
// wait side by side, as on a slow network, so what one has read can be stale by the time that it writes.
func (m *Moto) SetLatency(d time.Duration) { m.latency.Store(int64(d)) }

// Calls returns every request so far, oldest first.
func (m *Moto) Calls() []Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

func (m *Moto) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	target := r.Header.Get("X-Amz-Target")
	call := Call{Operation: target[strings.LastIndexByte(target, '.')+1:], Body: body}
	if scope := signingScope.FindStringSubmatch(r.Header.Get("Authorization")); scope != nil {
		call.AccessKeyID, call.Service = scope[1], scope[2]
	}

	// A caller that gives up must not let the next one in while moto is still at work.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	defer cancel()
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))

	eachWay, reply := time.Duration(m.latency.Load())/2, httptest.NewRecorder()
	time.Sleep(eachWay)
	m.serveAlone(reply, r, call)
	time.Sleep(eachWay)
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // A caller that has gone cannot be told.
}

func (m *Moto) serveAlone(w http.ResponseWriter, r *http.Request, call Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, call)
	m.backend.ServeHTTP(w, r)
}
