# An audit that runs once a week. Set the repository variable AUDIT_INTERVAL (3d, 2w, daily) to change that.
name: Audit

on:
  schedule:
    - cron: "17 3 * * *" # daily, so that a lost or broken tick costs a day and not a week
  workflow_dispatch: # always runs

permissions:
  contents: read

jobs:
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
          job: audit
          step: Audit
          interval: ${{ vars.AUDIT_INTERVAL }} # seven days while it is unset

  audit:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }} # a broken gate must not skip the job
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Audit
        run: ./audit.sh
