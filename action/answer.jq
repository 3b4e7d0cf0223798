# The shapes of answers.

def is_answer($mode):
  type == "object" and (.warnings | . == null or type == "array") and (
    if $mode == "verify" then
      (.verdict | IN("pass", "refuse", "not_measured")) and (.reason | type == "string") and (.workflows | type == "array")
    elif $mode == "select" then
      (.selected | type == "array" and all(type == "string")) and .should_run == (.selected != []) and (.decisions | type == "array")
    elif $mode == "status" then .clocks | type == "array" and all(type == "object")
    elif $mode == "spend" then .dollars | type == "number"
    else
      (.should_run | type == "boolean") and (.code | type == "string") and (.reason | type == "string")
    end);

def decision($run; $code; $reason): {
  should_run: $run, reason: $reason, interval_days: null, days_since: null, last_run_at: null, code: $code, scope: null,
  next_due_at: null, last_run_id: null, last_success_sha: null, last_success_run_id: null, last_result: null, last_result_run_id: null,
  effective_interval_days: null, cadence_days: null,
  source: "none", degraded: ($code != "bad_input"), warnings: []
};

# What the action says when neither the service nor the program has answered.
def stand_in($mode; $run; $code; $reason):
  decision($run; $code; $reason)
  | if $mode == "verify" then {verdict: "not_measured", reason, workflows: [], code, degraded, warnings}
    elif $mode == "select" then {should_run, selected: [], decisions: [], reason, code, degraded, warnings}
    elif $mode == "status" then {clocks: [], reason, code, degraded, warnings}
    elif $mode == "spend" then {reason, code, degraded, warnings: [select($code == "bad_input").reason]}
    else .
    end;

def add_warning($warning): .warnings = [$warning] + (.warnings // []);

def add_trouble($trouble): .degraded = true | add_warning($trouble);
