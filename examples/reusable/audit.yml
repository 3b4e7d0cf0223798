# The shared workflow that the rollout's callers call: a gate, then the costly job. Host it as
# .github/workflows/audit.yml, replace YOUR-ORG and the Audit step, and tag it. docs/rollout.md has the rest.
name: audit

on:
  workflow_call:
    inputs:
      # Every caller passes these four.
      url:
        description: Address of the duegate service. With none, the gate reads the run history itself.
        type: string
        default: ""
      interval:
        description: How often the audit is due.
        type: string
        default: 7d
      pool:
        description: The service's pool that pays for each audit.
        type: string
        default: ""
      scope:
        description: The directory to audit, which has a clock of its own. With none, the whole repository.
        type: string
        default: ""
      # A caller passes these only if the rollout's settings give them.
      job:
        description: The jobs that do the work, a pattern a line.
        type: string
        default: audit
      step:
        description: The steps whose start spends the work, a pattern a line.
        type: string
        default: Audit
      gated-events:
        description: The events that are gated, by default the cron. Any other runs the audit.
        type: string
        default: ""
      counted-events:
        description: Further events whose audits count, and so put off the next.
        type: string
        default: ""
      failure-interval:
        description: How long to wait once several audits in a row have failed. With none, only audits that die before their costly step bring a wait, of a day.
        type: string
        default: ""
      failure-limit:
        description: How many failures in a row bring on that wait. Three if blank.
        type: string
        default: ""
      cost:
        description: What one audit costs beside its runner, in dollars.
        type: string
        default: ""
      baseline:
        description: How often the audit ran before it had a gate, as a duration or a cron. Savings are measured against it.
        type: string
        default: ""
      start-cron:
        description: When the service starts the caller. With none, only the caller's own schedule ticks.
        type: string
        default: ""
      # The work's own inputs, which the rollout's `inputs` setting fills.
      focus:
        description: What the audit should look at most closely.
        type: string
        default: everything
    secrets:
      AUDIT_API_KEY:
        description: An example of a secret that the work needs.
        required: false

jobs:
  gate:
    # Rendered callers check the switch too; this stops those that were written by hand.
    # An event that is never held back takes no runner here, so every job below needs !cancelled().
    if: >-
      vars.AUDIT_ENABLED != 'false' && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
      || inputs.gated-events == 'all' || contains(inputs.gated-events, github.event_name))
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
          url: ${{ inputs.url }}
          job: ${{ inputs.job }}
          step: ${{ inputs.step }}
          gated-events: ${{ inputs.gated-events }}
          counted-events: ${{ inputs.counted-events }}
          failure-interval: ${{ inputs.failure-interval }}
          failure-limit: ${{ inputs.failure-limit }}
          start-cron: ${{ inputs.start-cron }}
          interval: ${{ inputs.interval }}
          pool: ${{ inputs.pool }}
          cost: ${{ inputs.cost }}
          baseline: ${{ inputs.baseline }}
          scope: ${{ inputs.scope }}

  audit:
    # The marker tells the gate whose clock this job moves.
    name: "audit (${{ inputs.scope && format('scoped: {0}', inputs.scope) || 'whole repository' }})"
    needs: gate
    # Only a clear no, or the switch, skips the audit: a broken gate must not.
    if: ${{ !cancelled() && vars.AUDIT_ENABLED != 'false' && needs.gate.outputs.run != 'false' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The clock moves once this step starts, so keep the cheap preparation in steps before it.
      - name: Audit
        env:
          DIRECTORY: ${{ inputs.scope || '.' }}
          FOCUS: ${{ inputs.focus }}
          AUDIT_API_KEY: ${{ secrets.AUDIT_API_KEY }}
        run: |
          printf 'Auditing %s for %s, %s a key\n' "$DIRECTORY" "$FOCUS" "$([ -n "$AUDIT_API_KEY" ] && echo with || echo without)"
