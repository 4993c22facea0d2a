# The everyday commands. CMake does the building; tools/setup.sh installs what is missing.
#
#   make                  build/bin/torch and build/lib/libwick.*
#   make demo             real questions about Fashion-MNIST
#   make test             the tests that need no PyTorch; ARGS go to pytest, as in ARGS='-k median'
#   make conformance      every op against PyTorch; ARGS go to pytest
#   make python-test      `pip install .`, then the package against NumPy, PyTorch and mypy
#   make model-test       published models, which it downloads, against transformers and PEFT
#   make interop-test     the module in a real Nushell, and products on the OpenMP build of OpenBLAS
#   make race-test        200 clients of one daemon, and the tests of threads, under ThreadSanitizer
#   make aarch64-test     the C tests, built for aarch64 and run by qemu-user
#   make package-test     a clone built with Clang; it and its packages installed and used
#   make gpu-test         every op on OpenCL against the CPU, then every kernel through NVRTC
#   make gpu-check        tests and benchmark on a CUDA machine; installs nothing; ARGS=bench picks
#   make gpu-kit          packs the build, for gpu-check on a machine that cannot build it
#   make soak             every case of every op, gradients too, with a fresh seed for each of ROUNDS
#   make bench            the speed targets; ARGS='--filter argmax' runs some cases
#   make chart            redraws the chart in docs/ from the last run of make bench
#   make fuzz             every parser under libFuzzer; ARGS='pickle 300' gives a target and seconds
#   make coverage         which lines the tests run
#   make lint             formatting, static analysis, layers, stale generated files
#   make generate         rewrites the files that come from the op table, and lists what is public
#   make install          into PREFIX
#   make package          a .deb, a relocatable tarball and a wheel, in build/packages
#   make clean

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
ROUNDS ?= 3
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/wick
VENV := $(CACHE)/venv
KIT := build-kit/wick.tar.gz
CTEST = cd $(BUILD) && ctest --output-on-failure --no-tests=error

export CMAKE_GENERATOR ?= Ninja
export WICK_BUILD := $(abspath $(BUILD))
export PYTHONPATH := $(WICK_BUILD)/python:$(CURDIR)/tests
export JOBS
export WICK_SEED ?= $(shell git rev-parse --short=8 HEAD 2>/dev/null || echo 0)

PACKAGE := -DWICK_PYTHON=ON

# $(call build,SETUP_GROUPS,CMAKE_OPTIONS)
define build
@tools/setup.sh build $(1)
@cmake -S . -B $(BUILD) --log-level=WARNING $(2) $(CMAKE_FLAGS) >/dev/null
@tools/build.sh $(BUILD) --parallel $(JOBS) $(TARGETS)
endef

.PHONY: all demo test conformance model-test python-test interop-test race-test aarch64-test package-test \
        gpu-test gpu-check gpu-kit soak bench chart fuzz coverage lint generate install package \
        clean
.NOTPARALLEL:

all:
	$(call build)

demo:
	$(call build,demo)
	@PATH="$(WICK_BUILD)/bin:$$PATH" examples/demo.sh

INTEROP := tests/cli/test_nushell.py tests/property/test_openmp.py
test:
	$(call build,test,$(PACKAGE) -DWICK_TESTS=ON)
	$(CTEST)
	tools/pytest.sh $(VENV)/bin/python tests \
	    $(addprefix --ignore ,tests/conformance tests/models tests/gpu $(INTEROP)) $(ARGS)

interop-test:
	$(call build,test nushell openmp,$(PACKAGE))
	tools/pytest.sh $(VENV)/bin/python $(INTEROP) $(ARGS)

conformance:
	$(call build,test pytorch,$(PACKAGE))
	tools/pytest.sh $(VENV)/bin/python tests/conformance $(ARGS)

model-test:
	$(call build,test pytorch models,$(PACKAGE))
	$(VENV)/bin/python -m pytest tests/models $(ARGS)

THREADED := test_threads test_runtime test_moving test_nn test_random
race-test: override BUILD := $(BUILD)/thread
race-test: export TSAN_OPTIONS := die_after_fork=0
race-test: TARGETS := --target torch $(THREADED)
race-test:
	$(call build,test,-DWICK_TESTS=ON -DWICK_SANITIZE=thread -DWICK_BEST_ISA=baseline -DWICK_MPI=OFF)
	$(CTEST) -R '^($(subst $() ,|,$(THREADED)))$$'
	WICK_BUILD=$(abspath $(BUILD)) $(VENV)/bin/python -m pytest tests/stress $(ARGS)

