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
  gate:
    # Only ticks are held back, so no other event pays for this job. Every job below it needs !cancelled(): GitHub skips
    # a job with no status function if any job above it was skipped, and a skipped check reads as passed.
    if: github.event_name == 'schedule'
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
          counted-events: push # a push to main does the same scan, so it puts off the next tick's

  scan:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Scan
        run: ./scan.sh
