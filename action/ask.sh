#!/usr/bin/env bash
# The action's first step: turns the inputs into a request, and puts it to the service if there is one.
# It leaves what happened in $work for answer.sh, and fails only if the runner lacks jq.
set -euo pipefail

if ! command -v jq >/dev/null; then
  if [[ ${DUEGATE_INPUT_MODE:-} == *[sS][pP][eE][nN][dD]* ]]; then
    echo "::warning title=duegate::The cost was not reported: the action needs jq, and this runner has none on its PATH."
    exit 0
  fi
  echo "::error title=duegate::The action needs jq, and this runner has none on its PATH."
  exit 1
fi

# shellcheck source=action/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=action/service.sh
source "$scripts/service.sh"

refuse() {
  printf '%s' "$1" >"$work/refusal"
  exit 0
}

# add_field NAME FILE takes a long field from a file, since an argument may hold only 128 KiB.
add_field() {
  edit_json "$work/request.json" "add_field(\$name; \$text)" --arg name "$1" --rawfile text "$2"
}

add_candidates_file() {
  local file
  file=$(input candidates_file)
  [[ -n $file ]] || return 0
  [[ -f $file && -r $file ]] || refuse "candidates-file: there is no readable file at $file."
  add_field candidates "$file"
}

add_ancestors() {
  local count
  count=$(input ancestors)
  [[ -n $count ]] || return 0
  git rev-list --first-parent --max-count=$((10#$count + 1)) "$(<"$work/commit")" -- >"$work/commits" 2>"$work/stderr" ||
    refuse "ancestors: git cannot list this run's commit; check out the repository first. $(excerpt "$work/stderr")"
  if [[ $(wc -l <"$work/commits") -le $((10#$count)) && $(git rev-parse --is-shallow-repository) == true ]]; then
    echo "::warning title=duegate::The checkout is too shallow to hold $count ancestors. Raise its fetch-depth."
  fi
  add_field commits "$work/commits"
}

work=$(mktemp -d "$RUNNER_TEMP/duegate.XXXXXXXX")
set_output work "$work"

run_jq inputs_given -n >"$work/inputs.json"
mistake=$(run_jq 'first(mistakes)' -r "$work/inputs.json")
[[ -z $mistake ]] || refuse "$mistake"

own_answer=$(run_jq "bypass(\$event), nothing_to_report" --arg event "${GITHUB_EVENT_NAME:-}" "$work/inputs.json")
if [[ -n $own_answer ]]; then
  echo "$own_answer" >"$work/answer.json"
  exit 0
fi

run_jq commit -j "$work/inputs.json" >"$work/commit"
run_jq request "$work/inputs.json" >"$work/request.json"
add_candidates_file
add_ancestors

mode=$(input mode)
url=$(input url)
if [[ -n $url ]]; then
  ask_service "$url" "$mode" "$(input audience)"
  [[ -f $work/trouble && $(input on_error) == check ]] || exit 0
fi
if [[ $mode == decide || $mode == verify ]]; then
  set_output needs-program true
fi
