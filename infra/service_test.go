//go:build integration

package infra_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"duegate/core"
	"duegate/internal/config/secrets"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/testkit/emulator"
)

var serviceProgram = flag.String("service-with", "terraform", "the program that applies the service: terraform or tofu")

// resource holds the attributes that these tests read, of any type of resource in the state.
type resource struct {
	ARN, Name, Filename, Role, Policy string
	// Input is text in an event's target.
	Input        any
	FunctionName string `json:"function_name"`
	Environment  []struct{ Variables map[string]string }
}

// deployment is the service module, applied to moto.
type deployment struct {
	*workspace
	moto      *emulator.Moto
	resources map[string]resource
}

func deploy(t *testing.T, github *sandbox.GitHub) *deployment {
	t.Helper()
	d := &deployment{moto: emulator.StartMoto(t), resources: map[string]resource{}}
	d.workspace = newWorkspace(t, *serviceProgram, "service", d.moto.Env(), map[string]any{
		"owner_id": sandbox.OwnerID, "oidc_issuer": github.URL, "github_api_url": github.URL,
		"dist_dir": emulator.BuildZips(t), "architecture": strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1),
	})
	d.apply()

	var state struct {
		Values struct {
			RootModule struct {
				ChildModules []struct {
					Resources []struct {
						Address string
						Values  resource
					}
				} `json:"child_modules"`
			} `json:"root_module"`
		}
	}
	must(t, json.Unmarshal(d.run("show", "-json"), &state))
	for _, r := range state.Values.RootModule.ChildModules[0].Resources {
		d.resources[strings.TrimPrefix(r.Address, "module.service.")] = r.Values
	}
	return d
}

func (d *deployment) function(name string) resource {
	return d.resources[`aws_lambda_function.function["`+name+`"]`]
}

// start runs a function's zip with its applied environment. Its name is its access key, which marks its calls.
func (d *deployment) start(name string) *emulator.Lambda {
	function := d.function(name)
	env := append(d.moto.Env(), "AWS_ACCESS_KEY_ID="+name)
	for variable, value := range function.Environment[0].Variables {
		env = append(env, variable+"="+value)
	}
	return emulator.StartLambda(d.t, function.FunctionName, function.Filename, env)
}

// policy is that of the role that a function runs as.
func (d *deployment) policy(name string) string {
	for address, r := range d.resources {
		if strings.HasPrefix(address, "aws_iam_role_policy.") && strings.HasSuffix(d.function(name).Role, "/"+r.Role) {
			return r.Policy
		}
	}
	d.t.Fatalf("the role of %s has no policy", name)
	return ""
}

// wantLeastPrivilege checks that the role allows each call that its function made, and that none of it goes unused.
func (d *deployment) wantLeastPrivilege(name string) {
	calls := slices.DeleteFunc(d.moto.Calls(), func(call emulator.Call) bool { return call.AccessKeyID != name })
	if lacking := denied(d.t, d.policy(name), calls); len(lacking) > 0 {
		d.t.Errorf("IAM would refuse %s: %v", name, lacking)
	}
	if !slices.ContainsFunc(calls, func(call emulator.Call) bool { return call.Operation == "TransactWriteItems" }) {
		d.t.Errorf("%s made no transaction, so what one needs went unchecked", name)
	}
	for _, grant := range grants(d.t, d.policy(name)) {
		used := slices.ContainsFunc(calls, func(call emulator.Call) bool { return slices.Contains(needs(d.t, call), grant) })
		// Lambda itself writes the logs.
		if !used && !strings.HasPrefix(grant.Action, "logs:") {
			d.t.Errorf("%s never needed %v", name, grant)
		}
	}
}

// wantAlarmOnlyForLostWork plays what reaches the functions while their secret is still empty.
func (d *deployment) wantAlarmOnlyForLostWork() {
	decide, record := d.start("decide"), d.start("record")
	for _, c := range []struct {
		function            *emulator.Lambda
		method, path, event string
		alarms              bool
	}{
		{decide, http.MethodGet, "/healthz", "", false},
		{record, http.MethodPost, "/v1/webhook", "ping", false},
		{decide, http.MethodPost, "/v1/decide", "", true},
		{record, http.MethodPost, "/v1/webhook", "workflow_run", true},
	} {
		request, reply := httptest.NewRequest(c.method, c.path, nil), httptest.NewRecorder()
		request.Header.Set("X-GitHub-Event", c.event)
		if c.function.ServeHTTP(reply, request); reply.Code != http.StatusServiceUnavailable || !strings.Contains(reply.Body.String(), "duegate setup") {
			d.t.Errorf("%s %s = %d %s; want a 503 that says what to run", c.path, c.event, reply.Code, reply.Body)
		}
		if metrics := c.function.Metrics(); (len(metrics) > 0) != c.alarms {
			d.t.Errorf("after %s %s the metrics are %v; want an alarm: %t", c.path, c.event, metrics, c.alarms)
		}
	}
	wantMetric(d.t, decide, "duegate ServerErrors FunctionName=duegate-decide", 1)
	wantMetric(d.t, record, "duegate ServerErrors FunctionName=duegate-record", 1)
}

