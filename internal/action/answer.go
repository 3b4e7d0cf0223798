package action

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"duegate/core"
	"duegate/core/release"
	"duegate/internal/request"
)

// unavailable is the code of an answer that rests on neither the service nor the history.
const unavailable = "unavailable"

// object is decoded JSON. An answer is kept so, because the service may be newer than the action, and answer_file must lose nothing.
type object map[string]any

// decodeObject returns nil unless the text is one JSON object. Numbers keep their digits.
func decodeObject(text []byte) (o object) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); !json.Valid(text) || decoder.Decode(&o) != nil {
		return nil
	}
	return o
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value here came from JSON, or is one of core's answers.
	return strings.TrimSuffix(text.String(), "\n")
}

func objectOf(value any) object {
	o, _ := value.(map[string]any)
	return o
}

func textOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return encode(value)
}

func (o object) text(key string) string { return textOf(o[key]) }

func (o object) list(key string) []any {
	if list, ok := o[key].([]any); ok {
		return list
	}
	return []any{}
}

func (o object) objects(key string) (objects []object) {
	for _, item := range o.list(key) {
		if object := objectOf(item); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isListOf[T any](value any) bool {
	list, ok := value.([]any)
	return ok && !slices.ContainsFunc(list, func(item any) bool { return !is[T](item) })
}

// answer is what the step publishes.
type answer struct {
	object
	failsStep bool
}

func answerOf(value any) answer { return answer{object: decodeObject([]byte(encode(value)))} }

// fits tells an answer of this mode from anything else that a 200 may carry, such as a proxy's page.
func (a answer) fits(mode request.Mode) bool {
	o := a.object
	if o["warnings"] != nil && !is[[]any](o["warnings"]) {
		return false
	}
	switch mode {
	case request.Verifying:
		return slices.Contains([]release.Verdict{release.Pass, release.Refuse, release.NotMeasured}, release.Verdict(o.text("verdict"))) &&
			is[string](o["reason"]) && is[[]any](o["workflows"])
	case request.Selecting:
		return isListOf[string](o["selected"]) && o["should_run"] == (len(o.list("selected")) > 0) && is[[]any](o["decisions"])
	case request.Showing:
		return isListOf[map[string]any](o["clocks"])
	case request.Reporting:
		return is[json.Number](o["dollars"])
	}
	return is[bool](o["should_run"]) && is[string](o["code"]) && is[string](o["reason"])
}

func (a answer) skips() bool { return a.object["should_run"] == false && !a.failsStep }

// warn puts warnings before the answer's own.
func (a answer) warn(warnings ...string) {
	for _, warning := range slices.Backward(warnings) {
		a.object["warnings"] = append([]any{warning}, a.list("warnings")...)
	}
}

func (a answer) degrade(warning string) {
	a.object["degraded"] = true
	a.warn(warning)
}

// standIn has the shape of the mode's answers, and knows nothing of the history.
func standIn(mode request.Mode, run bool, code, reason string) answer {
	a := answer{object: object{}}
	switch mode {
	case request.Verifying:
		a.object = object{"verdict": string(release.NotMeasured), "workflows": []any{}}
	case request.Selecting:
		a.object = object{"should_run": run, "selected": []any{}, "decisions": []any{}}
	case request.Showing:
		a.object = object{"clocks": []any{}}
	case request.Reporting:
	default:
		for key := range answerOf(core.Decision{}).object {
			a.object[key] = nil
		}
		a.object["should_run"], a.object["source"] = run, string(core.FromNothing)
	}
	a.object["code"], a.object["reason"], a.object["degraded"], a.object["warnings"] = code, reason, code == unavailable, []any{}
	return a
}

// refusal turns the run red for a mistake in the workflow, which would otherwise spend on every tick.
func refusal(mode request.Mode, reason string) answer {
	a := standIn(mode, false, string(core.BadInput), reason)
	if a.failsStep = true; mode == request.Reporting {
		a.warn(reason)
	}
	return a
}
