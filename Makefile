# deploy/setup.sh links what it installs for this checkout into .tools/bin. sudo drops Go's folder from PATH.
export PATH := $(CURDIR)/.tools/bin:$(PATH):/usr/local/go/bin

.DEFAULT_GOAL := help
.PHONY: help run build install uninstall dist test test-race test-faults test-citus test-browser test-sign-in test-client soak bench lint check-alerts check-package setup

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: setup build ## Serve on a private Postgres and Redis, with data in .linkdesk (more flags: ARGS=...)
	@exec bin/linkdesk dev --data .linkdesk $(ARGS)

build: ## Build bin/linkdesk
	@deploy/setup.sh go
	deploy/build.sh bin/linkdesk

install: build ## Install in /usr/local/bin, or without the right to in ~/.local/bin (to choose: PREFIX=... DESTDIR=...)
	@deploy/install.sh install

uninstall: ## Remove what install put there, and keep the data (give the same PREFIX)
	@deploy/install.sh uninstall

dist: ## Build archives and Debian packages in dist (to choose: PLATFORMS='linux/amd64 darwin/arm64')
	@deploy/dist.sh dist $(PLATFORMS)

# The suites that break stores and processes, and so spend most of their time waiting for timeouts.
slow := ./internal/test/faults ./internal/test/model ./internal/test/proxy
# All the other packages. The longest comes first, so that the rest run beside it.
quick = ./internal/test/e2e $$(go list ./... | grep -vxF $(slow:./%=-e linkdesk/%))
# By default the race detector holds each test binary for a second as it exits.
race := CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -count=1 -timeout=30m

# Collecting garbage less often speeds up the linker. A third test keeps two cores busy while the others wait.
test: setup ## Run the quick tests (more flags: ARGS=...)
	@deploy/setup.sh pgbouncer
	GOGC=400 go test -count=1 -parallel=3 $(ARGS) $(quick)

test-race: setup ## Run the same tests with the race detector, which takes several times as long
	@deploy/setup.sh cc pgbouncer
	$(race) $(ARGS) $(quick)

test-faults: setup ## Break stores, proxies and processes, and run the model test (more flags: ARGS=...)
	@deploy/setup.sh cc nginx pgbouncer
	$(race) -p=1 $(ARGS) $(slow)

test-citus: PG_CONFIG ?= pg_config
test-citus: ## Run on a Citus that is already installed (to choose its Postgres: PG_CONFIG=/path/to/pg_config)
	@test -f "$$($(PG_CONFIG) --sharedir 2>/dev/null)/extension/citus.control" || { \
		echo "Citus is not installed for the Postgres of $(PG_CONFIG). Install it, or give" \
			"PG_CONFIG=/path/to/pg_config of a Postgres that has it. See docs/scale.md." >&2; exit 1; }
	@deploy/setup.sh go redis
	PATH="$$($(PG_CONFIG) --bindir):$$PATH" go test -tags citus -count=1 -p=1 -timeout=30m $(ARGS) \
		./internal/test/citus ./internal/test/model

test-browser: setup ## Drive the console in headless Chromium (for pictures: ARGS='-screenshots /full/path')
	@deploy/setup.sh browser axe-core
	go test -tags browser -count=1 -timeout=30m ./internal/test/browser $(ARGS)

test-sign-in: setup ## Sign in at npm's oidc-provider, through deploy/nginx.conf
	@deploy/setup.sh nginx oidc-provider
	go test -tags signin -count=1 -run RealProvider ./internal/test/proxy $(ARGS)

test-client: setup ## Generate a strict TypeScript client from the OpenAPI document, and run it against the server
	@deploy/setup.sh typescript
	go test -tags typescript -count=1 ./internal/test/typescript $(ARGS)

soak: SEED ?= $(shell date +%s)
soak: DURATION ?= 10m
soak: setup ## Run the model test for ten minutes under a new seed (to override: SEED=7 DURATION=1h)
	MODEL_SEED=$(SEED) MODEL_DURATION=$(DURATION) go test -count=1 -timeout=0 -v ./internal/test/model

bench: setup build ## Measure redirects beside nginx, creates, rebuilds and memory (to choose: ARGS='-only hot,spread')
	@deploy/setup.sh wrk nginx
	go run ./internal/test/bench -linkdesk bin/linkdesk $(ARGS)

# The linter caches its findings with their full paths, so a cache shared with another clone reports that clone's files.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: ## Check style, common mistakes and import direction
	@deploy/setup.sh go lint
	.tools/bin/golangci-lint run --allow-parallel-runners ./...

check-alerts: ## Check the Prometheus files, and that each alert fires when it should
	@deploy/setup.sh promtool
	promtool check config deploy/prometheus/prometheus.yml
	promtool check rules deploy/prometheus/alerts.yml
	promtool test rules deploy/prometheus/alerts_test.yml

check-package: ## Build this machine's Debian package, unpack it and run its binary (Linux only)
	@deploy/check-package.sh

setup: ## Find Postgres and Redis, and install whichever is missing
	@deploy/setup.sh go postgres redis
