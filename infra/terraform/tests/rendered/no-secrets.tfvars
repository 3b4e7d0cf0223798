url          = "https://gate.example.com"
workflow     = "acme/workflows/.github/workflows/audit.yml@v1"
secrets      = []
repositories = { plain = {} }
