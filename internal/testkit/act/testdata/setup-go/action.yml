name: Stand-in for actions/setup-go
description: Puts $STUB_GO_DIR on the PATH. It fails if that holds no Go.
inputs:
  go-version: {description: Only printed, required: true}
  cache: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.go-version }}
      run: |
        test -x "$STUB_GO_DIR/go"
        echo "$STUB_GO_DIR" >>"$GITHUB_PATH"
        echo "stub: installed Go $VERSION"
