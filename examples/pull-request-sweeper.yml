# Visits each open pull request hourly, every six hours after a day without a push, and daily after a week.
name: Sweep pull requests

on:
  schedule:
    - cron: "7 * * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-slim
    permissions:
      id-token: write
      actions: read
      pull-requests: read
    outputs:
      selected: ${{ steps.due.outputs.selected }}
    steps:
      - name: List the open pull requests
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        # The head commit tells what changed. updatedAt would not do: the sweep's own comment moves it.
        run: |
          gh pr list --repo "$GITHUB_REPOSITORY" --limit 1000 --json number,headRefOid |
            jq 'map({scope: "pr/\(.number)", fingerprint: .headRefOid})' >"$RUNNER_TEMP/pulls.json"
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          mode: select
          job: sweep
          step: Sweep
          interval: 1h
          idle-interval: 6h after 1d, 1d after 7d
          candidates-file: ${{ runner.temp }}/pulls.json
          limit: 20

  sweep:
    needs: gate
    if: ${{ needs.gate.outputs.selected != '[]' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - name: Sweep
        env:
          GH_TOKEN: ${{ github.token }}
          SELECTED: ${{ needs.gate.outputs.selected }}
        # This job's success counts for every selected scope, so the loop serves them all, and fails if any did.
        run: |
          status=0
          for scope in $(jq -r '.[]' <<<"$SELECTED"); do
            ./sweep.sh "${scope#pr/}" || status=1
          done
          exit "$status"
