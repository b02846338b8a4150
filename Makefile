# The outside test suites, those of C and of IR, and the lab's example with its two listings. See docs/testing.md.
SUITES ?=
CORPORA ?= $(SUITES)/../corpora
LAB_EXAMPLE ?= $(SUITES)/../spec/lab-example
# Runs a command with a mock of AMD's driver. ROCM_PATH says where the real runtime is.
MOCK_GPU ?= $(SUITES)/../tools/mock-kfd/with-mock-gpu
# Runs only the conformance checks whose name contains this.
ONLY ?=
# What the benchmarks run. ONLY picks the shapes of `make scaling` too.
LEVEL ?= -O1
CASES ?= $(SUITES)/bench
LONG_CASES ?= $(CASES)
LARGE_CASE ?= $(SUITES)/large/dead-code-elimination-1.sy
PROGRAMS ?= testcases/examples/primes.c testcases/tutorial/*.c
# `make install` puts toyc in the folder bin of this one.
PREFIX ?= $(or $(CARGO_HOME),$(HOME)/.cargo)
TARGET = $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
DIST = $(TARGET)/dist/toyc
PEERS = TOYC=$(DIST) cargo bench --locked --quiet --bench peers --
# Apart from the native builds, which may come from another toolchain.
WASM = target/wasm
IN_PLAYGROUND = --locked --target-dir $(WASM) --package toyc-playground
SCRIPTS = src/views/report/page playground tests/browser benches/keystroke.js docs/screenshots.js eslint.config.js
PYTHON = labs tests/labs docs/examples
VENV = target/venv
MYPY = $(VENV)/bin/mypy --strict --no-error-summary --cache-dir target/mypy

.PHONY: build dist install test lint cross conformance bench scaling playground serve browsers keystroke stubs

build:
	cargo build --release --locked

# The fastest toyc, as one static file: target/dist/toyc.
dist:
	scripts/build-dist

install: dist
	install -d '$(PREFIX)/bin'
	install '$(DIST)' '$(PREFIX)/bin/toyc'

test:
	cargo test --locked

lint: node_modules $(VENV)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --test conformance -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib --document-private-items
	shellcheck .ci/run $(shell find scripts -maxdepth 1 -type f) docs/make-figures
	npx prettier --log-level warn --check $(SCRIPTS)
	for project in src/views/report/page playground/web playground/worker .; do npx tsc --project $$project || exit; done
	npx eslint --max-warnings 0 $(SCRIPTS)
	$(VENV)/bin/ruff format --no-cache --quiet --check $(PYTHON)
	$(VENV)/bin/ruff check --no-cache --quiet $(PYTHON)
	$(MYPY) labs
	MYPYPATH=$$(printf %s: labs/*/) $(MYPY) tests/labs/*.py tests/labs/others docs/examples

$(VENV): requirements-lint.txt
	python3 -m venv $@
	$@/bin/pip install --quiet --requirement $<
	touch $@

node_modules: package-lock.json
	npm ci --ignore-scripts
	touch $@

# Static files in target/playground. Needs Node.js, and Rust's standard library for wasm32. The
# stack is larger than the browser's own, so that the browser is the one to notice an overflow.
playground: node_modules
	cargo rustc $(IN_PLAYGROUND) --lib --release --target wasm32-unknown-unknown -- -C link-arg=-zstack-size=16777216
	cargo run $(IN_PLAYGROUND) --bin bindgen --profile tool -- \
		$(WASM)/wasm32-unknown-unknown/release/toyc_playground.wasm $(WASM)/bindings
	node playground/build.js $(WASM)/bindings target/playground

# Without --watch=forever, esbuild stops when standard input ends.
serve: playground
	npx esbuild --servedir=target/playground --serve=127.0.0.1:8000 --watch=forever

# The page, and the playground as `make playground` has left it. The command is built as for the
# other tests, so that it is not built twice. See docs/testing.md.
browsers: node_modules
	$(if $(wildcard target/playground),,$(error run `make playground` first))
	$(if $(SUITES),,$(error name the folder of suites: make browsers SUITES=path))
	cargo test --locked --no-run --test integration
	SUITES='$(SUITES)' TOYC=$(TARGET)/debug/toyc node --test --test-reporter=spec --test-concurrency=2 tests/browser/*.test.js

keystroke: playground
	node benches/keystroke.js $(PROGRAMS)

# Needs these targets' standard libraries. See docs/testing.md.
cross:
	scripts/check-platforms

conformance:
	$(if $(SUITES),,$(error name the folder of suites: make conformance SUITES=path))
	cargo build --locked --example executor
	SUITES='$(SUITES)' CORPORA='$(CORPORA)' LAB_EXAMPLE='$(LAB_EXAMPLE)' MOCK_GPU='$(MOCK_GPU)' \
		cargo test --locked --test conformance -- --format terse '$(ONLY)'

# After a change to stubs.ll.
stubs:
	scripts/make-stubs >src/gpu/stubs.new
	mv src/gpu/stubs.new src/gpu/stubs.s

# See docs/performance.md.
bench: dist
	$(if $(SUITES),,$(error name the folder of suites: make bench SUITES=path))
	$(PEERS) code $(CASES) $(SUITES)/lanes
	$(PEERS) code $(CORPORA)/kernels
	$(PEERS) code testcases/c-fresh
	$(PEERS) compile $(CASES) $(SUITES)/sysy2022
	$(PEERS) compile $(CORPORA)/plain-c
	$(PEERS) compile $(LARGE_CASE)
	$(PEERS) simulator $(LONG_CASES)
	$(PEERS) lanes
	$(PEERS) interpreter $(CASES)

scaling: dist
	TOYC=$(DIST) cargo bench --locked --quiet --bench scaling -- '$(LEVEL)' '$(ONLY)'
