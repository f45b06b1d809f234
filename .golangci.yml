version: "2"

run:
  relative-path-mode: gomod
  build-tags: [browser, citus, signin, typescript]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - lll
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    # The import direction: outside its tests, a package may import only those of ours that it allows.
    depguard:
      rules:
        domain:
          list-mode: lax
          files: ["${base-path}/domain/**", "!$test"]
          deny: &ours [{pkg: linkdesk/, desc: it goes against the import direction in .golangci.yml}]
        migrations:
          list-mode: lax
          files: ["${base-path}/migrations/**", "!$test"]
          deny: *ours
        eventstore:
          list-mode: lax
          files: ["${base-path}/eventstore/**", "!$test"]
          allow: [linkdesk/domain$]
          deny: *ours
        commands:
          list-mode: lax
          files: ["${base-path}/commands/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$]
          deny: *ours
        projections:
          list-mode: lax
          files: ["${base-path}/projections/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/]
          deny: *ours
        projections-checkpoint:
          list-mode: lax
          files: ["${base-path}/projections/internal/checkpoint/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$]
          deny: *ours
        projections-follow:
          list-mode: lax
          files: ["${base-path}/projections/internal/follow/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$]
          deny: *ours
        projections-partition:
          list-mode: lax
          files: ["${base-path}/projections/internal/partition/**", "!$test"]
          allow: [linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$, linkdesk/projections/internal/follow$]
          deny: *ours
        projections-citus:
          list-mode: lax
          files: ["${base-path}/projections/internal/citus/**", "!$test"]
          allow: [linkdesk/projections/internal/checkpoint$, linkdesk/projections/internal/follow$,
            linkdesk/projections/internal/partition$]
          deny: *ours
        projections-rebuild:
          list-mode: lax
          files: ["${base-path}/projections/internal/rebuild/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/follow$, linkdesk/projections/internal/partition$,
            linkdesk/projections/internal/citus$]
          deny: *ours
        projections-resolvetable:
          list-mode: lax
          files: ["${base-path}/projections/internal/resolvetable/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/follow$]
          deny: *ours
        projections-catalog:
          list-mode: lax
          files: ["${base-path}/projections/internal/catalog/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/follow$, linkdesk/projections/internal/rebuild$,
            linkdesk/projections/internal/partition$]
          deny: *ours
        projections-clickstats:
          list-mode: lax
          files: ["${base-path}/projections/internal/clickstats/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/follow$, linkdesk/projections/internal/rebuild$,
            linkdesk/projections/internal/catalog$, linkdesk/projections/internal/partition$]
          deny: *ours
        projections-tree:
          list-mode: lax
          files: ["${base-path}/projections/internal/tree/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/follow$, linkdesk/projections/internal/rebuild$]
          deny: *ours
        projections-verify:
          list-mode: lax
          files: ["${base-path}/projections/internal/verify/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/eventstore$, linkdesk/projections/internal/checkpoint$,
            linkdesk/projections/internal/catalog$, linkdesk/projections/internal/partition$,
            linkdesk/projections/internal/citus$]
          deny: *ours
        writeapi:
          list-mode: lax
          files: ["${base-path}/writeapi/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/commands$, linkdesk/internal/web$, linkdesk/internal/wire$]
          deny: *ours
        readapi:
          list-mode: lax
          files: ["${base-path}/readapi/**", "!$test"]
          allow: [linkdesk/domain$, linkdesk/projections$, linkdesk/internal/web$, linkdesk/internal/wire$,
            linkdesk/internal/linkfile$]
          deny: *ours
        inner-packages: # only the command line starts a process, and no product code uses test support
          list-mode: lax
          files: ["${base-path}/internal/**", "!${base-path}/internal/cli/**", "!${base-path}/internal/test/**", "!$test"]
          deny:
            - {pkg: linkdesk/internal/app$, desc: only the command line wires a process}
            - {pkg: linkdesk/internal/cli$, desc: only cmd/linkdesk runs the command line}
            - {pkg: linkdesk/internal/test/, desc: it is for tests}
        test-support:
          list-mode: lax
          files: ["${base-path}/internal/test/teststore/**"]
          allow: [linkdesk/internal/localstore$, linkdesk/internal/test/teststore$]
          deny: *ours
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # In a name such as domain.DomainSettings, "Domain" is a short domain, and does not repeat the package's name.
      - {path: ^domain/domain_, linters: [revive], text: stutters}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [linkdesk]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
