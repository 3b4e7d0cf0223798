#!/usr/bin/env bash
# Fails if a name that core exported in the last release is gone or has changed. Run it from the module's root.
# The release's names are kept in a file, so the check needs no git history. At a release, --write renews that file.
set -euo pipefail

baseline=testdata/api/core.apidiff
# core.Format means "the format that this release writes", so raising it keeps its promise.
# The rest are fields of unexported types, which format 2 replaced. apidiff reaches them through Workflow.Gates.
allowed='- Format: value changed from 1 to 2
- grant.Attempt: removed
- grant.Ended: removed
- grant.First: removed
- grant.Proof: removed
- grant.Refused: removed
- runNote.Flags: removed'

if [[ ${1:-} == --write ]]; then
  mkdir -p "$(dirname "$baseline")"
  GOFLAGS=-trimpath exec apidiff -w "$baseline" ./core
fi

# apidiff succeeds whatever it finds.
changes=$(apidiff -incompatible "$baseline" ./core)
breaks=$(grep -vxF -e "$allowed" <<<"$changes" || true)
if [[ -n $breaks ]]; then
  printf 'These changes to core break programs written against the last release:\n%s\n' "$breaks" >&2
  exit 1
fi
echo "core keeps every name of the last release"
