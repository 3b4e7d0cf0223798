package doctor

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/internal/github"
)

func (e *exam) checkWebhook(ctx context.Context) {
	if !e.hasApp() {
		return
	}
	hook, err := e.github.Hook(ctx)
	if err != nil {
		e.githubFailed("the App's webhook", err)
		return
	}
	wanted, at := "the service's address followed by "+webhookPath, " at "+e.appSettings()
	if e.ServiceURL != "" {
		wanted = e.ServiceURL + webhookPath
	}
	switch target := withoutCredentials(hook.URL); {
	case hook.URL == "":
		e.fault("webhook-missing", "The App has no webhook.", "Turn it on, with "+wanted+" and the webhook secret,"+at)
		return
	case e.ServiceURL != "" && !strings.EqualFold(target, wanted) || !strings.HasSuffix(target, webhookPath):
		e.fault("webhook-url", "The App delivers to "+target+".", "Set its webhook URL to "+wanted+at)
	case hook.Secret == "":
		e.fault("webhook-unsigned", "The App's webhook has no secret, so the service refuses every delivery.", "Enter DUEGATE_WEBHOOK_SECRET"+at)
	default:
		e.ok("webhook", "The App delivers to "+target+".")
	}
	if hook.SkipsTLSCheck() {
		e.warn("webhook-insecure", "GitHub does not check the service's certificate.", "Enable SSL verification"+at)
	}
	attempts, err := e.github.HookAttempts(ctx)
	if err != nil {
		e.githubFailed("the App's deliveries", err)
		return
	}
	e.judgeDeliveries(attempts)
}

// withoutCredentials drops the parts of a URL in which people put passwords.
func withoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "an address that is not a URL"
	}
	parsed.User, parsed.RawQuery, parsed.Fragment = nil, "", ""
	return parsed.String()
}

// judgeDeliveries takes attempts newest first. Only a failure that nothing has followed is a fault, since looks repair the rest.
func (e *exam) judgeDeliveries(attempts []github.HookAttempt) {
	// A new App's first ping comes before setup has stored the secret, so it always fails.
	attempts = slices.DeleteFunc(attempts, func(a github.HookAttempt) bool { return a.Event == "ping" && !a.Succeeded() })
	if len(attempts) == 0 {
		e.skip("deliveries", "GitHub lists no recent delivery, so nothing shows that it signs with this webhook secret.",
			"Run doctor again after any workflow has run where the App is installed.")
		return
	}
	delivered := map[string]bool{}
	for _, attempt := range attempts {
		delivered[attempt.GUID] = delivered[attempt.GUID] || attempt.Succeeded()
	}
	total := len(delivered)
	var failed []github.HookAttempt
	causes := map[string]int{}
	for _, attempt := range attempts {
		if !delivered[attempt.GUID] {
			delivered[attempt.GUID] = true // Only its newest attempt is counted.
			failed = append(failed, attempt)
			causes[causeOf(attempt)]++
		}
	}
	if len(failed) == 0 {
		e.ok("deliveries", fmt.Sprintf("No recent delivery failed, of %d.", total))
		return
	}
	var items []string
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		items = append(items, fmt.Sprintf("%s: %d", cause, causes[cause]))
	}
	message := fmt.Sprintf("Recent deliveries failed: %d of %d, the last %s ago.", len(failed), total, core.Span(max(e.Now().Sub(failed[0].At), time.Second)))
	page := " GitHub shows and redelivers them at " + e.appSettings() + "/advanced"
	switch newest := attempts[0]; {
	case newest != failed[0]:
		e.warn("deliveries-failed", message+" Later ones arrived.", "Nothing is lost: decide reads the history before it says run."+page, items...)
	case newest.Code == http.StatusUnauthorized:
		e.fault("deliveries-failing", message, "GitHub signs with another secret: enter DUEGATE_WEBHOOK_SECRET in the App's settings."+page, items...)
	default:
		e.fault("deliveries-failing", message, "Check the webhook's URL, and read the log of record, or of serve."+page, items...)
	}
}

func causeOf(attempt github.HookAttempt) string {
	if attempt.Code == 0 {
		return attempt.Status
	}
	return fmt.Sprintf("HTTP %d", attempt.Code)
}
