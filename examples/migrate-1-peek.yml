# Moving from the interval.py gate, step 1: it still decides, and duegate says when it would have decided otherwise.
# Make these changes in your existing workflow file, since run history belongs to the file's name.
name: Groom

on:
  schedule:
    - cron: "17 9 * * *"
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
      run: ${{ steps.old.outputs.should_run }}
    steps:
      - uses: actions/checkout@v6
      - id: old
        name: Ask the old gate
        env:
          GH_TOKEN: ${{ github.token }}
          INTERVAL: ${{ vars.GROOM_INTERVAL_DAYS }}
        run: |
          python3 .github/groom/interval.py --repo "$GITHUB_REPOSITORY" --workflow-file groom.yml \
            --current-run-id "$GITHUB_RUN_ID" --event-name "$GITHUB_EVENT_NAME" --interval-days "$INTERVAL" \
            --out "$RUNNER_TEMP/old.json"
          echo "should_run=$(jq .should_run "$RUNNER_TEMP/old.json")" >>"$GITHUB_OUTPUT"
      - id: new
        if: github.event_name == 'schedule' # a peek does not let a manual run through, and the old gate does
        continue-on-error: true
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: "*finder*"
          step: Run finder
          branch: "*" # as the old gate counts
          interval: ${{ vars.GROOM_INTERVAL_DAYS }}
          peek: true
      - name: Compare
        if: steps.new.outcome == 'success' && steps.new.outputs.should_run != steps.old.outputs.should_run
        env:
          REASON: ${{ steps.new.outputs.reason }}
        run: echo "::warning title=The gates disagree::duegate says $REASON"

  audit_find:
    name: Audit — finder
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Run finder
        run: ./find.sh
