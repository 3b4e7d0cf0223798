# From the action's inputs to a request. Values stay text: the service and the program read them.

def policy_fields: [
  "job", "step", "interval", "interval_days", "branch", "tick", "gated_events", "bypass_events", "counted_events",
  "force", "peek", "retry_interval", "max_retries", "failure_interval", "failure_limit", "idle_interval", "pool", "cost", "start_cron"
];

def inputs_of_mode: {
  decide: (policy_fields + ["scope", "path", "changed_at", "fingerprint"]),
  select: (policy_fields + ["candidates", "candidates_file", "limit"]),
  verify: ["workflows", "branch", "events", "commits", "ancestors", "max_age"],
  status: [],
  spend: ["dollars", "scope", "key"]
};

def without_settings: del(.mode, .url, .audience, .on_error);

def gates: .mode | IN("decide", "select");

def hyphenated: replace("_"; "-");

def inputs_given:
  {mode: "decide", on_error: "check", audience: "duegate"} + (
    $ENV
    | with_entries(
        select(.key | startswith("DUEGATE_INPUT_"))
        | {key: (.key | ltrimstr("DUEGATE_INPUT_") | ascii_downcase), value: (.value | trimmed)}
        | select(.value != "")))
  | (.mode, .on_error) |= ascii_downcase
  | if .url then .url |= sub("(?<last>[^/])/+$"; .last) else . end;

def is_safe_url:
  test("^(https://[^/?#@\\s]+|http://(localhost|127(\\.[0-9]+){3}|\\[::1\\])(:[0-9]+)?)(/[^?#\\s]*)?$"; "i");

# What is wrong with the inputs as a whole. Values are left to whoever answers.
def mistakes:
  .mode as $mode
  | inputs_of_mode[$mode] as $known
  | if $known == null then "mode: \($mode | quoted) is not decide, select, verify, status or spend."
    else
      (.on_error | select(IN("check", "run", "skip", "fail") | not) | "on-error: \(quoted) is not check, run, skip or fail."),
      (.url | strings | select(is_safe_url | not)
        | "url: \(quoted) is not an address such as https://duegate.example.com (plain http is only for loopback)."),
      (((without_settings | keys) - $known)[] | "\(hyphenated): this input does not apply when mode is \($mode)."),
      (select(gates and .job == null) | "job: name the job whose runs count."),
      (select($mode == "status" and .url == null) | "url: only the service keeps a status."),
      (select($mode == "verify" and .workflows == null) | "workflows: name the workflows that must have passed."),
      (select(.candidates and .candidates_file) | "candidates-file: give this or candidates, not both."),
      (select(.commits and .ancestors) | "ancestors: give this or commits, not both."),
      (.ancestors | strings | select(test("^[0-9]{1,3}$") | not) | "ancestors: \(quoted) is not a whole number from 0 to 999.")
    end;

# On a pull request GITHUB_SHA and the token name a merge commit, while GitHub lists the run under the head.
# A release that is held to another branch's runs is about the commit that was checked out, not about the head.
def pull_request_head:
  select(.mode != "verify" or (.branch // "*" | ltrimstr("refs/heads/") | IN("*", $ENV.GITHUB_HEAD_REF)))
  | $ENV.DUEGATE_PULL_REQUEST_HEAD | strings | select(. != "");

def commit: pull_request_head // $ENV.GITHUB_SHA // "";

# The service takes the commit from the token, so the head goes in the field that the commit is the default of.
def with_head($inputs):
  ($inputs | pull_request_head // null) as $head
  | if $head == null then .
    elif $inputs.mode == "verify" then .commits //= $head
    elif $inputs.mode == "decide" and .idle_interval and (.changed_at | not) then .fingerprint //= $head
    else .
    end;

# With start-cron, the cron that fired is only a backstop, and not how often the workflow ticks.
def request:
  ($ENV.DUEGATE_CRON // "") as $cron
  | (if gates and $cron != "" and .start_cron == null then {tick: $cron} else {} end) + without_settings
  | del(.candidates_file, .ancestors);

def unreadable_tick: "The cron that fired, \(.tick | quoted), could not be read, so ticks are taken to be daily. Give tick as a duration.";

# An empty file is an empty list, where a blank input may be a misspelt expression and gets a warning.
def add_field($name; $text): .[$name] = ($text | trimmed | if . == "" then "[]" else . end);

# From default flags, one a line, to the program's flags, each ended by a NUL. The request's fields replace defaults.
def flags($request):
  [$request | to_entries[] | "--\(.key | hyphenated)=\(.value)"] as $given
  | (split("\n")[] | select(. != "") | (split("=")[0] + "=") as $name | select(any($given[]; startswith($name)) | not)), $given[]
  | . + "\u0000";
