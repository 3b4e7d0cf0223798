# Moving from the interval.py gate, step 2: duegate decides.
# The file, the job and the step keep their names, so the runs that the old gate allowed still count.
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
    outputs:
      run: ${{ steps.due.outputs.should_run }}
    steps:
      - id: due
        uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          job: "*finder*"
          step: Run finder
          interval: ${{ vars.GROOM_INTERVAL_DAYS }}

  audit_find:
    name: Audit — finder
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Run finder
        run: ./find.sh
