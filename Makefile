# Every target sets up what it needs, in .venv and .tools.
PYTHON ?= python3
BIN := .venv/bin
JS_TOOLS := clients/js/node_modules/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.tools/bin
# The tests start hundreds of interpreters, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

# The pins have no wheels for some platforms and newer Pythons, and compiling numpy takes hours.
WHEELS := $(BIN)/pip install --quiet --only-binary :all:
install = $(WHEELS) --constraint constraints.txt $(1) || \
	{ [ -z "$$CI" ] && echo "Trying the newest versions that have wheels here ..." && $(WHEELS) $(1); }

.PHONY: run stack programs compiled test test-quick test-long test-firefox test-lowest check-deploy check-manifests check-image check-clients lint stubs bench pins clean

run: .venv/.run  ## Serve REST and gRPC, with no Redis. Flags go in ARGS.
	@exec $(BIN)/memory-oracle serve $(ARGS)

stack: .venv/.run  ## Run Redis, a worker, a front end and Prometheus as local processes.
	@scripts/need redis-server prometheus
	@exec $(BIN)/python deploy/stack.py $(ARGS)

programs:
	-@scripts/need redis-server redis-server-6 chromium node npm java nginx

# Otherwise each of the tests' processes would compile the same solvers at the same time.
compiled: .venv/.dev
	$(BIN)/python deploy/compile_solvers.py

test: programs compiled  ## Run the tests. Flags for pytest go in ARGS.
	$(BIN)/pytest -n 3 --dist worksteal --ignore tests/deploy --ignore tests/slow $(ARGS)

test-quick: compiled  ## Run the quicker tests of the library and the service. They need no other program.
	$(BIN)/pytest -n auto --dist worksteal -m 'not many_games' tests/solver tests/service $(ARGS)

test-long:  ## Run the tests with their larger samples, as CI does.
	LONG_TESTS=1 $(MAKE) test

# Later versions of Playwright send a command that a stock Firefox does not know.
test-firefox: compiled  ## Run the main tests of the game page in Firefox.
	@scripts/need firefox-esr
	$(BIN)/pip install --quiet --upgrade --target .tools/playwright playwright==1.62.0
	PYTHONPATH=.tools/playwright TEST_IN_FIREFOX=1 $(BIN)/pytest -n 2 --dist worksteal -m 'not reads_requests' $(ARGS) \
		$(patsubst %,tests/browser/test_%.py,playing chances review results what_counts)

test-lowest: programs  ## Run the tests on the lowest versions that pyproject.toml allows.
	$(PYTHON) -m venv --clear .tools/lowest
	$(PYTHON) scripts/lowest_versions.py > .tools/lowest/constraints.txt
	.tools/lowest/bin/pip install --quiet --constraint .tools/lowest/constraints.txt --editable '.[dev]'
	.tools/lowest/bin/pytest -n 3 --dist worksteal --ignore tests/deploy --ignore tests/slow $(ARGS)

check-deploy: .venv/.dev  ## Check deploy/ as far as is possible without a container engine.
	@scripts/need redis-server prometheus promtool docker-compose kustomize buf
	$(BIN)/pytest tests/deploy

check-manifests: .venv/.dev  ## Hand the Kubernetes manifests to a real API server.
	@scripts/need etcd kube-apiserver kubectl
	CI=true $(BIN)/pytest tests/slow/test_manifests.py

check-image: .venv/.dev  ## Build the image and play against it. STAND_IN=1 pulls no base image.
	@scripts/need redis-server
	@[ -z "$(STAND_IN)" ] && { docker info || podman info; } >/dev/null 2>&1 || scripts/need buildah debootstrap
	CI=true $(BIN)/pytest tests/slow/test_image.py

check-clients: .venv/.dev $(JS_TOOLS)  ## Generate clients from /openapi.json, and use them.
	@scripts/need java javac
	$(PYTHON) -m venv .tools/generators
	.tools/generators/bin/pip install --quiet --requirement tests/slow/generators.txt
	CI=true $(BIN)/pytest tests/slow/test_generated_clients.py $(ARGS)

lint: .venv/.dev $(JS_TOOLS)  ## Check style, types, import layers, and that generated code is current.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	scripts/stubs --check
	scripts/client-types --check

stubs: .venv/.dev $(JS_TOOLS)  ## Regenerate the gRPC stubs and the JavaScript client's types.
	scripts/stubs
	scripts/client-types

bench: .venv/.dev  ## Measure speed and memory. Name some benchmarks in ARGS to run only those.
	@scripts/need redis-server wrk h2load
	$(BIN)/python -m tests.bench $(ARGS)

pins:  ## Pin the newest versions that pyproject.toml allows.
	$(PYTHON) -m venv --clear .tools/pins
	.tools/pins/bin/pip install --quiet '.[dev]'
	{ head -n 1 constraints.txt; .tools/pins/bin/pip freeze --exclude memory-oracle; } > .tools/pinned
	mv .tools/pinned constraints.txt

clean:
	rm -rf .venv .tools clients/js/node_modules

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(call install,--editable .)
	@touch $@

# Most of the tools' modules are never imported, so they are not compiled ahead.
.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(call install,--no-compile --editable '.[dev]')
	@touch $@ .venv/.run

$(JS_TOOLS): clients/js/package.json
	@scripts/need node npm
	cd clients/js && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@
