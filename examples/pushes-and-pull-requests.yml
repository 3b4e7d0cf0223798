# A scan of every push and pull request, and of the default branch whenever a week has passed without one.
name: Scan

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "37 5 * * *"

permissions:
  contents: read

jobs:
  # Give this job no `if:`. GitHub would skip the jobs downstream of it too, and a skipped check reads as passed.
  gate:
    runs-on: ubuntu-slim
    permissions:
      id-token: write
      actions: read
    outputs:
      run: ${{ steps.due.outputs.should_run }}
    steps:
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: scan
          step: Scan
          interval: 7d
          gated-events: schedule # a push or a pull request runs at once, and asks nobody

  scan:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Scan
        run: ./scan.sh
