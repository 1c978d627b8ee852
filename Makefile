# `make test` and `make bench` need only Go. `.ci/run tools` installs what
# `make lint`, `make test-api` and `make test-scripts` need.

PODWRIGHT_TOOLS ?= /var/tmp/podwright-tools
WITH_TOOLS := PATH="$(PODWRIGHT_TOOLS)/bin:$$PATH"

# RUN and BENCH choose tests and benchmarks by name.
RUN ?= .
BENCH ?= .
E2E_TIMEOUT ?= 4h

TAGS := api,e2e,guards,nodes,scripts
NEWEST_KUBERNETES := v0.37.2
CONTROLLER_GEN := go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0

# The modules whose untagged tests need only Go, and then all of them.
NESTED := $(patsubst %/go.mod,%,$(wildcard driver/go.mod helm/go.mod examples/operator/go.mod examples/piecemeal/go.mod examples/testing/go.mod))
MODULES := . $(NESTED) $(patsubst %/go.mod,%,$(wildcard test/go.mod test/repository/go.mod))

# $(call each,DIRECTORIES,COMMAND) runs in all of them, and fails if any failed.
each = @status=0; for dir in $(1); do echo "== $@: $$dir"; (cd "$$dir" && $(2)) || status=1; done; exit $$status

# $(call need,PROGRAMS) says what to install, so that no tier skips.
need = @for program in $(1); do $(WITH_TOOLS) command -v "$$program" >/dev/null || \
	{ echo "$$program is missing: put it on PATH, or install it with .ci/run tools" >&2; exit 1; }; done

.PHONY: test test-agent test-newest test-race test-walks test-orders test-guards test-api test-scripts test-e2e test-nodes test-install bench build lint lint-python golden generate check-generated check-api

test:
	$(call each,. $(NESTED) $(wildcard test/compat),go test -run '$(RUN)' ./...)
	go test -C test/repository -count=1 -run '$(RUN)' ./...

# The unit tests of the Python that runs beside PostgreSQL. They need no server.
PYTHON ?= python3
test-agent:
	cd engine/postgres/agent && $(PYTHON) -B -m unittest

# go.mod holds the oldest supported libraries, since that becomes every
# importer's minimum. This runs the same tests on the newest.
test-newest:
	@set -e; tmp=$$(mktemp -d); trap 'rm -rf "$$tmp"' EXIT; \
	for dir in . test/repository; do \
		echo "== $@: $$dir on k8s.io $(NEWEST_KUBERNETES)"; \
		cp "$$dir/go.mod" "$$dir/go.sum" "$$tmp"; \
		go mod edit -require=k8s.io/api@$(NEWEST_KUBERNETES) -require=k8s.io/apimachinery@$(NEWEST_KUBERNETES) "$$tmp/go.mod"; \
		UPDATE_GOLDEN=0 go test -C "$$dir" -mod=mod -modfile="$$tmp/go.mod" -count=1 -run '$(RUN)' ./...; \
	done

test-race:
	@go test -C test/repository -race -list Contract . | grep '^Test' >/dev/null || { echo "test/repository lists no contract test" >&2; exit 1; }
	go test -C test/repository -race -count=1 -run Contract .
	go test -race -count=1 -run '^TestCompiledGives' .
	go test -race -count=1 -run '^TestWalks$$' ./internal/sim -walks 23

WALKS ?= 100000
DEPTH ?= 3

test-walks:
	go test ./internal/sim -count=1 -v -timeout 4h -run '^TestWalks' -walks $(WALKS)
	go test ./internal/fill -count=1 -timeout 4h -run '^TestWalks' -walks 3000

test-orders:
	go test ./internal/sim -count=1 -v -timeout 4h -run '^TestEveryOrder$$' -depth $(DEPTH)

test-guards:
	go test -C test/repository -tags guards -count=1 -timeout 30m -run 'TestEachGuardIsNeeded/$(RUN)'

