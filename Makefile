# Needs only Go and make. Pinned programs go into .tools.

export PATH := $(CURDIR)/.tools/bin:$(PATH)
# One set of flags for every build, so that the dependencies compile once.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
# The linter's cache has the paths of the checkout that filled it, and its exclusions miss another's.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

INSTALL := go run ./hack/toolchain
CRDS := config/chart/files/crds
# Each is loaded on its own, since opa reads every policy.yaml as data.
EXAMPLE_POLICIES := cmd/upfront/internal/policy/widget
VERSION ?= $(shell sed -n 's/^appVersion: //p' config/chart/Chart.yaml)
ARCH ?= $(shell go env GOARCH)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
RELEASE_LDFLAGS = -s -w -X upfront.dev/upfront/internal/version.stamped=$(VERSION)
DIST = dist/$(VERSION)

.NOTPARALLEL:
.PHONY: help demo up down test test-rego test-go test-race test-generated test-lifecycle test-install test-upgrade test-operators test-release test-node lint generate check-generated build image dist tools bench bench-check bench-limits fuzz fuzz-rego soak soak-check

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / {printf "%-16s %s\n", $$1, $$2}' Makefile

demo: tools build ## Show a refusal and a convergence on a throwaway local cluster
	@go run ./test/cmd/cluster demo

up: tools build ## Leave a local cluster running; its kubeconfig is .local/kubeconfig
	@go build -o .tools/bin/cluster ./test/cmd/cluster
	@.tools/bin/cluster up

down: ## Stop that cluster and delete its state
	@go run ./test/cmd/cluster down

test: test-rego test-go ## Run the Rego, Go and end-to-end tests

test-rego:
	@$(INSTALL) opa
	@# The report is shown only if it lists failures. Measuring coverage slows each test.
	@# test/catalog measures the folders that are left out here, with their examples.
	opa test policies/lib policies/catalog --ignore '*.yaml'
	report=$$(opa test policies --ignore catalog --ignore callers --ignore matching --timeout 2m --coverage --coverage-runs= --threshold 95) || { echo "$$report"; exit 1; }
	for dir in $(EXAMPLE_POLICIES); do opa test policies/lib $$dir || exit; done

# The tests trade memory for processor time.
CLUSTER_TESTS := test-go test-generated test-lifecycle test-install test-upgrade test-operators test-release
$(CLUSTER_TESTS) test-rego test-race: export GOGC ?= 400
$(CLUSTER_TESTS) soak soak-check: export UPFRONT_CONTROL_PLANE_GOGC ?= 300
$(CLUSTER_TESTS): export UPFRONT_CONTROL_PLANE_GOMAXPROCS ?= 1
$(CLUSTER_TESTS) soak: export UPFRONT_EVALUATOR := both

GENERATED_TESTS := ./test/property ./test/damage ./test/mutation
LIFECYCLE_TESTS := ./test/e2e/lifecycle ./test/e2e/persistence
INSTALL_TESTS := ./test/e2e/deployment ./test/e2e/faults
UPGRADE_TESTS := ./test/e2e/upgrade
OPERATOR_TESTS := ./test/e2e/entries ./test/e2e/flux ./test/e2e/operators
RELEASE_TESTS := ./test/e2e/dist ./test/portable
OTHER_TARGETS_TESTS := $(GENERATED_TESTS) $(LIFECYCLE_TESTS) $(INSTALL_TESTS) $(UPGRADE_TESTS) $(OPERATOR_TESTS) $(RELEASE_TESTS)
# End-to-end tests often wait, so more of them run at once than there are processors.
# With yet more, admission misses its deadlines on two cores. `make lint` vets.
GO_TEST := go test -count=1 -timeout 30m -vet=off -p 3 -parallel 4

test-go: tools build
	@$(INSTALL) promtool kustomize
	@[ -n "$$UPFRONT_GATEKEEPER_LIBRARY" ] || echo "UPFRONT_GATEKEEPER_LIBRARY is not set, so the tests on Gatekeeper's library are skipped (docs/internals/development.md)."
	@[ -n "$$UPFRONT_PUBLIC_DATA" ] || echo "UPFRONT_PUBLIC_DATA is not set, so the tests on other projects' files are skipped (docs/internals/development.md)."
	@[ -n "$$UPFRONT_FIELD_CASES" ] || echo "UPFRONT_FIELD_CASES is not set, so only the repository's own public reports are tested (docs/internals/development.md)."
	@# The longest packages start first.
	$(GO_TEST) $$(go list ./test/e2e/field ./test/e2e/policies ./test/e2e/... ./... | grep -vxF "$$(go list $(OTHER_TARGETS_TESTS))")

