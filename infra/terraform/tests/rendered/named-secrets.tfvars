url          = "https://gate.example.com"
workflow     = "acme/workflows/.github/workflows/audit.yml@0123456789abcdef0123456789abcdef01234567"
name         = "deep-audit"
url_variable = "DEEP_AUDIT_URL"
permissions  = { contents = "write", pull-requests = "write", actions = "write" }
secrets      = ["AUDIT_API_KEY"]
repositories = { plain = {} }
