name: Stand-in for actions/cache/save
description: Saves one file in $STUB_CACHE_DIR. It fails if STUB_CACHE_BROKEN is set.
inputs:
  key: {description: The entry's name, required: true}
  path: {description: The file, required: true}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        KEY: ${{ inputs.key }}
        FILE: ${{ inputs.path }}
      run: |
        test -z "$STUB_CACHE_BROKEN"
        cp "$FILE" "$STUB_CACHE_DIR/$KEY"
        echo "stub: saved $KEY"
