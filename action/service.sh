# shellcheck shell=bash
# Talks to the OIDC token endpoint and to the service.

attempts=3

# ask_service URL MODE AUDIENCE leaves one of answer.json, refusal and trouble in $work.
ask_service() {
  local url=$1 mode=$2 audience=$3 token status problem

  if [[ -z ${ACTIONS_ID_TOKEN_REQUEST_URL:-} || -z ${ACTIONS_ID_TOKEN_REQUEST_TOKEN:-} ]]; then
    echo 'This job has no OIDC token to show the service: give it "permissions: id-token: write".' >"${work:?}/trouble"
    return
  fi
  if ! with_retries fetch_token "$audience"; then
    printf 'GitHub gave this job no OIDC token (%s).' "$problem" >"$work/trouble"
    return
  fi
  if with_retries send_request "$url/v1/$mode" "$mode"; then
    mv "$work/body" "$work/answer.json"
    return
  fi
  if [[ $status == 400 ]] && drop_default_tick "$problem"; then
    ask_service "$@"
    return
  fi
  case $status in
    401 | 403) printf 'The service did not accept the OIDC token (%s).' "$problem" >"$work/trouble" ;;
    429 | [!4]??) printf 'The service gave no answer (%s).' "$problem" >"$work/trouble" ;;
    *) printf 'The service refused the request (%s).' "$problem" >"$work/refusal" ;;
  esac
}

# Asking twice is safe: a run that holds a grant gets the same answer again, and is charged once.
# A report of cost replaces the one before it.
with_retries() {
  local attempt=1
  until "$@"; do
    case $status in
      429) ;;
      3?? | 4??) return 1 ;;
    esac
    if [[ $attempt -eq $attempts ]]; then
      problem="$problem; $attempts attempts"
      return 1
    fi
    sleep "$attempt"
    attempt=$((attempt + 1))
  done
}

# fetch_token AUDIENCE sets $token.
fetch_token() {
  local separator='?'
  [[ $ACTIONS_ID_TOKEN_REQUEST_URL != *\?* ]] || separator='&'
  send "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" --max-time 10 \
    --url "$ACTIONS_ID_TOKEN_REQUEST_URL${separator}audience=$(jq -rn --arg audience "$1" '$audience | @uri')" || return 1
  token=$(jq -r '.value | strings' "$work/body" 2>/dev/null) || token=
  rm -f "$work/body"
  problem="HTTP 200 without a token"
  [[ -n $token && $token != *[![:graph:]]* ]]
}

# send_request URL MODE
send_request() {
  local request=(--url "$1" --header 'Content-Type: application/json' --header 'Expect:' --data-binary "@$work/posted.json")
  [[ $2 != status ]] || request=(--url "$1?answers=true&limit=1000")
  run_jq "with_head(\$inputs[0])" --slurpfile inputs "$work/inputs.json" "$work/request.json" >"$work/posted.json"
  # The service answers within 25 seconds, whatever hangs behind it.
  send "$token" --max-time 30 "${request[@]}" || return 1
  problem="HTTP 200, but not an answer of duegate's"
  is_answer "$2" "$work/body"
}

# send BEARER [CURL ARGUMENT]... writes the response to $work/body, sets $status, and sets $problem unless that is 200.
# The bearer goes through standard input, because any process on the runner can read arguments.
send() {
  local bearer=$1 message
  shift
  : >"$work/body"
  if ! status=$(printf 'header = "Authorization: Bearer %s"\n' "$bearer" |
    curl --disable --config - --silent --show-error --globoff --connect-timeout 5 --user-agent duegate-action \
      --output "$work/body" --write-out '%{http_code}' "$@" 2>"$work/stderr"); then
    status=000
    problem=$(excerpt "$work/stderr")
    return 1
  fi
  [[ $status != 200 ]] || return 0
  message=$(jq -r '(.error.message? // .message) | strings | .[:1000] | rtrimstr(".")' "$work/body" 2>/dev/null) || message=
  problem="HTTP $status${message:+: $message}"
  return 1
}
