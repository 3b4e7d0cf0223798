# Fuzzes the parser on each night after parser/ has changed, and otherwise once a month. Other commits do not count.
# Only the service remembers a fingerprint: without it, this runs every night.
name: Fuzz the parser

on:
  schedule:
    - cron: "47 2 * * *"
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
      run: ${{ steps.due.outputs.should_run }}
    steps:
      - uses: actions/checkout@v6
      - id: tree
        name: Fingerprint the directory
        # Git's id for a directory changes when anything in it does. If the directory is gone, this step fails.
        run: |
          tree=$(git rev-parse HEAD:parser)
          echo "id=$tree" >>"$GITHUB_OUTPUT"
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: fuzz
          step: Fuzz
          interval: 0
          idle-interval: 30d
          fingerprint: ${{ steps.tree.outputs.id }}

  fuzz:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Fuzz
        run: ./fuzz.sh parser
