# Works with the make 3.81 that macOS ships. Settings reach the packaging tool
# through the environment, so a path may hold spaces or quotes.

VERSION ?= $(shell test -e .git && git describe --tags --match 'v[0-9]*' --always --dirty 2>/dev/null)
export VERSION PREFIX DESTDIR APPDIR SIGN_IDENTITY ARCHS NOTARY_PROFILE RELEASE_URL

GO_BUILD = go build -trimpath -buildvcs=false -ldflags "-s -w -X apollobar/internal/system/version.stamped=$$VERSION"
PACK = go run ./internal/tools/pack -path "$$PATH"

ifeq ($(shell uname -s),Darwin)
# The menu bar needs Cocoa, and the packaging tool builds universal programs itself.
BAR_CGO = 1
PROGRAMS =
RUN = $(PACK) run
FORGET = $(PACK) forget
else
BAR_CGO = 0
PROGRAMS = build
RUN = bin/apollo-bar
FORGET = true
endif

.PHONY: build run app install uninstall dist formula test lint demo crashtest bench clean help

build: ## Build bin/apollo-bar and bin/apollo-watch
	CGO_ENABLED=$(BAR_CGO) $(GO_BUILD) -o bin/apollo-bar ./cmd/apollo-bar
	CGO_ENABLED=0 $(GO_BUILD) -o bin/apollo-watch ./cmd/apollo-watch

run: $(PROGRAMS) ## Start the menu-bar agent; on a Mac, from its bundle
	@$(RUN)

app: ## Build and sign "build/Apollo Bar.app" on a Mac (SIGN_IDENTITY, ARCHS)
	@$(PACK) app

install: $(PROGRAMS) ## Install and start the app (APPDIR, PREFIX); on Linux, install both programs (PREFIX, DESTDIR)
	@$(PACK) install

uninstall: ## Undo install, and keep your watches, settings and state
	@$(PACK) uninstall

dist: $(PROGRAMS) ## Write a package into dist/ (NOTARY_PROFILE)
	@$(PACK) dist

formula: ## Write a source archive and its Homebrew formula into dist/ (RELEASE_URL)
	@$(PACK) formula

test: ## Run every test (TESTFLAGS)
	go run ./internal/tools/testreport $(TESTFLAGS) ./...

lint: ## Run golangci-lint and go vet
	golangci-lint run
	go vet ./...

demo: build ## Watch a few watches resolve, in a throwaway folder
	PATH="$$PWD/bin:$$PATH" bash examples/demo.sh

crashtest: ## Kill the dispatcher 1,000 times, and as often during exec, and look for lost or doubled news
	go test ./e2e -run TestRandomKills -count=1 -v -timeout 60m -kills 1000

bench: build ## Measure speed and memory (BENCHFLAGS)
	go run ./internal/tools/bench $(BENCHFLAGS)

clean: ## Delete what was built
	@$(FORGET)
	rm -rf bin build dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' Makefile
