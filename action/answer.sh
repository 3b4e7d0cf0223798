#!/usr/bin/env bash
# The action's last step: finds an answer if the service gave none, and publishes it.
set -euo pipefail

# shellcheck source=action/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=action/fallback.sh
source "$scripts/fallback.sh"

work=$DUEGATE_WORK
# The first step has said why it could not begin, and that it is no reason to fail.
[[ -n $work ]] || exit 0
answer=$work/answer.json
mode=$(input mode)
# Set to true when the step must fail.
failed=false

if [[ -f $work/refusal ]]; then
  refuse "$(<"$work/refusal")"
elif [[ ! -f $answer ]]; then
  answer_without_service
fi
if [[ -f $work/warning && $(jq -r .code "$answer") != bad_input ]]; then
  edit_json "$answer" "add_warning(\$warning)" --rawfile warning "$work/warning"
fi

if [[ $mode == verify && $(jq -r .verdict "$answer") != pass ]]; then
  failed=true
elif [[ $mode == spend ]]; then
  failed=false # The work is done, and its bookkeeping must not turn it red.
fi

run_jq "outputs(\$mode; \$delimiter)" -r --arg mode "$mode" --arg delimiter "$(random_delimiter)" "$answer" >>"$GITHUB_OUTPUT"
set_output answer_file "$answer"
run_jq "log_lines(\$mode; \$failed)" -r --arg mode "$mode" --argjson failed "$failed" "$answer"
if [[ -n ${GITHUB_STEP_SUMMARY:-} ]]; then
  run_jq "summary(\$mode; \$failed)" -r --arg mode "$mode" --argjson failed "$failed" "$answer" >>"$GITHUB_STEP_SUMMARY"
fi

[[ $failed == false ]]
