# shellcheck shell=bash
# Shared by the action's steps. Everything here must run on bash 3.2, which macOS ships.
#
# The steps hand over through files in the directory $work:
#   inputs.json   the inputs that were given
#   request.json  those that are fields of the request
#   commit        the commit that the question is about
#   warning       what to add to the answer's warnings
#   refusal       why the request itself is wrong
#   trouble       why the service gave no answer
#   answer.json   the answer

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# Pasted into each program, because jq 1.8.2 crashes when one included file calls into another.
definitions=$(cat "$scripts"/{text,answer,request,rotation,bypass,status,publish}.jq)

# run_jq FILTER [JQ ARGUMENT]... runs jq with the definitions of this directory's .jq files.
run_jq() {
  local filter=$1
  shift
  jq "$definitions $filter" "$@"
}

# edit_json FILE FILTER [JQ ARGUMENT]...
edit_json() {
  local file=$1
  shift
  run_jq "$@" "$file" >"$file.next"
  mv "$file.next" "$file"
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

# drop_default_tick COMPLAINT takes the cron that fired out of the request, if the complaint is about it.
# GitHub has accepted that cron and nobody typed it as an input, so it must not fail the step.
drop_default_tick() {
  [[ $1 == *tick* && -z $(input tick) ]] && jq -e 'has("tick")' "$work/request.json" >/dev/null || return 1
  run_jq unreadable_tick -j "$work/request.json" >"$work/warning"
  edit_json "$work/request.json" 'del(.tick)'
}

# excerpt FILE prints the start of a program's complaint.
excerpt() {
  head -c 500 "$1" | tr -d '\000'
}