func TestIntegrationServiceAppliesRunsAndIsDestroyed(t *testing.T) {
	github, err := sandbox.Start(time.Now)
	must(t, err)
	defer github.Close()
	d := deploy(t, github)
	var outputs struct {
		Table     string
		SecretARN string `json:"secret_arn"`
	}
	d.outputs(&outputs)

	d.wantAlarmOnlyForLostWork()

	inbox := startInbox(t)
	secret, err := json.Marshal(map[string]any{
		"DUEGATE_NOTIFY": []any{map[string]any{"kind": "slack", "url": inbox.URL + hiddenPath, "healths": []string{"failing"}}},
		"DUEGATE_APP_ID": sandbox.AppID, "DUEGATE_APP_PRIVATE_KEY": sandbox.AppKeyPEM(), "DUEGATE_WEBHOOK_SECRET": sandbox.WebhookSecret,
	})
	must(t, err)
	must(t, secrets.New(d.moto.Config, outputs.SecretARN).Write(t.Context(), secret))

	decide, record := d.start("decide"), d.start("record")
	playTicks(t, github, rig.NewClient(decide.URL), rig.NewClient(record.URL))
	_, err = record.Invoke(emulator.ScheduledEvent())
	must(t, err)
	// The alarms and the dashboard read these names.
	wantMetric(t, decide, "duegate DegradedAnswers FunctionName=duegate-decide", 1)
	for metric, want := range map[string]float64{
		"Sweeps": 1, "ClocksOk": 4, "ClocksPaused": 0, "ClocksRetired": 0, "ClocksSilent": 0, "ClocksMiswired": 0, "ClocksFailing": 0,
		"ClocksDeclined": 0, "ClocksOverdue": 0,
	} {
		wantMetric(t, record, fmt.Sprintf("duegate %s FunctionName=duegate-record", metric), want)
	}
	d.playNotices(github, inbox, decide, record)
	d.playStarts(github, decide, record)
	d.wantLeastPrivilege("decide")
	d.wantLeastPrivilege("record")
	d.playConsole(github)

	d.run("destroy", "-auto-approve")
	tables, err := dynamodb.NewFromConfig(d.moto.Config).ListTables(t.Context(), nil)
	must(t, err)
	if len(tables.TableNames) > 0 {
		t.Errorf("after a destroy there are still the tables %q", tables.TableNames)
	}
}

// playTicks takes both functions through every kind of call that they make to AWS.
func playTicks(t *testing.T, github *sandbox.GitHub, decide, record rig.Client) {
	ask := func(repo *sandbox.Repo, pool string, code core.Code, source core.Source) *sandbox.Run {
		t.Helper()
		run := repo.Start(sandbox.Spec{})
		answer, err := decide.Decide(run, rig.Fields{"job": "audit", "step": "Audit", "pool": pool})
		if err != nil || answer.Code != code || answer.Source != source {
			t.Fatalf("%s was answered %+v, %v; want %s from %s", repo.Name, answer, err, code, source)
		}
		return run
	}

	api := github.AddRepo("acme/api")
	first := ask(api, "", core.FirstRun, core.FromGitHub)
	must(t, record.Deliver(first.Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))))
	api.TakeCalls()
	second := ask(api, "", core.NotDue, core.FromCache)
	if calls := api.TakeCalls(); len(calls) > 0 {
		t.Errorf("a cached skip called GitHub: %q", calls)
	}
	if clocks, err := decide.Status(second); err != nil || len(clocks) != 1 {
		t.Errorf("status = %+v, %v; want one clock", clocks, err)
	}

	// Charging a pool is decide's transaction, and the refund for a skipped job is record's.
	charged := ask(github.AddRepo("acme/web"), "llm", core.FirstRun, core.FromGitHub)
	must(t, record.Deliver(charged.Finish(sandbox.Job("audit", "skipped"))))

	// Both functions write the books. A report after the webhook is decide's to fold into them.
	paid := ask(github.AddRepo("acme/model"), "tokens", core.FirstRun, core.FromGitHub)
	must(t, record.Deliver(paid.Finish(sandbox.Job("audit", "success", sandbox.Step("Audit", "success")))))
	if outside, err := decide.Spend(paid, rig.Fields{"dollars": 2.5}); err != nil || outside != 2.5 {
		t.Errorf("the report of $2.50 gave %v, %v", outside, err)
	}

	unreadable := github.AddRepo("acme/docs")
	unreadable.Fail(sandbox.Fault{Status: http.StatusForbidden})
	ask(unreadable, "", core.HistoryUnreadable, core.FromGitHub)
}

func wantMetric(t testing.TB, function *emulator.Lambda, metric string, want float64) {
	t.Helper()
	metrics := function.Metrics()
	if got, published := metrics[metric]; !published || got != want {
		t.Errorf("want %s at %v, among %v", metric, want, metrics)
	}
}
