name: Stand-in for actions/download-artifact
description: Fetches what the stand-in for upload-artifact kept, and fails if that run kept nothing.
inputs:
  name: {description: The artifact's name.}
  path: {description: The folder to make.}
  run-id: {description: The run that uploaded it.}
  github-token: {description: Ignored.}
runs:
  using: composite
  steps:
    - shell: bash
      run: cp -R "$STUB_ARTIFACTS/${{ inputs.run-id }}/${{ inputs.name }}" "${{ inputs.path }}"
