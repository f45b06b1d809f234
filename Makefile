# deploy/setup.sh links what it installs for this checkout into .tools/bin.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.DEFAULT_GOAL := help
.PHONY: help run build test test-browser soak lint setup

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: setup build ## Serve on a private Postgres and Redis, with data in .linkdesk (more flags: ARGS=...)
	@exec bin/linkdesk dev --data .linkdesk $(ARGS)

build: ## Build bin/linkdesk
	@deploy/setup.sh go
	go build -o bin/linkdesk ./cmd/linkdesk

test: setup ## Run every test with the race detector (more flags: ARGS=...)
	@deploy/setup.sh cc
	CGO_ENABLED=1 go test -race $(ARGS) ./...

test-browser: setup ## Drive the console in headless Chromium (for pictures: ARGS='-screenshots /full/path')
	@deploy/setup.sh browser
	go test -tags browser -count=1 ./internal/browsertest $(ARGS)

soak: SEED ?= $(shell date +%s)
soak: DURATION ?= 10m
soak: setup ## Run the model test for ten minutes under a new seed (to override: SEED=7 DURATION=1h)
	MODEL_SEED=$(SEED) MODEL_DURATION=$(DURATION) go test -count=1 -timeout=0 -v ./internal/modeltest

lint: ## Check style, common mistakes and import direction
	@deploy/setup.sh go lint
	.tools/bin/golangci-lint run --allow-parallel-runners ./...

setup: ## Find Postgres and Redis, and install whichever is missing
	@deploy/setup.sh go postgres redis
