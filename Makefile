export PATH := $(PATH):$(CURDIR)/.tools/bin
# A shared cache would give this checkout another's findings, with that one's paths.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/bin/lint-cache

# Tests and the demo reach nothing but servers that they start on loopback.
OFFLINE := AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true

# The pattern passes over a moving tag such as v1. Source with no history of its own, or no git to read it, is "dev".
VERSION ?= $(or $(if $(wildcard .git),$(shell git describe --tags --match 'v[0-9]*.*' --always --dirty 2>/dev/null)),dev)
STAMP = -buildvcs=false -ldflags '-X main.version=$(VERSION)'

.PHONY: install release publish-action cadence
.PHONY: help build demo dist test lint integration

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{printf "  %-16s %s\n", $$1, $$2}'

build: ## Build the command into bin/
	go build $(STAMP) -o bin/ ./cmd/duegate

install: ## Install the command into GOBIN (by default ~/go/bin)
	go install $(STAMP) ./cmd/duegate

demo: build ## Play some weeks of a repository through the whole system, on loopback
	@bin/duegate demo

ARCH ?= arm64

dist: ## Write dist/decide.zip, record.zip and console.zip for Lambda (ARCH=x86_64 for x86-64)
	go run ./tools/pack -arch '$(ARCH)' -out dist ./functions/decide ./functions/record ./functions/console

release: ## Write the archives, Lambda zips and checksums into dist/duegate_VERSION/ (TARGETS=linux/amd64 for fewer)
	scripts/tools.sh goreleaser
	go run ./tools/pack -release -version '$(VERSION)' -out dist $(TARGETS)

TAG ?= v1

# make passes REMOTE on in the environment, so a token in it is not printed.
publish-action: ## Build the action and publish it to the repository REMOTE=URL as the tag v1 (TAG=; TARGETS=linux/amd64 for fewer)
	@go run ./tools/pack -action -tag '$(TAG)' -version '$(VERSION)' $(TARGETS)

CHART ?= docs/cadence.svg

cadence: ## Replay TICKS="FILE..." through the service, beside REFERENCE=PATH if given, and draw CHART
	$(if $(REFERENCE),scripts/tools.sh python3)
	go run ./tools/cadence -reference "$(REFERENCE)" -chart "$(CHART)" $(TICKS)

test: ## Run the tests that need only Go
	$(OFFLINE) go test ./...

lint: ## Run the linters, installing them if needed
	scripts/tools.sh golangci-lint shellcheck actionlint tsc node-types mypy
	go vet -tags integration ./...
	golangci-lint run
	mypy --strict --cache-dir /dev/null tools/cadence/driver.py
	mypy --strict --cache-dir /dev/null --follow-imports skip --ignore-missing-imports internal/testkit/emulator/sitecustomize.py
	shellcheck -x .ci/run $$(find . -name '*.sh' -not -path './.tools/*')
	actionlint $(wildcard examples/*.yml examples/reusable/*.yml .github/workflows/*.yml)
	go run ./cmd/duegate lint examples examples/reusable
	tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals --target es2022 --moduleDetection force internal/dashboard/page.js
	tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals --target es2022 --module node16 --typeRoots .tools/node-types/node_modules/@types action/*.cjs
	$(MAKE) test-terraform

integration: ## Run the tests that need emulators, installing them if needed
	scripts/tools.sh goreleaser chromium moto_server aws-lambda-rie act actionlint node curl jq git python3 terraform tofu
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

.PHONY: bench bench-lambdas fuzz

bench: ## Measure speed and memory against their targets (REFERENCE=path/to/interval.py to compare, ONLY=load for one part)
	scripts/tools.sh node git $(if $(REFERENCE),gh python3)
	CGO_ENABLED=0 go build -o bin/ ./cmd/duegate
	$(OFFLINE) go run ./tools/bench -duegate bin/duegate -reference '$(REFERENCE)' -only '$(ONLY)'
	$(if $(ONLY),,$(MAKE) bench-lambdas bench-rollout)

bench-lambdas: ## Measure each bootstrap's size and memory under the Lambda emulator
	scripts/tools.sh moto_server aws-lambda-rie
	$(OFFLINE) go test -tags integration -count=1 -v -run '^TestIntegrationBootstrapsStaySmall$$' ./functions

FUZZTIME ?= 30s

fuzz: ## Fuzz each parser for FUZZTIME
	@set -e; for package in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
		echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$package; done; done

.PHONY: mutate

mutate: ## Remove each clause of core and its packages in turn, and list those that no test misses (ONLY=grant.go for some, AGAIN=1 for the survivors)
	$(OFFLINE) go run ./tools/mutate -only '$(ONLY)' $(if $(AGAIN),-again)

.PHONY: simulate simulate-starts simulate-mutants

YEARS ?= 10000
SEED ?= 0
FROM ?= 1
WITH ?=

simulate: ## Simulate 10,000 repository-years of faults (SEED=N replays one world)
	go test -count=1 -timeout 2h -v -run '^TestSimulation$$' ./test/simulation -failures 20 -years $(YEARS) -seed $(SEED) -from $(FROM) -with '$(WITH)'

WORLDS ?= 300

simulate-starts: ## Simulate 300 workflows whose cron duegate keeps, minute by minute (SEED=N replays one)
	go test -count=1 -timeout 2h -v -run '^TestStarts$$' ./test/simulation -start-worlds $(WORLDS) -seed $(SEED) -from $(FROM)

simulate-mutants: ## Break the rules one at a time, and see the simulation catch each
	go test -count=1 -timeout 1h -v -run '^TestMutants$$' ./test/simulation -mutants -years 2000
