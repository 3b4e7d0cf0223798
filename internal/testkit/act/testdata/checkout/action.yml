name: Stand-in for actions/checkout
description: act copies the test's repository itself, and comes here only when asked for another repository or ref.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        echo "only the run's own commit can be checked out in a test" >&2
        exit 1
