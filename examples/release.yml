# Publishes a tag only if the suite of nightly-suite.yml passed in the last week, on this commit or one of the ten before.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-slim
    permissions:
      id-token: write
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 11 # the commit and its ancestors
      - uses: YOUR-ORG/duegate@v1
        with:
          url: ${{ vars.DUEGATE_URL }}
          mode: verify
          # Name the job: a night on which the gate skipped the suite is a green run too.
          workflows: '[{"file": "nightly-suite.yml", "job": "suite", "step": "Test"}]'
          events: schedule, workflow_dispatch
          ancestors: 10
          max-age: 7d

  publish:
    needs: verify # with no `if`, so that any trouble stops the release
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - name: Publish
        run: ./publish.sh "$GITHUB_REF_NAME"
