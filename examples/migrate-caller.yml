# Moving from an interval.py gate that lives in a reusable workflow, step 1: every caller grants id-token: write.
# Step 2 is reusable/groom.yml. In the other order, each caller fails at start-up, with no log.
name: Groom

on:
  schedule:
    - cron: "17 9 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  groom:
    permissions:
      id-token: write # the one new line, which the old reusable workflow does not use
      actions: read
      contents: read
    uses: YOUR-ORG/workflows/.github/workflows/groom.yml@v1
    with:
      interval_days: ${{ vars.GROOM_INTERVAL_DAYS }}
