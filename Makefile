# The outside test suites, those of C and of IR, and the lab's example with its two listings. See docs/testing.md.
SUITES ?=
CORPORA ?= $(SUITES)/../corpora
LAB_EXAMPLE ?= $(SUITES)/../spec/lab-example
# Runs only the conformance checks whose name contains this.
ONLY ?=
# What the benchmarks run. ONLY picks the shapes of `make scaling` too.
LEVEL ?= -O1
CASES ?= $(SUITES)/bench
LONG_CASES ?= $(CASES)
LARGE_CASE ?= $(SUITES)/large/dead-code-elimination-1.sy
DIST = $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)/dist/toyc
PEERS = TOYC=$(DIST) cargo bench --locked --quiet --bench peers --
FIXED_ADDRESS = $(if $(filter Linux,$(shell uname)),-C relocation-model=static)

.PHONY: build dist test lint cross conformance bench scaling

build:
	cargo build --release --locked

# One static file, target/dist/toyc. Loading and relocating shared libraries would take longer than
# compiling a typical program. macOS has no static C library, and rustc links dynamically there.
dist:
	cargo rustc --locked --profile dist --bin toyc -- -C target-feature=+crt-static $(FIXED_ADDRESS)

test:
	cargo test --locked

# NODE_PATH lets a node from elsewhere find the modules of Debian's eslint.
lint:
	cargo fmt --check
	cargo clippy --locked --all-targets --test conformance -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib --document-private-items
	shellcheck .ci/run scripts/* docs/make-figures
	tsc --project src/views/report/page
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 src/views/report/page

# Needs these targets' standard libraries. See docs/testing.md.
cross:
	scripts/check-platforms

conformance:
	$(if $(SUITES),,$(error name the folder of suites: make conformance SUITES=path))
	SUITES='$(SUITES)' CORPORA='$(CORPORA)' LAB_EXAMPLE='$(LAB_EXAMPLE)' \
		cargo test --locked --test conformance -- --format terse '$(ONLY)'

# See docs/performance.md.
bench: dist
	$(if $(SUITES),,$(error name the folder of suites: make bench SUITES=path))
	$(PEERS) code $(CASES) $(SUITES)/lanes
	$(PEERS) compile $(CASES) $(SUITES)/sysy2022
	$(PEERS) compile $(LARGE_CASE)
	$(PEERS) simulator $(LONG_CASES)
	$(PEERS) lanes
	$(PEERS) interpreter $(CASES)

scaling: dist
	TOYC=$(DIST) cargo bench --locked --quiet --bench scaling -- '$(LEVEL)' '$(ONLY)'
