# From an answer to outputs, log lines and the step summary. Nothing leaves here without passing through text.jq.

def text_outputs: [
  "should_run", "reason", "code", "scope", "interval_days", "effective_interval_days", "cadence_days", "days_since",
  "last_run_at", "last_run_id", "last_success_sha", "last_success_run_id", "last_result", "last_result_run_id",
  "next_due_at", "source", "degraded", "verdict"
];

def list_outputs: ["warnings", "selected", "decisions", "workflows"];

def list($key): .[$key] | if type == "array" then . else [] end;

# Gives every mode a reason, and those that judge a should_run.
def completed($mode):
  if $mode == "verify" then .should_run = (.verdict == "pass")
  elif $mode == "select" then .reason //= "Selected \(.selected | length) of \(.decisions | length) candidates."
  elif $mode == "status" then .reason //= status_reason
  elif $mode == "spend" then .reason //= "Reported $\(.dollars)."
  else .
  end;

# The answer's own warnings, then those of its decisions.
def all_warnings:
  (list("warnings") | map(tostring)) as $own
  | $own[], (([list("decisions")[] | objects | list("warnings")[] | tostring] | unique) - $own)[];

# A degraded answer is never quiet.
def warnings_to_show: [all_warnings] as $all | if $all == [] and .degraded == true then [.reason] else $all end;

def outputs($mode; $delimiter):
  completed($mode)
  | (text_outputs[] as $key | [$key, (.[$key] | if . == null then "" else inert end)]),
    (list_outputs[] as $key | [$key, (list($key) | inert_json)])
  | "\(.[0])<<\($delimiter)\n\(.[1])\n\($delimiter)";

def headline($mode; $failed):
  if $mode == "verify" then .verdict | replace("_"; " ")
  elif $failed then "failed"
  elif $mode == "status" or $mode == "spend" then $mode
  elif .should_run then "run"
  else "skip"
  end;

def annotation($level): "::\($level) title=duegate::\(inert | replace("%"; "%25"))";

def log_lines($mode; $failed):
  completed($mode)
  | (warnings_to_show[] | annotation("warning")),
    if $failed then .reason | annotation("error") else "duegate: \(headline($mode; $failed)). \(.reason | inert)" end;

def table($headings; rows):
  [rows | map(if . == null then "" else tostring | .[:300] | markdown end)]
  | select(. != [])
  | ($headings, ($headings | map("---")), .[] | "| \(join(" | ")) |"), "";

def details($mode):
  if $mode == "verify" then
    table(["Workflow", "Verdict", "Run", "Commits back", "Conclusion"];
      list("workflows")[] | objects | [.file, .verdict, .run_id, .distance, .conclusion])
  elif $mode == "select" then
    table(["Scope", "Selected", "Code", "Last run", "Next due"];
      list("decisions") | map(objects) | sort_by(.should_run != true)[]
      | [.scope, (if .should_run == true then "yes" else "no" end), .code, .last_run_at, .next_due_at])
  elif $mode == "status" then status_story
  elif $mode == "spend" then empty
  else
    table(["Code", "Last run", "Next due", "Source"]; [.code, .last_run_at, .next_due_at, .source])
  end;

def summary($mode; $failed):
  completed($mode)
  | "### duegate: \(headline($mode; $failed))", "",
    (.reason | markdown), "",
    (all_warnings | "> **Warning:** \(markdown)", ""),
    details($mode);
