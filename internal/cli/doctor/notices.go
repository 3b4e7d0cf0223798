package doctor

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"duegate/internal/config"
	"duegate/internal/github"
)

const trySamples = "`duegate sweep --test` sends each a sample."

func (e *exam) readDestinations(context.Context) {
	if e.secrets == nil {
		return
	}
	var err error
	if e.destinations, err = e.secrets.Destinations(); err != nil {
		e.fault("notices-invalid", fmt.Sprintf("No notice can be sent: %v.", err), "Mend the list. The gates work meanwhile.")
	} else if len(e.destinations) == 0 {
		e.judgeSilence()
	}
	e.unmatched = slices.Clone(e.destinations)
	if slices.ContainsFunc(e.destinations, func(d config.Destination) bool { return d.Kind == config.Issue }) {
		e.extras = append(e.extras, github.WriteIssues)
	}
}

// judgeSilence is for a service with no destination, whose faults only an alarm can tell of.
func (e *exam) judgeSilence() {
	const none = "No destination is set in DUEGATE_NOTIFY"
	switch {
	case e.AlarmTopic != "":
		e.ok("notices", none+", so faults are told only to the alarm topic.")
	case e.settings.MetricsListen != "":
		e.ok("notices", none+", so faults are told only by your alerts on the metrics.")
	default:
		e.warn("notices-nobody", none+" and no alarm topic is given, so nobody would be told that a job has stopped.",
			"Add a destination. Or set Terraform's alarm_topic_arn and pass it as --alarm-topic, or alert on serve's DUEGATE_METRICS_LISTEN.")
	}
}

func (e *exam) matchDestinations(repository string) {
	e.unmatched = slices.DeleteFunc(e.unmatched, func(d config.Destination) bool { return d.Filters.Cover(repository) })
}

// checkDestinations sends nothing, since people would see it.
func (e *exam) checkDestinations(context.Context) {
	var names []string
	for _, d := range e.destinations {
		names = append(names, d.Name)
		address, _ := url.Parse(d.URL) // The settings have been checked.
		switch atSlack := strings.EqualFold(address.Hostname(), "hooks.slack.com"); {
		case atSlack && d.Kind != config.Slack:
			e.fault("notices-kind", fmt.Sprintf("The URL of %s is Slack's, which refuses a signed webhook's body.", d.Name),
				`Give it "kind": "slack", and no secret.`)
		case address.Scheme == "http" && e.settings.SecretARN != "" && e.settings.Table != "":
			e.warn("notices-loopback", fmt.Sprintf("The URL of %s is on loopback, where a Lambda has no receiver.", d.Name),
				"Unless it is serve that reads this secret, give an https URL.")
		case d.Kind == config.Issue && e.secrets.GitHubToken != "":
			e.skip("notices-token", "Whether the token may write issues was not checked.", "`duegate sweep --test` opens and closes one.")
		}
	}
	if storeWasRead := e.asked != nil; storeWasRead {
		for _, d := range e.unmatched {
			e.warn("notices-unmatched", fmt.Sprintf("No clock is in the repositories of %s, so it will hear nothing.", d.Name),
				"Compare its repositories with those in `duegate status`.")
		}
	}
	if len(names) > 0 {
		e.ok("notices", fmt.Sprintf("DUEGATE_NOTIFY has %s. %s", strings.Join(names, ", "), trySamples))
	}
}
