on:
  schedule:
    - cron: 17 3 * * *
jobs:
  folded:
    # Not in forks.
    if: >-
      github.repository == 'acme/widgets'
      || github.repository == 'acme/gadgets'
    runs-on: ubuntu-latest
    env: &env {CI: "1"}
    steps: &steps
      - run: make
  literal:
    runs-on: ubuntu-latest
    env: *env
    steps: *steps
    if: |
      github.repository == 'acme/widgets'
  padded:
    if: >  # a line break follows the braces
      ${{ github.repository == 'acme/widgets' }}
    runs-on: ubuntu-latest
    steps: *steps
  last:
    runs-on: ubuntu-latest
    steps: *steps
    if:
      github.actor == 'one' ||
      github.actor == 'two'