aarch64-test: override BUILD := $(BUILD)/aarch64
aarch64-test: export WICK_SYSROOT := $(CACHE)/aarch64
aarch64-test:
	$(call build,aarch64,-DCMAKE_TOOLCHAIN_FILE=cmake/aarch64.cmake -DWICK_TESTS=ON -DWICK_MPI=OFF)
	$(CTEST)

package-test:
	$(call build,test clang package,$(PACKAGE))
	tools/package_test.sh $(VENV)/bin/python $(ARGS)

python-test:
	$(call build,test pytorch python array-api)
	tools/install_package.sh $(VENV)/bin/python
	PYTHONPATH=$(WICK_BUILD)/site $(VENV)/bin/python -m pytest tests/python $(ARGS)

gpu-test:
	$(call build,test pytorch gpu,$(PACKAGE) -DWICK_TESTS=ON)
	@rm -rf $(BUILD)/kernels && mkdir $(BUILD)/kernels
	WICK_DUMP_KERNELS=$(WICK_BUILD)/kernels tools/pytest.sh $(VENV)/bin/python tests/gpu $(ARGS)
	$(BUILD)/tests/whole_texts $(BUILD)/kernels
	$(VENV)/bin/python tools/compile_cuda.py $(BUILD)/kernels
	PYTHONPATH=$(PYTHONPATH):tools $(VENV)/bin/python tests/gpu/machine_code.py

gpu-check:
	@tools/gpu_check.sh $(KIT) $(ARGS)

gpu-kit:
	$(call build,test,$(PACKAGE))
	@tools/gpu_kit.sh $(VENV)/bin/python $(KIT)

SEEDED := tests/conformance tests/property tests/io tests/gpu --ignore tests/property/test_openmp.py
soak: export WICK_CASES := all
soak: export WICK_EXAMPLES ?= 300
soak:
	$(call build,test pytorch,$(PACKAGE) -DWICK_TESTS=ON)
	@for round in $$(seq $(ROUNDS)); do \
	    WICK_SEED=$$(od -An -N4 -tx4 /dev/urandom | tr -d ' ') && ($(CTEST)) && \
	    tools/pytest.sh $(VENV)/bin/python $(SEEDED) $(ARGS) || \
	    { echo "soak: failed with WICK_SEED=$$WICK_SEED" >&2; exit 1; }; \
	done

bench:
	$(call build,pytorch python mpi bench,$(PACKAGE) -DWICK_BENCH=ON)
	$(VENV)/bin/python -m bench $(ARGS)

chart:
	$(call build,pytorch chart,$(PACKAGE))
	$(VENV)/bin/python -m bench.chart

fuzz:
	$(call build,fuzz,$(PACKAGE))
	@cmake -S . -B $(BUILD)/fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang \
	    -DWICK_FUZZ_BASE=$(WICK_BUILD)/lib/libwick.a >/dev/null
	@tools/build.sh $(BUILD)/fuzz --parallel $(JOBS) --target fuzzers
	@$(VENV)/bin/python tests/fuzz/seeds.py $(BUILD)/fuzz/corpus
	tools/fuzz.sh $(BUILD)/fuzz $(ARGS)

# The counters' runtime exports symbols of its own, and cannot end a process that has no memory.
COVERED := $(BUILD)/coverage
UNCOUNTED := --ignore tests/compatibility --deselect tests/faults/test_command.py::test_each_allocation
coverage:
	@tools/setup.sh coverage
	@mkdir -p $(COVERED) && find $(COVERED) -name '*.gcda' -delete
	$(MAKE) test conformance gpu-test BUILD=$(COVERED) ARGS="$(UNCOUNTED)" \
	    CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=Coverage
	$(VENV)/bin/gcovr $(COVERED) -j $(JOBS) --txt $(COVERED)/lines.txt --print-summary

lint:
	$(call build,test pytorch python chart lint,$(PACKAGE) -DWICK_TESTS=ON -DWICK_BENCH=ON)
	@PATH="$(VENV)/bin:$$PATH" tools/lint.sh $(ARGS)

generate:
	$(call build,generate,$(PACKAGE))
	python3 tools/generate.py
	@tools/build.sh $(BUILD) --parallel $(JOBS)
	$(VENV)/bin/python tools/interface.py

# Only bash expands the ~ in PREFIX=~/folder.
install: all
	cmake --install $(BUILD) --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package:
	$(call build,package)
	@rm -rf $(BUILD)/packages
	@cd $(BUILD) && cpack -B packages >/dev/null && rm -r packages/_CPack_Packages
	@tools/tarball.sh $(BUILD) $(BUILD)/packages
	@tools/wheel.sh $(VENV)/bin/python $(BUILD)/packages
	@ls $(BUILD)/packages/*

clean:
	rm -rf $(BUILD)
