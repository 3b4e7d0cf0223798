package lint

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"duegate/core/nearest"
	"duegate/internal/config"
	"duegate/internal/request"
	"duegate/internal/workflowfile"
)

const inputInvalid = "input-invalid"

// mode is how the service reads one kind of request.
type mode struct {
	required string
	// harm is what comes of a mistake in the inputs.
	harm string
	// standIns take the place of the fields that it cannot do without, where their values are not known.
	standIns request.Fields
	parse    func(request.Fields) (warnings []string, err error)
}

const gateFails = "The gate will fail"

var modes = map[string]mode{
	decide: {"job", gateFails, request.Fields{"job": "*"}, func(f request.Fields) ([]string, error) {
		ask, err := request.Decide(f, workflowfile.Tick)
		return ask.Warnings, err
	}},
	selecting: {"job", gateFails, request.Fields{"job": "*", "candidates": "[]"}, func(f request.Fields) ([]string, error) {
		ask, err := request.Select(f, workflowfile.Tick)
		return ask.Warnings, err
	}},
	"verify": {"workflows", gateFails, request.Fields{"workflows": "any.yml"}, func(f request.Fields) ([]string, error) {
		_, err := request.Verify(f, "", strings.Repeat("0", 40))
		return nil, err
	}},
	"status": {"url", gateFails, request.Fields{}, func(request.Fields) ([]string, error) { return nil, nil }},
	"spend": {"dollars", "The job will pass, but its cost will go unreported", request.Fields{"dollars": "0"}, func(f request.Fields) ([]string, error) {
		_, err := request.Spend(f)
		return nil, err
	}},
}

func (m mode) try(given request.Fields) (warnings []string, err error) {
	all := maps.Clone(m.standIns)
	maps.Copy(all, given)
	return m.parse(all)
}

func (g *gate) checkInputs() {
	m, knownMode := modes[g.mode]
	values := request.Fields{}
	for _, entry := range g.Get("with").Entries() {
		name := strings.ToLower(entry.Name())
		text, known := g.literal(name)
		switch {
		case !slices.Contains(request.Inputs(), name):
			g.report(entry, inputInvalid, Fault, "The action has no input %q, and will ignore it. The nearest is %q.", entry.Name(), nearest.Name(name, request.Inputs()))
		case !entry.IsScalar():
			g.report(entry, inputInvalid, Fault, "GitHub refuses a list or a mapping as the value of %s. Put it in quotes, or write | and an item a line.", name)
		case text == "" || !known:
		case slices.Contains(request.Settings, name):
			g.checkSetting(entry, name, text)
		case !knownMode:
		case !request.Mode(g.mode).Takes(name):
			g.report(entry, inputInvalid, Fault, "%s, since %s does not apply when mode is %s. Remove it, or change the mode.", m.harm, name, g.mode)
		case request.Sources[name] == "":
			values[request.FieldOf(name)] = text
		}
	}
	if !knownMode {
		return
	}
	if required := g.Input(m.required); m.required != "" && !g.given(m.required) && (!required.Given() || required.IsScalar()) {
		g.report(required, inputInvalid, Fault, "%s, since the input %s is required. Add it.", m.harm, m.required)
	}
	if g.mode == "spend" && !g.given("url") {
		g.report(g.Input("url"), inputInvalid, Fault, "%s, since only the service keeps books. Give this step the gate's url.", m.harm)
	}
	g.checkValues(m, values)
}

func (g *gate) checkSetting(entry workflowfile.Entry, name, text string) {
	harm := cmp.Or(modes[g.mode].harm, gateFails)
	if allowed := request.Choices[name]; allowed != nil && !slices.Contains(allowed, strings.ToLower(text)) {
		g.report(entry, inputInvalid, Fault, "%s, since %s is %q. Give one of %s.", harm, name, text, strings.Join(allowed, ", "))
	}
	if _, err := config.ParseURL(text); name == "url" && err != nil {
		g.report(entry, inputInvalid, Fault, "%s, since url is %q: %v. Give an address such as https://duegate.example.com.", harm, text, err)
	}
}

// checkValues reports every fault, though the parser names only the first, by taking each bad field away in turn.
func (g *gate) checkValues(m mode, values request.Fields) {
	input := func(field string) workflowfile.Entry { return g.Input(request.InputOf(field)) }
	warnings, err := m.try(values)
	for ; err != nil; warnings, err = m.try(values) {
		bad, _ := errors.AsType[*request.Error](err)
		if bad == nil {
			return
		}
		field, _, _ := strings.Cut(bad.Field, "[")
		if values[field] == nil {
			return
		}
		g.report(input(field), inputInvalid, Fault, "%s until this input is mended: %s: %v.", m.harm, request.InputOf(bad.Field), bad.Cause)
		delete(values, field)
	}
	if len(warnings) == 0 {
		return
	}
	// A warning belongs to the field that brings it about alone.
	for field, value := range values {
		alone, _ := m.try(request.Fields{field: value})
		for _, warning := range alone {
			if slices.Contains(warnings, warning) {
				g.report(input(field), inputInvalid, levelOf(field), "The service may not take %s as it was meant. %s", input(field).Name(), warning)
			}
		}
	}
}

// levelOf is a fault unless the value itself is read rightly, as a scope that is long is.
func levelOf(field string) Level {
	if slices.Contains([]string{"scope", "path", "candidates"}, field) {
		return Warning
	}
	return Fault
}

// permissions are those that the file gives the gate's job.
func (g *gate) permissions() workflowfile.Entry {
	return cmp.Or(g.Job.Get("permissions"), g.workflow.Get("permissions"))
}

func (g *gate) may(scope string, levels ...string) bool {
	granted := g.permissions()
	return slices.ContainsFunc(levels, func(level string) bool {
		return strings.EqualFold(granted.Text(), level+"-all") || strings.EqualFold(granted.Get(scope).Text(), level)
	})
}

// leftToCaller is true of a reusable workflow that names no permissions. Any other gets the repository's default, which never has id-token.
func (g *gate) leftToCaller() bool {
	return !g.permissions().Given() && g.workflow.On(workflowfile.Called)
}

func (g *gate) checkPermissions() {
	if g.leftToCaller() {
		return
	}
	granted := g.permissions()
	const id, mend = "permissions", " Add `actions: read` to its permissions."
	switch asksGitHub := g.asks() || g.mode == "verify"; {
	case !asksGitHub || g.hasOwnToken() || g.may("actions", "read", "write"):
	case granted.Given():
		g.report(granted, id, Fault, "Without the service, the job %q cannot read the run history."+mend, g.Job.ID)
	default:
		g.report(g.Job.Entry, id, Warning, "The job %q has the repository's default permissions, which may not let it read the run history."+mend, g.Job.ID)
	}
	if g.given("url") && !g.may("id-token", "write") {
		g.report(cmp.Or(granted, g.Job.Entry), id, Fault, "The job %q cannot prove who it is, so it will never reach the service. Add `id-token: write` to its permissions.", g.Job.ID)
	}
}

// hasOwnToken tells whether the gate reads GitHub with a token that the job's permissions do not govern.
func (g *gate) hasOwnToken() bool {
	token := g.Input("token")
	return g.given("token") && !token.Mentions("github.token") && !token.Mentions("secrets.github_token")
}
