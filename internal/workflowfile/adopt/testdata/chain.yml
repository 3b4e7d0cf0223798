name: Nightly
on:
  schedule:
    - cron: "17 3 * * *"
  push:
  pull_request:

jobs:
  # Forks have no use for it.
  pack:
    if: github.repository == 'acme/widgets' || github.event_name != 'schedule'  # see above
    runs-on: ubuntu-latest
    steps:
      - run: echo packed

  suite:
    name: Suite on ${{ matrix.db }}
    needs: pack
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        db: [postgres, sqlite]
    steps:
      - name: Exercise
        run: |
          # the costly part
          echo tested

  report:
    needs: suite
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - run: echo reported
