version: "2"

run:
  build-tags: [fleet]

linters:
  default: none
  enable: [bodyclose, depguard, errcheck, govet, ineffassign, staticcheck, unused]
  settings:
    staticcheck:
      # The default checks, but for QF1008: s.stated.Total says which of several embedded parts a field belongs to.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    # Imports point one way. Each folder of internal may import only those after it in this row; tests may import any.
    #
    #   cli, serve, run, scrape, profile, net, store, api, records, page, value, wire, system, explain
    #
    # The module's root package stands between serve and run.
    #
    # A pkg is a prefix, unless it ends in $.
    depguard:
      rules:
        main:
          files: ["**/cmd/*/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/pagedrain/pagedrain/internal/cli]
        below-cli:
          files: [$all, "!$test", "!**/cmd/*/*.go", "!**/internal/cli/**"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/cli, desc: cli is above this package}]
        below-serve:
          files: [$all, "!$test", "!**/internal/{cli,serve}/**"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/serve, desc: serve is above this package}]
        below-root:
          files: [$all, "!$test", "!**/internal/{cli,serve}/**"]
          deny: [{pkg: github.com/pagedrain/pagedrain$, desc: the root package is above this one}]
        below-run:
          files: [$all, "!$test", "!**/internal/{cli,serve,run}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/run, desc: run is above this package}]
        below-scrape:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/scrape, desc: scrape is above this package}]
        below-profile:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/profile, desc: profile is above this package}]
        below-net:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/net, desc: net is above this package}]
        below-store:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store}/**", "!${config-path}/*.go", "!**/{browser,netcapture,queue}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/store, desc: store is above this package}]
        below-api:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/api, desc: api is above this package}]
        below-records:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api,records}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/records, desc: records is above this package}]
        below-page:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api,records,page}/**", "!${config-path}/*.go", "!**/{browser,netcapture,queue}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/page, desc: page is above this package}]
        below-value:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api,records,page,value}/**", "!${config-path}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/value, desc: value is above this package}]
        below-wire:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api,records,page,value,wire}/**", "!${config-path}/*.go", "!**/{browser,netcapture,queue}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/wire, desc: wire is above this package}]
        below-system:
          files: [$all, "!$test", "!**/internal/{cli,serve,run,scrape,profile,net,store,api,records,page,value,wire,system}/**", "!${config-path}/*.go", "!**/{browser,netcapture,queue}/*.go"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/system, desc: system is above this package}]
        tests-only:
          files: [$all, "!$test", "!**/internal/testkit/**"]
          deny: [{pkg: github.com/pagedrain/pagedrain/internal/testkit, desc: testkit is for tests}]
        settings:
          files: [$all, "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only internal/cli knows the command line}
            - {pkg: github.com/spf13/pflag, desc: only internal/cli knows the command line}
            - {pkg: github.com/spf13/viper, desc: only internal/cli knows where settings come from}
        temporal:
          files: [$all, "!$test", "!**/internal/cli/**", "!**/internal/serve/fleet/**"]
          deny: [{pkg: go.temporal.io, desc: only internal/serve/fleet knows Temporal}]
        root:
          files: ["${config-path}/*.go", "!$test"]
          deny:
            - {pkg: github.com/prometheus, desc: a program that imports pagedrain gets no daemon}
            - {pkg: github.com/modelcontextprotocol, desc: a program that imports pagedrain gets no MCP server}
        pure:
          files: ["**/internal/{api,records,page,value,wire}/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: a pure package stores nothing}
            - {pkg: github.com/pagedrain/pagedrain/queue, desc: a pure package stores nothing}
            - {pkg: github.com/chromedp, desc: a pure package needs no Chrome}
            - {pkg: github.com/pagedrain/pagedrain/browser, desc: a pure package needs no Chrome}
        pure-without-calls:
          files: ["**/internal/{api,records,page,value,wire}/**", "!**/internal/api/infer/**", "!$test"]
          deny: [{pkg: github.com/pagedrain/pagedrain/netcapture, desc: "of the pure packages, only infer reads calls"}]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