test-api: export PATH := $(PODWRIGHT_TOOLS)/bin:$(PATH)
test-api: export KUBEBUILDER_ASSETS ?= $(shell dirname "$$($(WITH_TOOLS) command -v kube-apiserver)")
test-api:
	$(call need,etcd kube-apiserver kube-scheduler kube-controller-manager kubectl helm kustomize)
	@# TestTheOperatorTutorial builds from the module cache alone.
	go mod download -C examples/operator && $(CONTROLLER_GEN) --version
	$(call each,test/api $(NESTED),go test -tags api -count=1 -timeout 30m -run '$(RUN)' ./...)

# Debian and Ubuntu keep PostgreSQL's server programs off PATH.
POSTGRES_BIN ?= $(lastword $(sort $(wildcard /usr/lib/postgresql/1[5-9]/bin)))
test-scripts: export PATH := $(PODWRIGHT_TOOLS)/bin:$(PODWRIGHT_TOOLS)/stores/bin:$(PODWRIGHT_TOOLS)/mongodb/bin:$(PODWRIGHT_TOOLS)/mongo-tools/bin:$(POSTGRES_BIN:%=%:)$(PATH)
test-scripts: export PODWRIGHT_BARMAN_LIBRARIES ?= $(lastword $(wildcard $(PODWRIGHT_TOOLS)/stores/clients/lib/python3.??/site-packages))
test-scripts: export PODWRIGHT_POSTGRES_17 ?= $(PODWRIGHT_TOOLS)/postgres17/bin
test-scripts: export PODWRIGHT_POSTGRES_18 ?= $(PODWRIGHT_TOOLS)/postgres18/bin
test-scripts:
	cd test && go test -tags scripts -count=1 -v -parallel 4 -timeout 1h -run '$(RUN)' ./scripts $(FLAGS)

# TestTutorial builds with the module proxy off, so what it needs is fetched first.
test-e2e:
	go mod download && go mod download -C examples/operator
	cd test && go test -tags e2e -count=1 -p 1 -v -timeout $(E2E_TIMEOUT) -run '$(RUN)' ./e2e/...

# This breaks the cluster's nodes, through PODWRIGHT_NODE_COMMAND.
test-nodes:
	cd test && go test -tags e2e,nodes -count=1 -v -timeout $(E2E_TIMEOUT) -run '^TestNodes$(filter-out .,$(RUN))' ./e2e $(FLAGS)

test-install:
	test/release/install.sh

bench:
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem ./...
	go test -C driver -run '^$$' -bench '$(BENCH)' -benchmem .

build:
	$(call each,$(MODULES),go build -o /dev/null ./... && go vet -tags $(TAGS) ./...)

lint: build lint-python
	$(call need,golangci-lint shellcheck actionlint)
	$(call each,$(MODULES),$(WITH_TOOLS) golangci-lint run ./...)
	find . \( -name '*.sh' -o -path ./.ci/run \) -exec env $(WITH_TOOLS) shellcheck --external-sources --source-path=SCRIPTDIR {} +
	$(WITH_TOOLS) actionlint

# These two have a directory of their own, so that their Python does not hide the system's from the scripts' tests.
lint-python: export PATH := $(PODWRIGHT_TOOLS)/python/bin:$(PATH)
lint-python:
	$(call need,ruff mypy)
	ruff check --no-cache .
	ruff format --no-cache --check engine
	mypy --strict --cache-dir=/dev/null engine/postgres/agent

# Rewrites the golden files. Read the diff before you commit it.
golden:
	UPDATE_GOLDEN=1 $(MAKE) test

generate:
	$(CONTROLLER_GEN) object paths=./model paths=./component paths=./engine/...
	$(call each,$(MODULES),go generate ./...)

# Generates in a copy, so that it works on a tree with uncommitted changes.
check-generated:
	@set -e; tmp=$$(mktemp -d); trap 'rm -rf "$$tmp"' EXIT; \
	cp -R . "$$tmp/before"; rm -rf "$$tmp/before/.git"; cp -R "$$tmp/before" "$$tmp/after"; \
	$(MAKE) -C "$$tmp/after" generate; \
	diff -ru "$$tmp/before" "$$tmp/after" || { echo "generated files are stale: run make generate" >&2; exit 1; }

check-api:
	test/release/api.sh
