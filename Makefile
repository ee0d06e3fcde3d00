# `make run` and `make test` are all that a fresh machine needs. `make help` lists the rest.

CARGO ?= cargo
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
ALL := --workspace --all-features --locked
# The crates that are not part of the workspace.
SIDE := benches/compute fuzz tools/public-api

# Where the drivers and the toolchain from conda-forge are put.
export CLSCOUT_CONDA ?= $(TARGET)/conda
# Where the pinned Python tools are put.
export CLSCOUT_VENV ?= $(TARGET)/python
# The oldest supported Rust, which also has the Windows and macOS targets.
OLDEST := PATH="$(CLSCOUT_CONDA)/rust/bin:$$PATH" CARGO_TARGET_DIR="$(TARGET)/oldest" cargo
# With sections aligned to pages, Wine maps a program instead of reading it, and starts it sooner.
WINDOWS := PATH="$(CLSCOUT_CONDA)/rust/bin:$$PATH" CARGO_TARGET_DIR="$(TARGET)/windows" \
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc \
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-Clink-arg=-Wl,-s,--file-alignment=4096" \
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="$(CURDIR)/scripts/wine.sh"
ARM := PATH="$(CLSCOUT_CONDA)/rust/bin:$$PATH" CARGO_TARGET_DIR="$(TARGET)/arm" \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="$(CURDIR)/scripts/qemu.sh"
# A part of each kind, since all is slow under qemu. There is no real driver but PoCL, and one loader.
ARM_TESTS := frame::list:: compute::examples::vectors run::filter:: run::replay:: isolate::opening:: \
    isolate::real::the_cpu a_driver_that_dies a_query_that_hung a_clash_behind a_job_runs_beside \
    no_worker_outlives_a_command_that_is_killed --skip real_drivers --skip under_any_loader
# What `make dist` builds for.
PLATFORMS ?= linux-x86_64 linux-aarch64 windows-x86_64 macos-arm64
# Each test that starts a process has a watchdog. This ends a hang anywhere else.
TEST := timeout --foreground 1h $(CARGO) test $(ALL)

.PHONY: run test test-python test-pip test-portable test-valgrind test-conda test-corpus test-packages \
    test-slurm test-windows test-arm test-install test-release test-dist lint portable api bench fuzz deb \
    picture dist tools help

run: ## List this machine's devices, or run `clscout $(ARGS)`
	@scripts/setup.sh run
	@$(CARGO) run --locked --package clscout-cli -- $(ARGS)

test: ## Run the tests, on Debian's drivers and on made-up ones
	@scripts/setup.sh test
	$(TEST) --no-fail-fast
	@$(MAKE) --no-print-directory test-python

test-python: ## Run the tests of the Python module, with Debian's pyopencl and with PyPI's
	@scripts/setup.sh test python
	$(CARGO) build $(ALL) --bin clscout --example machine
	CARGO_TARGET_DIR="$(TARGET)" "$(CLSCOUT_VENV)/bin/pytest"

test-pip: ## Install the Python package from an sdist and from git, and use the result
	@scripts/setup.sh test python
	CARGO_TARGET_DIR="$(TARGET)" scripts/test-pip.sh

test-portable: ## Run the isolation tests on the supervisor that macOS and Windows use
	@scripts/setup.sh test
	CLSCOUT_TEST_PORTABLE_SUPERVISOR=1 $(TEST) --tests -- isolate:: programs:: --skip linux_supervisor

test-valgrind: ## Run the tests of compute and of the shim under valgrind
	@scripts/setup.sh test valgrind
	scripts/valgrind.sh

test-conda: ## Run the tests on Intel's runtime, PoCL 7.1 and a newer loader, from conda-forge
	@scripts/setup.sh test conda-drivers
	$(TEST) --tests -- --ignored conda

test-corpus: ## Run the tests that read CLSCOUT_CL_XML, CLSCOUT_REPORTS, CLSCOUT_RECORDINGS and CLSCOUT_SYSFS
	@scripts/setup.sh test
	$(TEST) --tests -- --ignored --skip conda --skip debian_indexes --skip slurm::

test-packages: ## Check the Debian packages that the doctor names against Debian 12's and 13's indexes
	@scripts/setup.sh
	scripts/check-packages.sh "$(TARGET)/debian-indexes" $(TEST) --lib -- --ignored debian_indexes

test-slurm: ## Run the manual's recipes on a Slurm of one node, in namespaces of its own (needs root)
	@scripts/setup.sh test slurm
	$(TEST) --tests --no-run
	scripts/with-slurm.sh $(TEST) --offline --tests -- --ignored --test-threads=1 slurm::

test-windows: ## Run the tests as Windows programs under Wine, with Khronos's loader and Intel's runtime
	@scripts/setup.sh mingw wine
	$(WINDOWS) timeout --foreground 1h cargo test $(ALL) --target x86_64-pc-windows-gnu --tests \
	    --no-fail-fast -- $(FILTER)

