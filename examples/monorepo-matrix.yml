# Audits the directories under services/, five a night, those that have waited longest first. Forty take eight nights.
name: Audit services

on:
  schedule:
    - cron: "41 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-slim
    permissions:
      id-token: write
      actions: read
      contents: read
    outputs:
      selected: ${{ steps.due.outputs.selected }}
    steps:
      - uses: actions/checkout@v6
      - name: List the directories
        run: ls -d services/*/ >"$RUNNER_TEMP/directories"
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          mode: select
          job: audit
          step: Audit
          interval: 7d
          candidates-file: ${{ runner.temp }}/directories
          limit: 5

  audit:
    name: "audit (scoped: ${{ matrix.scope }})" # the marker gives each directory its own clock
    needs: gate
    if: ${{ needs.gate.outputs.selected != '[]' }} # an empty matrix is an error
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # or one failure cancels the other four
      matrix:
        scope: ${{ fromJSON(needs.gate.outputs.selected) }}
    steps:
      - uses: actions/checkout@v6
      - name: Audit
        env:
          SCOPE: ${{ matrix.scope }}
        run: ./audit.sh "$SCOPE"
