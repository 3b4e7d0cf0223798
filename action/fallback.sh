# shellcheck shell=bash
# The ways to an answer without the service. Each writes $answer, and sets $failed if the step must fail.
# shellcheck disable=SC2034,SC2154 # answer.sh owns work, answer, mode and failed

answer_without_service() {
  local on_error trouble=
  on_error=$(input on_error)
  if [[ -f $work/trouble ]]; then
    trouble=$(<"$work/trouble")
  elif [[ $mode == select ]]; then
    trouble="Selecting by history needs the service, and no url is set."
  else
    on_error=check
  fi

  case $mode/$on_error in
    spend/*) stand_in false unavailable "The cost was not reported, so the estimate stands." ;;
    status/*)
      stand_in false unavailable "There is no status to show: the service did not answer."
      [[ $on_error != fail ]] || failed=true
      ;;
    decide/check) run_check ;;
    verify/check) run_verify ;;
    select/check | select/run) rotate ;;
    verify/*) stand_in false unavailable "Nothing was verified: the service did not answer, and on-error is $on_error." ;;
    */run) stand_in true unavailable "Running: the service did not answer, and on-error is run." ;;
    */skip) stand_in false unavailable "Skipping: the service did not answer, and on-error is skip." ;;
    */fail)
      stand_in false unavailable "Stopping: the service did not answer, and on-error is fail."
      failed=true
      ;;
  esac
  [[ -z $trouble ]] || add_trouble "$trouble"
}

# stand_in SHOULD_RUN CODE REASON
stand_in() {
  run_jq "stand_in(\$mode; \$run; \$code; \$reason)" -n \
    --arg mode "$mode" --argjson run "$1" --arg code "$2" --arg reason "$3" >"$answer"
}

# A mistake in the workflow turns the run red instead of spending on every tick.
refuse() {
  stand_in false bad_input "$1"
  failed=true
}

add_trouble() {
  edit_json "$answer" "add_trouble(\$trouble)" --arg trouble "$1"
}

run_check() {
  local status problem
  if ! run_program check --branch="$(asking_branch)" --sha="$(<"$work/commit")" || [[ $status -ne 0 ]]; then
    stand_in true unavailable "Running, because nothing could tell whether the job is due."
    add_trouble "duegate check gave no answer ($problem)."
  elif drop_default_tick "$(jq -r 'select(.code == "bad_input").reason' "$answer")"; then
    run_check
  fi
}

run_verify() {
  local status problem
  if run_program verify --json --repo="${GITHUB_REPOSITORY:-}" --branch="$(release_branch)" --commits="$(<"$work/commit")"; then
    case $status/$(jq -r .verdict "$answer") in
      0/pass | 1/refuse | 3/not_measured) return ;;
    esac
  fi
  if [[ $status -eq 2 ]]; then
    refuse "duegate verify refused the request ($problem)."
  else
    stand_in false unavailable "Nothing was verified: duegate verify gave no answer ($problem)."
  fi
}

# run_program COMMAND [--FLAG=DEFAULT]... adds the request's fields as flags, and succeeds if an answer came.
# It sets $status to the exit status, and $problem to what to say if that was no good.
run_program() {
  local command=$1 flag flags=()
  shift
  if [[ ! -x ${DUEGATE_PROGRAM:-} ]]; then
    status=127
    problem="there is no duegate on the PATH, and building one failed; see the log above"
    return 1
  fi
  while IFS= read -r -d '' flag; do
    flags+=("$flag")
  done < <(printf '%s\n' "$@" | run_jq "flags(\$request[0])" -j -R -s --slurpfile request "$work/request.json")

  status=0
  GH_TOKEN=${DUEGATE_TOKEN:-${GH_TOKEN:-}} "$DUEGATE_PROGRAM" "$command" "${flags[@]}" >"$answer" 2>"$work/stderr" || status=$?
  problem=$(excerpt "$work/stderr")
  problem="exit status $status${problem:+: $problem}"
  is_answer "$mode" "$answer"
}

# The service takes the branch from the token's claims. These two read the same facts from the environment.
asking_branch() {
  case ${GITHUB_REF:-} in
    refs/heads/* | refs/tags/*) printf '%s' "${GITHUB_HEAD_REF:-${GITHUB_REF#refs/*/}}" ;;
    *) printf '%s' "${GITHUB_HEAD_REF:-*}" ;;
  esac
}

release_branch() {
  if [[ -n ${GITHUB_HEAD_REF:-} || ${GITHUB_REF:-} == refs/heads/* ]]; then
    asking_branch
  else
    jq -r '.repository.default_branch // empty' "${GITHUB_EVENT_PATH:-}" 2>/dev/null || true
  fi
}

rotate() {
  local text=$work/candidates slurp=-Rs
  jq -j '.candidates // ""' "$work/request.json" >"$text"
  case $(head -c 1 "$text") in
    '[' | '{' | '"') slurp=-s ;;
  esac
  if ! run_jq "try rotation(\$request[0].limit; \$run) catch {mistake: .}" "$slurp" \
    --slurpfile request "$work/request.json" --argjson run "${GITHUB_RUN_NUMBER:-1}" "$text" >"$answer" 2>"$work/stderr"; then
    refuse "candidates: this is not valid JSON ($(excerpt "$work/stderr"))."
  elif ! is_answer select "$answer"; then
    refuse "$(jq -r .mistake "$answer")"
  fi
}