test-arm: ## Run listing, kernels, `run`, replay and isolation on aarch64, under qemu-user
	@scripts/setup.sh test conda-rust qemu
	$(ARM) timeout --foreground 1h cargo test $(ALL) --target aarch64-unknown-linux-gnu --test it \
	    --no-fail-fast -- $(or $(FILTER),$(ARM_TESTS))
	@# A worker limits its core file to one byte, for which Linux writes none. qemu writes that byte.
	rm -f crates/*/qemu_*.core

test-install: ## Install from the packaged crates and from git, and use the result
	@scripts/setup.sh test
	CARGO_TARGET_DIR="$(TARGET)/install" scripts/test-install.sh

test-release: ## Hold today's library and command to each earlier release, built from git's history
	@scripts/setup.sh test python
	$(CARGO) build $(ALL) --bin clscout --example machine
	scripts/test-release.sh "$(TARGET)" "$(CLSCOUT_VENV)/bin/pytest"

test-dist: dist ## Unpack what `make dist` builds, and use it
	@scripts/setup.sh test old-glibc $(if $(filter windows-%,$(PLATFORMS)),wine windows-python) \
	    $(if $(filter linux-aarch64,$(PLATFORMS)),qemu)
	scripts/test-dist.sh "$(TARGET)/dist" $(PLATFORMS)

lint: ## Run rustfmt, clippy, rustdoc, shellcheck, ruff and mypy, and build each feature alone
	@scripts/setup.sh lint python
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(ALL) --all-targets -- -D warnings
	for crate in $(SIDE); do \
	    $(CARGO) fmt --manifest-path $$crate/Cargo.toml --check && \
	    $(CARGO) clippy --manifest-path $$crate/Cargo.toml --locked --target-dir "$(TARGET)/side" \
	        -- -D warnings || exit; \
	done
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc $(ALL) --no-deps
	scripts/check-features.sh
	shellcheck --external-sources --source-path=SCRIPTDIR .ci/run scripts/*.sh benches/*.sh
	"$(CLSCOUT_VENV)/bin/ruff" check
	"$(CLSCOUT_VENV)/bin/ruff" format --check
	"$(CLSCOUT_VENV)/bin/mypy"

portable: ## Check the oldest supported Rust, Windows and macOS
	@scripts/setup.sh conda-rust mingw
	$(OLDEST) check $(ALL)
	@# For this target, clippy asks for `const` in a `thread_local!` that has it.
	$(WINDOWS) cargo clippy $(ALL) --all-targets --target x86_64-pc-windows-gnu \
	    -- -D warnings -A clippy::missing_const_for_thread_local
	for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do \
	    $(OLDEST) clippy --locked --package clscout --package clscout-cli --target $$target \
	        -- -D warnings || exit; \
	done

api: ## Compare the public API with its listing; CLSCOUT_BLESS=1 rewrites the listing
	@scripts/setup.sh conda-rust
	RUSTC_BOOTSTRAP=1 $(OLDEST) rustdoc --locked --package clscout --all-features --lib \
	    -- -Z unstable-options --output-format json
	$(CARGO) run --quiet --locked --manifest-path tools/public-api/Cargo.toml \
	    --target-dir "$(TARGET)/side" -- "$(TARGET)/oldest/doc/clscout.json" >"$(TARGET)/public-api.txt"
	$(if $(CLSCOUT_BLESS),cp "$(TARGET)/public-api.txt" crates/clscout/public-api.txt)
	diff -u crates/clscout/public-api.txt "$(TARGET)/public-api.txt"

bench: dist ## Measure every speed target beside its peer
	@scripts/setup.sh test bench
	$(CARGO) build --locked --release --package clscout-cli
	$(CARGO) bench --locked --package clscout --all-features --benches --no-run
	@for script in $(filter-out benches/lib.sh,$(wildcard benches/*.sh)); do bash $$script || exit; done

fuzz: ## Fuzz each reader, or FUZZ_TARGETS, for FUZZ_SECONDS (default 300)
	@scripts/setup.sh test cargo-fuzz
	$(CARGO) build $(ALL) --bin clscout
	scripts/fuzz.sh "$(TARGET)/debug/clscout" $(or $(FUZZ_SECONDS),300) $(FUZZ_TARGETS)

picture: ## Draw the README's picture, docs/doctor.svg, from the doctor's real output
	@scripts/setup.sh test python
	$(CARGO) build $(ALL) --bin clscout
	"$(CLSCOUT_VENV)/bin/python" scripts/picture.py "$(TARGET)/debug/clscout" docs/doctor.svg

deb: ## Build a Debian package for this machine, with man pages and completions, in target/debian
	@scripts/setup.sh deb
	$(CARGO) build --locked --release --package clscout-cli
	scripts/deb.sh "$(TARGET)/release/clscout" "$(TARGET)/debian"

dist: ## Build the archives, the wheels, the Debian package and their checksums, in target/dist
	@scripts/setup.sh dist $(if $(filter windows-%,$(PLATFORMS)),mingw)
	PATH="$(CLSCOUT_CONDA)/rust/bin:$(CLSCOUT_VENV)/bin:$$PATH" CARGO_TARGET_DIR="$(TARGET)/portable" \
	    scripts/dist.sh "$(TARGET)/dist" $(PLATFORMS)

tools: ## Install all that .ci/run needs
	@scripts/setup.sh test lint slurm python conda-drivers conda-rust mingw wine qemu dist old-glibc

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14
