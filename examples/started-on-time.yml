# A weekly evaluation that the service starts on a weekday morning, with no ticks between. It needs starts turned on
# (docs/starts.md). Run it once by hand: the service learns the cron from the gate's first ask.
name: Evaluate

on:
  workflow_dispatch: # how the service starts it, so give no input a default; a person's dispatch always runs
  schedule:
    - cron: "41 9 * * 3" # only a backstop, for the day that the service is down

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
          job: evaluate
          step: Evaluate
          interval: 7d
          start-cron: CRON_TZ=Europe/Berlin 30 6 * * 1-5 # only those times at which the work is due

  evaluate:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }} # no test of the event: a start is not a `schedule`
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Evaluate
        run: ./evaluate.sh
