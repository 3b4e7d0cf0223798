# A repository's status as Markdown: what `duegate why` tells an operator.

def most_clocks_told: 50;

def needs_attention: (.underlying_health // .health) | IN("ok", "paused", "retired") | not;

def status_reason:
  "Clocks: \(.clocks | length)\(if .next then " or more" else "" end). In need of attention: \(.clocks | map(select(needs_attention)) | length).";

def minute: tostring | .[:16] | replace("T"; " ") + " UTC";

def clock_title:
  [.workflow, "job \(.job | tostring | replace("\n"; " | "))", (.scope | select(. != "") | "scope \(.)"), (.branch | select(. != "*") | "on \(.)")]
  | join(", ");

def answer_sentence:
  (if .should_run then "run" else "skip" end) as $told
  | if .count == 1 then "Run \(.run_id) was told to \($told). \(.reason)"
    else "\(.count) asks were told to \($told), the last by run \(.run_id) at \(.last_at | minute). \(.reason)"
    end;

def next_sentence:
  if .underlying_health == "retired" then "Nothing asks about it any more."
  elif .next_start_at then "duegate next starts it at \(.next_start_at | minute)."
  elif .next_due_at then "It is due from \(.next_due_at | minute)."
  else "It has never run, so it is due."
  end;

def clock_story:
  "#### \("\(clock_title): \(.health)" | .[:500] | markdown)", "",
  ((.answers // []) | reverse[] | "- \("\(.first_at | minute): \(answer_sentence)" | .[:1000] | markdown)"), "",
  ([(.last_run_at | values | "The last real run began at \(minute)."), (.last_failed_at | values | "The last failure was at \(minute)."),
    next_sentence, (.hint | values)] | join(" ") | .[:2000] | markdown), "";

# Those that need attention come first, since a summary holds only 1 MiB.
def status_story:
  (.unreadable[]? | "> **Warning:** \("\(.record): \(.error)" | markdown)", ""),
  (.clocks | map(select(needs_attention)) + map(select(needs_attention | not)) | .[:most_clocks_told][] | clock_story),
  (.clocks | length - most_clocks_told | select(. > 0) | "The answer file has \(.) more.", "");
