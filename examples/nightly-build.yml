# A build on each night after a new commit or a failed build, and otherwise once a month.
name: Nightly build

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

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
      base: ${{ steps.due.outputs.last_success_sha }}
    steps:
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: build
          step: Build
          interval: 0 # on every tick,
          idle-interval: 30d # unless the last build passed on this same commit

  build:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - name: Build
        env:
          BASE: ${{ needs.gate.outputs.base }}
        run: |
          # The base is blank on the first night, and a force push can take it out of the history.
          if git merge-base --is-ancestor "$BASE" HEAD 2>/dev/null; then
            ./build.sh --since "$BASE"
          else
            ./build.sh
          fi
