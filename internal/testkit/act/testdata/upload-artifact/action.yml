name: Stand-in for actions/upload-artifact
description: Keeps a folder under the run's id in $STUB_ARTIFACTS.
inputs:
  name: {description: The artifact's name.}
  path: {description: The folder.}
  retention-days: {description: Ignored.}
runs:
  using: composite
  steps:
    - shell: bash
      run: mkdir -p "$STUB_ARTIFACTS/$GITHUB_RUN_ID" && cp -R "${{ inputs.path }}" "$STUB_ARTIFACTS/$GITHUB_RUN_ID/${{ inputs.name }}"
