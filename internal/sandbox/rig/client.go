package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/sandbox"
)

// Client calls a service as the sandbox's runs, and as its GitHub.
type Client struct {
	URL  string
	http *http.Client
}

// NewClient returns a client for the service at url.
func NewClient(url string) Client {
	return Client{URL: url, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
}

// Fields are a request's.
type Fields = map[string]any

// Reply is a response, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do sends any request.
func (c Client) Do(request *http.Request) (Reply, error) {
	response, err := c.http.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, body}, err
}

// Send makes a request with a token, if one is given.
func (c Client) Send(method, path, token string, body []byte) (Reply, error) {
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return c.Do(request)
}

func (r Reply) fault() error {
	if r.Status != http.StatusOK {
		return fmt.Errorf("HTTP %d: %s", r.Status, bytes.TrimSpace(r.Body))
	}
	return nil
}

func call[T any](c Client, method, path string, run *sandbox.Run, fields Fields) (answer T, err error) {
	var body []byte
	if fields != nil {
		if body, err = json.Marshal(fields); err != nil {
			return answer, err
		}
	}
	reply, err := c.Send(method, path, run.Token(), body)
	if err == nil {
		err = reply.fault()
	}
	if err == nil {
		err = json.Unmarshal(reply.Body, &answer)
	}
	return answer, err
}

// Decide asks about one scope.
func (c Client) Decide(run *sandbox.Run, fields Fields) (core.Decision, error) {
	return call[core.Decision](c, http.MethodPost, "/v1/decide", run, fields)
}

// Select asks about many.
func (c Client) Select(run *sandbox.Run, fields Fields) (core.Selection, error) {
	return call[core.Selection](c, http.MethodPost, "/v1/select", run, fields)
}

// Spend reports an outside cost, and returns the attempt's outside cost so far, in dollars.
func (c Client) Spend(run *sandbox.Run, fields Fields) (float64, error) {
	reply, err := call[struct {
		Outside float64 `json:"outside_dollars"`
	}](c, http.MethodPost, "/v1/spend", run, fields)
	return reply.Outside, err
}

// Verify asks the release gate.
func (c Client) Verify(run *sandbox.Run, fields Fields) (release.Verification, error) {
	return call[release.Verification](c, http.MethodPost, "/v1/verify", run, fields)
}

// Status lists the clocks of the run's repository.
func (c Client) Status(run *sandbox.Run) ([]core.Status, error) {
	answer, err := call[struct{ Clocks []core.Status }](c, http.MethodGet, "/v1/status", run, nil)
	return answer.Clocks, err
}

// Deliver sends the webhook for a run that has finished.
func (c Client) Deliver(run *sandbox.Run) error {
	request, err := sandbox.Delivery(c.URL, run.Payload())
	if err != nil {
		return err
	}
	reply, err := c.Do(request)
	if err != nil {
		return err
	}
	return reply.fault()
}
