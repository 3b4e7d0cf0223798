export PATH := $(PATH):$(CURDIR)/.tools/bin

# Tests and the demo reach nothing but servers that they start on loopback.
OFFLINE := AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true

.PHONY: help build demo dist test lint integration

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "  %-16s %s\n", $$1, $$2}'

build: ## Build the command into bin/
	go build -o bin/ ./cmd/duegate

demo: build ## Play some weeks of a repository through the whole system, on loopback
	@bin/duegate demo

ARCH ?= arm64

dist: ## Write dist/decide.zip and dist/record.zip for Lambda (ARCH=x86_64 for x86-64)
	go run ./internal/pack -arch '$(ARCH)' -out dist ./functions/decide ./functions/record

test: ## Run the tests that need only Go
	$(OFFLINE) go test ./...

lint: ## Run the linters, installing them if needed
	scripts/tools.sh golangci-lint shellcheck actionlint
	go vet -tags integration ./...
	golangci-lint run
	shellcheck -x .ci/run $$(find . -name '*.sh' -not -path './.tools/*')
	actionlint $(wildcard examples/*.yml .github/workflows/*.yml)
	$(MAKE) test-terraform

integration: ## Run the tests that need emulators, installing them if needed
	scripts/tools.sh chromium moto_server aws-lambda-rie act curl jq git terraform tofu
	scripts/terraform-providers.sh
	$(OFFLINE) go test -tags integration -count=1 -p 1 -timeout 40m -run '^TestIntegration' ./...

.PHONY: test-terraform bench-rollout

test-terraform: ## Check the Terraform with mocked providers, under Terraform and OpenTofu
	scripts/tools.sh terraform tofu tflint actionlint shellcheck
	scripts/terraform-providers.sh
	$(OFFLINE) scripts/test-terraform.sh

bench-rollout: ## Time the rollout of 200 repositories to a GitHub on loopback
	scripts/tools.sh terraform
	scripts/terraform-providers.sh
	go test -tags integration -run '^$$' -bench '^BenchmarkRollout$$' -benchtime 1x -timeout 40m -v ./infra
