# `make run` and `make test` need Go, a C compiler and pip. The rest is set up here, under .cache/.

BINARY  := bin/readlevel
VENV    := .cache/venv
PYTHON  := $(VENV)/bin/python
TRAIN   := READLEVEL_BINARY=$(CURDIR)/$(BINARY) $(PYTHON) -m readlevel_train
LINTER  := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
DATA    ?= $(wildcard ../shared/data)
BENCH    = go run -trimpath ./ops/bench $(if $(DATA),--data $(DATA))
FUZZTIME ?= 10m
BUNDLES := language-id ar-morphology ar-barec ar-diacritics vi-analysis vi-grade en-analysis en-grade en-onestop
BUNDLES += ar-explain vi-explain en-explain

.PHONY: build run test test-race test-examples verify faults fuzz bench gpu-check soak lint test-trainer trainer data codemirror $(BUNDLES)

build: ## Write bin/readlevel, with ONNX Runtime beside it
	go build -trimpath -buildvcs=auto -o $(BINARY) ./worker/cmd/readlevel
	@$(BINARY) setup --dir bin

run: build ## Serve on an embedded NATS server, and send the samples through it
	@$(BINARY) serve --submit docs/samples

# Test binaries lie in temporary folders, so they are told where the library is.
test test-race test-examples verify faults fuzz bench soak: export READLEVEL_ONNXRUNTIME = $(firstword $(wildcard $(CURDIR)/bin/libonnxruntime.dylib) $(CURDIR)/bin/libonnxruntime.so)

test: build ## Run the Go tests
	go test -trimpath ./...

test-race: build ## Run them under the race detector
	go test -trimpath -race -timeout 30m ./...

test-examples: build ## Run the Python and JavaScript examples; needs npm
	consumers/examples/check

verify: data build ## Run the accuracy and parity checks on the data folder DATA
	READLEVEL_VERIFY_DATA=$(abspath $(DATA)) go test -trimpath -run '^TestVerify' ./...

faults: build ## Run the long fault suite
	go run -trimpath ./ops/faults

fuzz: build ## Run each fuzzer for FUZZTIME
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' schema scorer consumers worker | sed 's/:func / /' | while read -r file name; do \
		go test -trimpath "./$$(dirname $$file)" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit 1; \
	done

bench: build trainer ## Time readlevel beside its peers; SECTIONS chooses, DEVICE=cuda measures a GPU
	$(if $(filter cuda%,$(DEVICE)),$(ON_GPU)) $(BENCH) --device $(or $(DEVICE),cpu) $(SECTIONS)

# The GPU build of ONNX Runtime goes into the user's cache, where it is found unless a library is named.
ON_GPU = $(BINARY) setup --gpu && READLEVEL_ONNXRUNTIME=

gpu-check: build ## Check a GPU host: levels against the CPU's, throughput, memory, drain on SIGTERM
	$(ON_GPU) $(BENCH) --device $(or $(DEVICE),cuda) gpu

soak: build ## Watch a worker's memory under 20 minutes of backlog
	$(BENCH) soak

lint: trainer ## Run golangci-lint, ruff and mypy
	$(LINTER) run ./...
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	cd scorer/train && ../../$(VENV)/bin/mypy readlevel_train ../../ops/bench

test-trainer: build trainer ## Run the trainer's tests
	cd scorer/train && OMP_NUM_THREADS=1 READLEVEL_BINARY=$(CURDIR)/$(BINARY) ../../$(PYTHON) -m pytest

codemirror: ## Rebuild the editor's bundle of CodeMirror; needs npm
	cd worker/internal/editor/codemirror && npm ci && node build.js

trainer: $(VENV)/installed ## Install the trainer, with PyTorch, into .cache/venv

$(VENV)/installed: scorer/train/pyproject.toml
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --no-compile --editable 'scorer/train[check]'
	@touch $@

# `make en-onestop DATA=DIR` rebuilds that bundle. Rebuild a language's analysis before its levels.
$(BUNDLES): data build trainer
	$(TRAIN) $@ --data $(DATA) --out scorer/internal/model/bundle/builtin/$@

data:
	@test -d "$(DATA)" || { echo "name the data folder: make $(MAKECMDGOALS) DATA=DIR" >&2; exit 2; }

include ops/release.mk
