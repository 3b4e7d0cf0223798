url          = "https://gate.example.com"
workflow     = "acme/workflows/.github/workflows/audit.yml@v1"
secrets      = []
repositories = { plain = {}, started = { start_cron = "CRON_TZ=Europe/Berlin H 6 * * 1-5" } }
