# Moving from an interval.py gate that lives in a reusable workflow, step 2: duegate decides for every caller.
# Publish this only when each caller grants id-token: write, as ../migrate-caller.yml does.
# History belongs to the caller's file. The job and the step keep their names, so the old gate's runs still count.
name: Shared groom

on:
  workflow_call:
    inputs:
      interval_days:
        description: How often the finder is due. Seven days if blank.
        type: string
        default: ""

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
          url: ${{ vars.DUEGATE_URL }} # read from the caller, so set it on the organisation
          job: "*finder*"
          step: Run finder
          interval: ${{ inputs.interval_days }}

  audit_find:
    name: Audit — finder
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Run finder
        run: ./find.sh
