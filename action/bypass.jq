# The answers that the action gives by itself, so that a push or a pull request waits for no token, request or build.

# The names in gated-events, or nothing unless it is plainly a list of names: the service or the program judges the rest.
def gated_events:
  (.gated_events // (select(.bypass_events == null) | "schedule")) | strings | ascii_downcase
  | (if startswith("[") then try fromjson else [entries] end)
  | select(. == ["none"] or length > 0 and all(type == "string" and test("\\A[a-z_]+\\z") and (IN("all", "none") | not)));

# A tick or a dispatch is always put to the service, which holds other runs back while it works.
def bypass($event):
  select(.mode == "decide" and (.peek // "false" | ascii_downcase) == "false")
  | select($event | IN("", "schedule", "workflow_dispatch", "repository_dispatch") | not)
  | select(gated_events | all(. != $event))
  | (try (.scope // .path // "" | scope)) as $scope
  | decision(true; "bypassed"; "Running: the event \($event) is not among gated-events.")
  | .scope = $scope
  | .degraded = false;

# A model that crashed leaves no figure, and a workflow with no service keeps no books. Neither is a fault.
def nothing_to_report:
  select(.mode == "spend")
  | if .url == null then {reason: "No cost was reported, since no url is set."}
    elif .dollars == null then {reason: "No figure was given, so the estimate stands."}
    else empty
    end;
