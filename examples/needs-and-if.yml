# A weekly benchmark whose job already had `needs: build` and an `if:` of its own. Both keep their meaning.
name: Benchmark

on:
  schedule:
    - cron: "29 4 * * *"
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
          job: benchmark
          step: Measure
          interval: 7d

  build:
    needs: gate # so that a tick that skips the benchmark does not pay for its build
    if: ${{ !cancelled() && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Build
        run: ./build.sh

  benchmark:
    needs: [gate, build]
    # !cancelled() lets the job run after a broken gate, and would let it run after a failed build too. So ask for the
    # success of each job that it needed before. The old condition goes last, in brackets.
    if: >-
      ${{ !cancelled() && needs.gate.outputs.run != 'false' && needs.build.result == 'success'
      && (vars.BENCHMARKS != 'off' || github.event_name == 'workflow_dispatch') }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Measure
        run: ./benchmark.sh