test-generated: tools build ## Submit generated resources, damage each field of the samples, and compare check with the API server
	$(GO_TEST) $(GENERATED_TESTS)

test-lifecycle: tools build ## Test restores, rollouts and changes of nodes, on control planes of their own
	$(GO_TEST) $(LIFECYCLE_TESTS)

test-install: tools build ## Test installations, certificates and outages, on control planes of their own
	$(GO_TEST) $(INSTALL_TESTS)

test-upgrade: tools build ## Test upgrades from each release; needs a clone with its history
	$(GO_TEST) $(UPGRADE_TESTS)

test-operators: tools build ## Judge the operators' examples with upfront and with the real operators, and deploy commits with Flux; needs git
	@$(INSTALL) source-controller kustomize-controller helm-controller
	@$(INSTALL) prometheus-operator sealed-secrets snapshot-controller traefik
	$(GO_TEST) $(OPERATOR_TESTS)

test-release: tools ## Build and install a release, and check the types for macOS and Windows; needs git
	@$(INSTALL) goreleaser crane
	$(GO_TEST) $(RELEASE_TESTS)

# These take minutes under the race detector, and share nothing between goroutines. `make test` runs them.
SEQUENTIAL_TESTS := TestOPAsConformanceCasesAgree|TestAPolicyThatBuildsTooMuchFails

test-race: ## Run the unit tests under the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -race -count=1 -vet=off -skip '$(SEQUENTIAL_TESTS)' ./certs/... ./cmd/upfront/internal/... ./controllers/... ./internal/... ./policies/... ./webhooks/...

test-node: tools image ## Run the image and the workload rules on a real kubelet; needs Linux, root and containerd
	@$(INSTALL) kubelet
	go build -o .tools/bin/standin ./test/node/standin
	go test -tags node -count=1 -timeout 15m ./test/node/...

# A benchmark that ran both evaluators would measure neither.
bench bench-check bench-limits: export UPFRONT_EVALUATOR := $(filter-out both,$(UPFRONT_EVALUATOR))

bench: tools build ## Measure `upfront serve` beside its peers
	@$(INSTALL) opa
	go test -run '^$$' -bench . -benchtime 1x -timeout 1h ./test/bench/serve

bench-check: build ## Time `upfront check` beside the release, kube-score, kustomize and Helm; needs GNU time
	@$(INSTALL) kustomize helm
	go test -run '^$$' -bench 'OneFile' -benchtime 30x ./test/bench/check
	go test -run '^$$' -bench 'Mixed|Databases|Siblings|Builds|Input' -benchtime 3x -timeout 30m ./test/bench/check

bench-limits: ## Time refusals past each limit, and growth below them
	go test -run '^$$' -bench . -benchtime 5x ./test/bench/limits
	go test -run '^$$' -bench 'OverBudget|Round' -benchtime 5x -p 1 ./policies/engine ./webhooks/audit

soak: tools build ## Submit 2,000 generated resources of each kind; COUNT and SEED change that
	UPFRONT_PROPERTY_COUNT=$(or $(COUNT),2000) UPFRONT_PROPERTY_SEED=$(or $(SEED),1) \
		go test -count=1 -timeout 2h -v -run Converges ./test/property

soak-check: tools build ## Give 20,000 mutated objects to check and to the API server; COUNT and SEED change that
	UPFRONT_MUTATION_COUNT=$(or $(COUNT),20000) UPFRONT_MUTATION_SEED=$(or $(SEED),1) \
		go test -count=1 -timeout 2h -v ./test/mutation

fuzz: fuzz-rego ## Fuzz each parser for ten seconds, after fuzz-rego
	@grep -rHo --include=fuzz_test.go '^func Fuzz[A-Za-z]*' certs cmd internal policies webhooks | while IFS=': ' read file _ name; do \
	  go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzztime 10s || exit; done

