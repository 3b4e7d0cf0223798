# A slow suite that runs every third night, and on the next night after a failure. release.yml is held to it.
name: Nightly suite

on:
  schedule:
    - cron: "53 0 * * *"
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
    steps:
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: suite
          step: Test
          interval: 3d
          retry-interval: 1d

  suite:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Test
        run: ./suite.sh
