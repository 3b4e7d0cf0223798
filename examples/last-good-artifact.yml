# A weekly fuzzer that goes on from the corpus of its last good run.
name: Fuzz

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
    outputs:
      run: ${{ steps.due.outputs.should_run }}
      good: ${{ steps.due.outputs.last_success_run_id }}
    steps:
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: fuzz
          step: Fuzz
          interval: 7d

  fuzz:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # to download from another run
    steps:
      - uses: actions/checkout@v6
      # The newest green run is most often a tick that skipped, and has no artifact. The gate names the last one that did the work.
      - name: Restore the corpus
        if: ${{ needs.gate.outputs.good != '' }} # blank until the first success
        uses: actions/download-artifact@v7
        with:
          name: corpus
          path: corpus
          run-id: ${{ needs.gate.outputs.good }}
          github-token: ${{ github.token }}
        continue-on-error: true # or an artifact that has expired would fail every run from then on
      - name: Fuzz
        run: ./fuzz.sh corpus
      - uses: actions/upload-artifact@v6
        with:
          name: corpus
          path: corpus
          retention-days: 60