fuzz-rego: ## Compare both evaluators on 50,000 random Rego programs; COUNT and SEED change that
	UPFRONT_REGO_COUNT=$(or $(COUNT),50000) UPFRONT_REGO_SEED=$(or $(SEED),1) \
		go test -count=1 -timeout 2h -v -run RandomPrograms ./policies/engine

lint: ## Run every linter
	@$(INSTALL) opa regal golangci-lint helm
	opa check --strict policies
	for dir in $(EXAMPLE_POLICIES); do opa check --strict policies/lib $$dir || exit; done
	opa fmt --list --fail policies $(EXAMPLE_POLICIES)
	regal lint policies $(EXAMPLE_POLICIES)
	helm lint --quiet config/chart
	go vet -tags node ./...
	golangci-lint run

generate: ## Rewrite deep copies, CRDs, rendered manifests, query plans and the rule reference
	@$(INSTALL) controller-gen helm
	rm -f $(CRDS)/*.yaml
	controller-gen object crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true paths=./api/... output:crd:dir=$(CRDS)
	controller-gen crd paths=github.com/openreports/reports-api/apis/openreports.io/v1alpha1 output:crd:dir=$(CRDS)
	go run ./hack/generate
	{ echo '# Generated by `make generate`. DO NOT EDIT.'; \
	  KUBECONFIG=/dev/null helm template upfront config/chart --namespace upfront-system; } >config/rendered.yaml
	rm -f docs/reference/rules/*.md
	go run ./cmd/upfront/internal/generate
	go mod tidy

check-generated: ## Fail if `make generate` changes anything
	@snapshot() { git ls-files -co --exclude-standard -z | xargs -0 cksum 2>/dev/null; }; \
	before=$$(snapshot); $(MAKE) --no-print-directory generate || exit; \
	[ "$$before" = "$$(snapshot)" ] || { git status --short; echo 'Generated files were out of date; commit them.'; exit 1; }

build: ## Build .tools/bin/upfront
	@echo 'Building upfront. The first build downloads and compiles Kubernetes and OPA, which takes some minutes.'
	@go build -o .tools/bin/upfront ./cmd/upfront

image: ## Build dist/upfront.tar; set VERSION and ARCH as needed
	GOOS=linux GOARCH=$(ARCH) go build -o dist/upfront -ldflags '$(RELEASE_LDFLAGS)' ./cmd/upfront
	go run ./hack/image dist/upfront $(ARCH) $(VERSION) dist/upfront.tar

dist: ## Build a release in dist/VERSION; set VERSION and PLATFORMS as needed
	@$(INSTALL) goreleaser helm
	rm -rf dist/.work && mkdir -p dist/.work/release
	@# Helm stores each file's time, and only accepts a semantic version.
	cp -R config/chart dist/.work && find dist/.work/chart -exec touch -d 2000-01-01T00:00:00Z {} +
	helm package dist/.work/chart --version '$(VERSION:v%=%)' --app-version '$(VERSION)' --destination dist/.work/release
	cat config/namespace.yaml >dist/.work/release/upfront_$(VERSION)_namespace.yaml
	KUBECONFIG=/dev/null helm template upfront dist/.work/release/*.tgz --namespace upfront-system \
		>dist/.work/release/upfront_$(VERSION)_install.yaml
	sed 's/targets: \[\]/targets: [$(PLATFORMS:%=%,)]/' hack/dist/goreleaser.yaml >dist/.work/goreleaser.yaml
	VERSION=$(VERSION) LDFLAGS='$(RELEASE_LDFLAGS)' goreleaser release --config dist/.work/goreleaser.yaml --snapshot --parallelism 1 --timeout 6h
	find dist/.work/goreleaser -maxdepth 1 -type f -name 'upfront_*' -exec mv {} dist/.work/release ';'
	$(if $(filter linux_%,$(PLATFORMS)),go run ./hack/image -oci $(VERSION) dist/.work/release/upfront_$(VERSION)_image.tar dist/.work/goreleaser/*_linux_*/upfront)
	cd dist/.work/release && LC_ALL=C ls -d upfront* | xargs sha256sum >SHA256SUMS
	rm -rf $(DIST) && mv dist/.work/release $(DIST) && rm -rf dist/.work

tools: ## Install the programs of the local cluster
	@$(INSTALL) etcd kube-apiserver kube-controller-manager kube-scheduler kubectl helm
