# A weekly review by a model, which tells the books what the model cost. To hold it to a budget, set the repository
# variable REVIEW_POOL to one of the service's pools.
name: Review

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch: # always runs, and its cost counts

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
          job: review
          step: Review
          interval: 7d
          cost: 8 # dollars a review, until the run reports its own figure
          pool: ${{ vars.REVIEW_POOL }}

  review:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # to report the cost
    steps:
      - uses: actions/checkout@v6
      - name: Review
        run: ./review.sh # or anthropics/claude-code-action, which writes the file below

      # A review that failed or was cancelled has cost money too. One that crashed leaves no result, or no file:
      # the figure is then blank, never 0, and the gate's `cost` stands.
      - name: Read the model's cost
        id: cost
        if: always()
        run: |
          log="$RUNNER_TEMP/claude-execution-output.json"
          dollars=$(jq 'map(select(.type == "result")) | last | .total_cost_usd | numbers' "$log") || dollars=""
          echo "dollars=$dollars" >>"$GITHUB_OUTPUT"
      - name: Report it
        if: always()
        uses: YOUR-ORG/duegate@v1
        with:
          mode: spend
          url: ${{ vars.DUEGATE_URL }}
          dollars: ${{ steps.cost.outputs.dollars }}
