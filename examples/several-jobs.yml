# A weekly soak whose work is in a matrix and a second job, with a report after them. One gate serves them all.
name: Soak

on:
  schedule:
    - cron: "11 1 * * *"
    - cron: "11 13 * * *" # a spare, for the days on which GitHub drops the first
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
          # The jobs that spend the money, by the names that GitHub lists. The pattern would catch the report too.
          job: |
            soak *
            fuzz
            !soak report
          step: |
            Soak *
            Fuzz
          interval: 7d
          retry-interval: 1d # the jobs share a clock, so without this one that fails waits a week with the rest
          tick: |
            11 1 * * *
            11 13 * * *

  soak:
    name: soak ${{ matrix.database }}
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        database: [mysql, postgres]
    steps:
      - uses: actions/checkout@v6
      - name: Soak ${{ matrix.database }}
        env:
          DATABASE: ${{ matrix.database }}
        run: ./soak.sh "$DATABASE"

  fuzz:
    needs: gate
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Fuzz
        run: ./fuzz.sh

  report:
    name: soak report
    needs: [gate, soak, fuzz]
    if: ${{ always() && needs.gate.outputs.run != 'false' }} # always() alone would report on every skipped tick
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Report
        run: ./report.sh
