name: Stand-in for actions/cache/restore
description: Restores one file from $STUB_CACHE_DIR. It fails if STUB_CACHE_BROKEN is set.
inputs:
  key: {description: The entry's name, required: true}
  path: {description: The file, required: true}
outputs:
  cache-hit:
    description: "`true`, or blank"
    value: ${{ steps.restore.outputs.cache-hit }}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        KEY: ${{ inputs.key }}
        FILE: ${{ inputs.path }}
      run: |
        test -z "$STUB_CACHE_BROKEN"
        if [ -f "$STUB_CACHE_DIR/$KEY" ]; then
          mkdir -p "$(dirname "$FILE")"
          cp "$STUB_CACHE_DIR/$KEY" "$FILE"
          echo "cache-hit=true" >>"$GITHUB_OUTPUT"
          echo "stub: restored $KEY"
        fi
