# Callers for actionlint: every delivery, every form of cron, and values that YAML or Actions would misread.
url      = "https://gate.example.com"
workflow = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
secrets  = ["*"]

repositories = {
  plain     = {}
  committed = { delivery = "commit", interval = "6h" }
  by-hand   = { delivery = "variables_only", enabled = false }
  stepped   = { cron = "H H/6 * * 1-5", pool = "llm" }
  literal   = { cron = "7,37 1-5/2 1,15 JAN-jun mon", scope = "1.10" }
  policy    = { job = ["audit*", "!audit-report"], step = "Audit", gated_events = ["schedule"], counted_events = ["workflow_dispatch"], baseline = "7d", failure_interval = "2w", failure_limit = 5 }
  awkward   = { scope = "no", inputs = { focus = "a: b # \"c\" 'd' <é>\n- $${{ secrets.KEY }}" } }
}
