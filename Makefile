GOLANGCI_VERSION := v2.15.0
GOLANGCI := bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

# SQLite is C that was translated. The race detector has nothing to find in it, and makes it many times slower.
RACE := -race -gcflags='modernc.org/...=-d=checkptr=0' -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0'

# The linker and the tests are short-lived, and spend much of their time collecting a small heap.
LAZY_GC := GOGC=400 GOMEMLIMIT=1GiB

# These are taken from the command line, and never from the environment.
VERSION :=
PLATFORMS :=

.PHONY: help build dist demo test test-race test-fleet bench bench-fleet soak lint lint-go lint-js

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' Makefile

build: ## Build the programs into bin/
	go build -o bin/ ./cmd/...

dist: ## Write an archive for each platform into dist/; PLATFORMS=linux/arm64 picks
	go run ./scripts/dist -version '$(VERSION)' -platforms '$(PLATFORMS)'

demo: build ## Drain a built-in shop; installs Chromium if there is none
	@scripts/need chromium
	bin/pagedrain demo

# scripts/need fills bin/python only if the python3 on the PATH lacks requests.
# The end-to-end tests take longest and often wait, so they start first and the other packages run beside them.
# On a busy machine that is still compiling those, they can pass the ten minutes that Go allows by default.
test: ## Run the tests; installs Chromium, Xvfb, curl and Python's requests if they are missing
	@scripts/need chromium window curl requests
	PATH="$$PWD/bin/python/bin:$$PATH" $(LAZY_GC) go test -parallel 8 -timeout 30m ./e2e ./...

test-race: ## Run the same tests with the race detector, which takes several times as long
	@scripts/need chromium window cc curl requests
	PATH="$$PWD/bin/python/bin:$$PATH" go test $(RACE) $$(go list ./... | grep -v '/e2e$$')
	go test $(RACE) -parallel 6 -timeout 30m ./e2e

# The storage tests again on PostgreSQL, some commands too, and then the fleet.
ON_POSTGRES := Changes|Redesign|FewRejects|NewKey|NewLinks|TurnsOver|MayHaveMoved|Detail|AFile|Downloads|Resume|SecondRun|PagesOfRecords|RequestedRead|Digest|NoRoute|Keep|Missed|Alert|Editing|Accept
test-fleet: ## Run the tests that need PostgreSQL, PgBouncer and Temporal; installs them if they are missing
	@scripts/need chromium postgres pgbouncer temporal
	TEST_STORE=postgres go test ./queue ./internal/store/dataset ./internal/run/notify
	TEST_STORE=postgres go test -parallel 4 ./e2e -run '$(ON_POSTGRES)'
	PATH="$$PWD/bin/temporal/bin:$$PATH" TEST_STORE=postgres go test -tags fleet -parallel 3 ./e2e -run 'Fleet|Postgres'

bench: build ## Time pagedrain beside its peers, for some fifteen minutes; BENCH='-only bulk -rounds 5' picks
	@scripts/need chromium npm
	npm ci --prefix bench --ignore-scripts --no-audit --no-fund
	go build -C bench -o ../bin/ . ./colly ./floor
	cd bench && ../bin/bench $(BENCH)

bench-fleet: ## Time one worker against three, and measure what a batch costs
	@scripts/need postgres temporal
	PATH="$$PWD/bin/temporal/bin:$$PATH" go test -tags fleet ./e2e -run '^$$' -bench Fleet -benchtime 1x

soak: build ## Keep 200 sites running for ten minutes, with two kills
	@scripts/need chromium
	SOAKED="$(CURDIR)/bin/pagedrain" go test ./e2e -run '^$$' -bench Soak -benchtime 1x -timeout 20m -v

lint: lint-go lint-js ## Run the linters and the type checkers

lint-go: $(GOLANGCI) ## Check only the Go code
	$(GOLANGCI) run
	cd bench && ../$(GOLANGCI) run . ./floor
	GOOS=linux go vet ./...
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...

lint-js: node_modules/go.mod ## Check only the JavaScript; needs Node.js
	node_modules/.bin/eslint --max-warnings 0
	node_modules/.bin/tsc -p tsconfig.json
	node_modules/.bin/tsc -p tsconfig.pages.json

# Built from source, so that it understands the Go that builds the project. This takes a few minutes, once.
$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# An npm package ships Go code, and this go.mod keeps it out of ./...
node_modules/go.mod: package.json package-lock.json
	@scripts/need npm
	npm ci --ignore-scripts --no-audit --no-fund
	@echo 'module node_modules' > $@
