package action

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/config"
	"duegate/internal/request"
	"duegate/internal/storeless"
)

// inputs are what the workflow wrote under `with`.
type inputs struct {
	mode request.Mode
	// given has those that are not blank, by their names in action.yml.
	given map[string]string
}

func readInputs(env storeless.Runner) inputs {
	in := inputs{given: map[string]string{}}
	for _, name := range request.Inputs() {
		if value := (request.Fields{name: env("INPUT_" + strings.ToUpper(name))}).Text(name); value != "" {
			in.given[name] = value
		}
	}
	in.mode = request.Mode(in.choice("mode", string(request.Deciding)))
	return in
}

func (in inputs) has(name string) bool { return in.given[name] != "" }

func (in inputs) choice(name, byDefault string) string {
	return strings.ToLower(cmp.Or(in.given[name], byDefault))
}

// onError fails by default with a pool, since only the service knows whether the pool can pay.
func (in inputs) onError() string {
	if in.has("pool") {
		return in.choice("on-error", "fail")
	}
	return in.choice("on-error", "check")
}

func (in inputs) url() string { return strings.TrimRight(in.given["url"], "/") }

func (in inputs) asks() bool { return in.mode == request.Deciding || in.mode == request.Selecting }

func (in inputs) peeks() bool { return in.choice("peek", "false") == "true" }

// fields are the inputs that go into the request. They stay text, for whoever answers to judge.
func (in inputs) fields() request.Fields {
	fields := request.Fields{}
	for name, value := range in.given {
		if !slices.Contains(request.Settings, name) && request.Sources[name] == "" {
			fields[request.FieldOf(name)] = value
		}
	}
	return fields
}

// mistake is what is wrong with the inputs as a whole.
func (in inputs) mistake() error {
	for _, name := range request.Settings {
		if choices := request.Choices[name]; choices != nil && !slices.Contains(choices, in.choice(name, choices[0])) {
			last := len(choices) - 1
			return fmt.Errorf("%s: %.200q is not %s or %s", name, in.given[name], strings.Join(choices[:last], ", "), choices[last])
		}
	}
	if _, err := config.ParseURL(in.url()); in.has("url") && err != nil {
		return fmt.Errorf("url: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(in.given)) {
		if !in.mode.Takes(name) {
			return fmt.Errorf("%s: this input does not apply when mode is %s", name, in.mode)
		}
		if field := request.Sources[name]; in.has(field) {
			return fmt.Errorf("%s: give this or %s, not both", name, field)
		}
	}
	switch {
	case in.asks() && !in.has("job"):
		return errors.New("job: name the job whose runs count")
	case in.mode == request.Showing && !in.has("url"):
		return errors.New("url: only the service keeps a status")
	case in.mode == request.Verifying && !in.has("workflows"):
		return errors.New("workflows: name the workflows that must have passed")
	}
	return nil
}

// ownAnswer is for what nobody need be asked about.
func (in inputs) ownAnswer(event string) (answer, bool) {
	switch {
	case in.mode == request.Deciding:
		return in.bypass(event)
	case in.mode == request.Reporting && !in.has("url"):
		return answer{object: object{"reason": "No cost was reported, since no url is set."}}, true
	case in.mode == request.Reporting && !in.has("dollars"): // A model that crashed leaves no figure.
		return answer{object: object{"reason": "No figure was given, so the estimate stands."}}, true
	}
	return answer{}, false
}

// bypass answers an event outside gated-events, so that a push or a fork's pull request waits for no token and no request.
// A tick or a dispatch is always put to the service, which holds other runs back while it works.
func (in inputs) bypass(event string) (answer, bool) {
	if slices.Contains([]string{"", "schedule", "workflow_dispatch", "repository_dispatch"}, event) || in.has("bypass-events") && !in.has("gated-events") {
		return answer{}, false
	}
	// The rest of the policy is left out, since a mistake in it must not stop a push.
	fields := request.Fields{"job": "*", "gated_events": in.given["gated-events"], "peek": in.given["peek"]}
	ask, err := request.Decide(fields, core.Caller{Event: event})
	scope, scopeErr := request.ParseScope(cmp.Or(in.given["scope"], in.given["path"]))
	if err != nil || scopeErr != nil || len(ask.Warnings) > 0 || !ask.Bypasses() {
		return answer{}, false
	}
	a := standIn(in.mode, true, string(core.Bypassed), fmt.Sprintf("Running: the event %s is not among gated-events.", event))
	a.object["scope"] = scope
	return a, true
}
