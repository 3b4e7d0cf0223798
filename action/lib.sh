# shellcheck shell=bash
# Shared by the action's steps. Everything here must run on bash 3.2, which macOS ships.
#
# The steps hand over through files in the directory $work:
#   inputs.json   the inputs that were given
#   request.json  those that are fields of the request
#   refusal       why the request itself is wrong
#   trouble       why the service gave no answer
#   answer.json   the answer

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# Pasted into each program, because jq 1.8.2 crashes when one included file calls into another.
definitions=$(cat "$scripts"/{text,answer,request,rotation,publish}.jq)

# run_jq FILTER [JQ ARGUMENT]... runs jq with the definitions of this directory's .jq files.
run_jq() {
  local filter=$1
  shift
  jq "$definitions $filter" "$@"
}

# set_output NAME VALUE
set_output() {
  local delimiter
  delimiter=$(random_delimiter)
  printf '%s<<%s\n%s\n%s\n' "$1" "$delimiter" "$2" "$delimiter" >>"$GITHUB_OUTPUT"
}

random_delimiter() {
  echo "duegate_$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
}

# input NAME prints an input, or nothing if it was not given.
input() {
  jq -r --arg name "$1" '.[$name] // empty' "${work:?}/inputs.json"
}

# is_answer MODE FILE succeeds if the file holds one proper answer, as a proxy's error page does not.
is_answer() {
  run_jq "length == 1 and (.[0] | is_answer(\$mode))" -e -s --arg mode "$1" "$2" >/dev/null 2>&1
}

# excerpt FILE prints the start of a program's complaint.
excerpt() {
  head -c 500 "$1" | tr -d '\000'
}
