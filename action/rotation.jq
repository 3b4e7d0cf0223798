# A selection without the service: each run takes the next `limit` candidates, so all get a turn and the cost is bounded.

# The candidates come as plain text, or as JSON values of which any may be a list.
def entries:
  if type == "string" then replace("\r"; ",") | replace("\n"; ",") | split(",")[] | trimmed | select(. != "")
  else .[] | if type == "array" then .[] else . end
  end;

# Scopes reach a matrix and its shell, so they are held to the service's rule here too.
def scope:
  . as $entry
  | (if type == "object" then .scope // .path else . end)
  | (if type == "string" or type == "number" then tostring | trimmed else error("candidates: \($entry | quoted) names no scope.") end)
  | if IN("", "./") then ""
    else
      ltrimstr("./") | rtrimstr("/")
      | if test("\\A[A-Za-z0-9._/-]{1,160}\\z") and all(split("/")[]; IN("", ".", "..") | not) then .
        else error("candidates: \($entry | quoted) is not a scope, which is a relative path of up to 160 of A-Za-z0-9._-/.")
        end
    end;

def scopes:
  [entries | scope]
  | first(
      (select(length > 1000) | error("candidates: there are \(length), and at most 1,000 are allowed.")),
      (group_by(.)[] | select(length > 1) | error("candidates: \(.[0] | quoted) is listed twice.")),
      .);

def selection_limit:
  . // "256" | if test("^0*[1-9][0-9]{0,8}$") then tonumber else error("limit: \(quoted) is not a whole number above 0.") end;

def rotation($given_limit; $run_number):
  (. == "") as $blank
  | scopes as $scopes
  | ($scopes | length) as $count
  | ([($given_limit | selection_limit), $count] | min) as $limit
  | (($run_number - 1) * $limit) as $start
  | [range($limit) | $scopes[($start + .) % $count]] as $selected
  | ($selected | map({key: ., value: true}) | from_entries) as $is_selected
  | {
      should_run: ($selected != []),
      selected: $selected,
      decisions: [
        $scopes[] as $scope
        | if $is_selected[$scope] then decision(true; "unavailable"; "Its turn in the rotation.")
          else decision(false; "deferred"; "Not its turn in the rotation.")
          end
        | .scope = $scope
      ],
      reason: "Selected \($limit) of \($count) candidates by rotation, without their history.",
      code: "unavailable",
      degraded: true,
      warnings: [select($blank) | "No candidates were given, so nothing is selected. Pass [] if that is meant."]
    };
