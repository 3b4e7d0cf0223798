#!/usr/bin/env bash
# Provides the duegate program that answers when the service does not.
#   locate  outputs `program`; if that does not exist yet, `cache-key`; and if there is no Go, the version as `missing-go`
#   build   builds check and verify from the action's own checkout into $DUEGATE_PROGRAM
set -euo pipefail

# shellcheck source=action/lib.sh
source "$(dirname "$0")/lib.sh"

source_hash() {
  local sum=(sha256sum)
  command -v sha256sum >/dev/null || sum=(shasum -a 256)
  find go.mod go.sum action/program.sh cmd core internal -type f ! -name '*_test.go' -exec "${sum[@]}" {} + |
    LC_ALL=C sort | "${sum[@]}" | head -c 32
}

locate() {
  local program key word version
  if program=$(command -v duegate); then
    set_output program "$program"
    return
  fi

  cd "$scripts/.."
  key=duegate-$RUNNER_OS-$RUNNER_ARCH-$(source_hash)
  program=$RUNNER_TEMP/$key/duegate
  set_output program "$program"
  # An earlier step of this job may have used the action already.
  [[ ! -x $program ]] || return 0

  set_output cache-key "$key"
  if ! command -v go >/dev/null; then
    while read -r word version; do
      [[ $word != go ]] || set_output missing-go "$version"
    done <go.mod
  fi
}

build() {
  cd "$scripts/.."
  # The job's own Go settings are for its own code, and its Go may be older than go.mod asks.
  # A workflow waits for the build, and the program waits for GitHub, so the compiler's optimisations are off.
  if GOOS='' GOARCH='' GOFLAGS='' GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
    go build -buildvcs=false -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' -o "$DUEGATE_PROGRAM" ./cmd/duegate-check; then
    set_output built true
  fi
}

case ${1:-} in
  locate) locate ;;
  build) build ;;
  *)
    echo "usage: $0 locate|build" >&2
    exit 2
    ;;
esac
