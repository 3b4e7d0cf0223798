package doctor

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const webhookPath = "/v1/webhook"

// reply is what doctor reads of the service's answers.
type reply struct {
	status int
	Status string
	Result string
	Error  struct{ Code, Message string }
}

func (r reply) String() string {
	if r.Error.Message == "" {
		return fmt.Sprintf("HTTP %d", r.status)
	}
	return fmt.Sprintf("HTTP %d (%.200s)", r.status, r.Error.Message)
}

// Neither GitHub's deliveries nor the action follow a redirect, so one is a fault.
var serviceClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (e *exam) callService(ctx context.Context, method, path, body string, header http.Header) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.ServiceURL+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header = header
	response, err := serviceClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode}
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&r) // Anything else leaves the fields empty.
	return r, nil
}

func (e *exam) checkService(ctx context.Context) {
	if e.ServiceURL == "" {
		e.skip("service", "The service, and the App's way to it, were not checked.", "Pass --url.")
		return
	}
	switch r, err := e.callService(ctx, http.MethodGet, "/healthz", "", http.Header{}); {
	case err != nil:
		e.fault("service-unreachable", fmt.Sprintf("The service does not answer: %v.", err), "Check --url, and that the service is deployed or running.")
	case r.Error.Code == "not_configured":
		e.fault("service-not-configured", fmt.Sprintf("The service answers %v.", r),
			"Fill its secret with `duegate setup`. If it is filled, wait five seconds; after that the service's log has the cause.")
	case r.status != http.StatusOK || r.Status != "ok":
		e.fault("service-unhealthy", fmt.Sprintf("%s/healthz answers %v, and not as a healthy duegate does.", e.ServiceURL, r),
			"Check --url. If it is right, read the log of decide, or of serve.")
	default:
		e.ok("service", e.ServiceURL+" is up.")
		e.checkReady(ctx)
		e.ping(ctx)
	}
}

// checkReady lets the service try a write of its own: its disk and its role are not doctor's. An older one has no such route.
func (e *exam) checkReady(ctx context.Context) {
	const readLog = "Read the log of decide, or of serve. Look for a full disk, a missing permission or an import that has not finished."
	switch r, err := e.callService(ctx, http.MethodGet, "/readyz", "", http.Header{}); {
	case err != nil:
		e.fault("service-not-ready", fmt.Sprintf("The service does not answer /readyz: %v.", err), readLog)
	case r.status >= http.StatusInternalServerError:
		e.fault("service-not-ready", fmt.Sprintf("The service answers /readyz with %v, so grants, starts and notices may all have stopped.", r), readLog)
	}
}

// ping reaches record, which /healthz does not, and shows that it has this secret. The service ignores a ping.
func (e *exam) ping(ctx context.Context) {
	if e.secrets == nil {
		return
	}
	const body = `{"zen":"duegate doctor"}`
	for _, secret := range e.secrets.WebhookSecrets {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(body))
		r, err := e.callService(ctx, http.MethodPost, webhookPath, body, http.Header{
			"Content-Type": {"application/json"}, "X-Github-Event": {"ping"}, "X-Hub-Signature-256": {"sha256=" + hex.EncodeToString(mac.Sum(nil))},
		})
		const readLog = "Read the log of record, or of serve."
		switch {
		case err != nil:
			e.fault("service-webhook-failing", fmt.Sprintf("The service does not answer a signed ping: %v.", err), readLog)
		case r.Error.Code == "bad_signature":
			e.fault("service-other-secret", "The service refuses a ping signed with this webhook secret.",
				"After a change, wait three minutes for the Lambdas, or restart serve. Otherwise the service reads another secret than doctor does.")
		case r.status != http.StatusOK || r.Result == "":
			e.fault("service-webhook-failing", fmt.Sprintf("The service answers a signed ping with %v.", r), readLog)
		default:
			continue
		}
		return
	}
	e.ok("service-webhook", "The service accepts a ping signed with this webhook secret.")
}
