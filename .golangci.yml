version: "2"

run:
  build-tags: [exercise, pebblegozstd] # the second as in .ci/run
  go: "1.26" # the language version of go.mod, and not its toolchain, which may be newer than the linter

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
    # Imports run one way: piece and proto <- board, square and supervisor <- actors <- internal <- cmd.
    depguard:
      rules:
        piece:
          files: ["**/piece/*.go", "!$test"]
          allow: [$gostd]
        board:
          files: ["**/board/**", "!$test"]
          allow:
            - $gostd
            - github.com/boardd/boardd/piece
            - github.com/boardd/boardd/board$
            - golang.org/x/text
            - github.com/klauspost/compress
        square:
          files: ["**/square/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/asynkron/protoactor-go/actor
            - github.com/boardd/boardd/piece
            - github.com/boardd/boardd/proto/boardd/actor
        # The core knows nothing of the server: no public API, stored format, clock, lock or context.
        game:
          files: ["**/actors/game/*.go", "!$test"]
          allow:
            - errors$
            - fmt$
            - strings$
            - github.com/boardd/boardd/board$
            - github.com/boardd/boardd/piece
            - github.com/boardd/boardd/proto/boardd/actor
        coordinator:
          files: ["**/actors/coordinator/*.go", "!$test"]
          allow:
            - cmp$
            - errors$
            - fmt$
            - github.com/boardd/boardd/actors/game
            - github.com/boardd/boardd/board$
            - github.com/boardd/boardd/piece
            - github.com/boardd/boardd/proto/boardd/actor
            - github.com/boardd/boardd/square
        plain:
          files: ["**/actors/plain/*.go", "!$test"]
          allow:
            - errors$
            - fmt$
            - slices$
            - time$
            - github.com/asynkron/protoactor-go/actor
            - github.com/asynkron/protoactor-go/scheduler
            - github.com/boardd/boardd/actors/coordinator
            - github.com/boardd/boardd/actors/game
            - github.com/boardd/boardd/proto/boardd/actor
            - github.com/boardd/boardd/square
        knows-no-chess:
          files: ["**/supervisor/*.go", "**/actors/dispatch/*.go", "**/actors/delivery/*.go", "!$test"]
          allow: [$gostd, github.com/asynkron/protoactor-go/actor]
        actors:
          files: ["**/actors/**", "!**/actors/workbench/internal/web/*.go", "!$test"] # That serves the dashboard's files.
          list-mode: lax
          deny:
            - pkg: github.com/boardd/boardd/internal
              desc: actors declares what it needs, and internal provides it
        postgres:
          files: ["**/internal/postgres/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/boardd/boardd/internal/journal, desc: the two stores share only package retention }
            - { pkg: github.com/boardd/boardd/internal/damage, desc: the two stores share only package retention }
            - { pkg: github.com/boardd/boardd/internal/rescue, desc: the two stores share only package retention }
        workbench:
          files: ["**/actors/workbench/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/asynkron/protoactor-go
            - github.com/orcaman/concurrent-map # which protoactor's registry is made of
            - github.com/boardd/boardd/actors/workbench/internal
        # Inside actors: api <- access and timecontrol <- tags <- search <- storage
        # <- clocks and imports <- view <- state <- hosting <- host <- watch, archive and inspect.
        api:
          files: ["**/actors/internal/api/*.go", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        access:
          files: ["**/actors/internal/access/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        timecontrol:
          files: ["**/actors/internal/timecontrol/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        tags:
          files: ["**/actors/internal/tags/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/timecontrol
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        search:
          files: ["**/actors/internal/search/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/tags
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        storage:
          files: ["**/actors/internal/storage/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/search
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        clocks:
          files: ["**/actors/internal/clocks/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
          deny:
            - { pkg: github.com/boardd/boardd/actors, desc: it knows no game }
            - { pkg: github.com/boardd/boardd/board, desc: it knows no game }
        imports:
          files: ["**/actors/internal/imports/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/tags
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        view:
          files: ["**/actors/internal/view/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/clocks
            - github.com/boardd/boardd/actors/internal/tags
            - github.com/boardd/boardd/actors/internal/timecontrol
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        state:
          files: ["**/actors/internal/state/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/access
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/clocks
            - github.com/boardd/boardd/actors/internal/imports
            - github.com/boardd/boardd/actors/internal/search
            - github.com/boardd/boardd/actors/internal/storage
            - github.com/boardd/boardd/actors/internal/tags
            - github.com/boardd/boardd/actors/internal/timecontrol
            - github.com/boardd/boardd/actors/internal/view
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        hosting:
          files: ["**/actors/internal/hosting/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/access
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/clocks
            - github.com/boardd/boardd/actors/internal/imports
            - github.com/boardd/boardd/actors/internal/state
            - github.com/boardd/boardd/actors/internal/storage
            - github.com/boardd/boardd/actors/internal/view
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        host:
          files: ["**/actors/internal/host/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/boardd/boardd/actors/internal/access
            - github.com/boardd/boardd/actors/internal/api
            - github.com/boardd/boardd/actors/internal/clocks
            - github.com/boardd/boardd/actors/internal/hosting
            - github.com/boardd/boardd/actors/internal/live
            - github.com/boardd/boardd/actors/internal/search
            - github.com/boardd/boardd/actors/internal/state
            - github.com/boardd/boardd/actors/internal/stepper
            - github.com/boardd/boardd/actors/internal/storage
            - github.com/boardd/boardd/actors/internal/tags
          deny: [{ pkg: github.com/boardd/boardd/actors/internal, desc: imports run one way }]
        clients-of-the-host:
          files: ["**/actors/internal/{watch,feed,archive,inspect}/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/boardd/boardd/actors/internal/watch, desc: they do not know of each other }
            - { pkg: github.com/boardd/boardd/actors/internal/feed, desc: they do not know of each other }
            - { pkg: github.com/boardd/boardd/actors/internal/archive, desc: they do not know of each other }
            - { pkg: github.com/boardd/boardd/actors/internal/inspect, desc: they do not know of each other }
        live: # It knows no chess, and takes no lock.
          files: ["**/actors/internal/live/*.go", "!$test"]
          allow: [container/list$, slices$, time$]
        stepper:
          files: ["**/actors/internal/stepper/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/boardd/boardd/actors/internal, desc: it knows no chess }
            - { pkg: github.com/boardd/boardd/board, desc: it knows no chess }
            - { pkg: github.com/boardd/boardd/piece, desc: it knows no chess }
            - { pkg: github.com/boardd/boardd/square, desc: it knows no chess }
        pure:
          files: ["**/actors/internal/{clocks,hosting,imports,state,view}/*.go", "!$test"]
          allow:
            - bytes$
            - cmp$
            - errors$
            - fmt$
            - math$
            - slices$
            - strconv$
            - strings$
            - time$
            - google.golang.org/protobuf
            - github.com/boardd/boardd/actors/coordinator
            - github.com/boardd/boardd/actors/game
            - github.com/boardd/boardd/actors/internal
            - github.com/boardd/boardd/board
            - github.com/boardd/boardd/piece
            - github.com/boardd/boardd/proto
            - github.com/boardd/boardd/square
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$|^timestamppb\.Now$
          msg: a pure step is told the time
  exclusions:
    generated: strict
    rules:
      - path-except: actors/internal/(clocks|hosting|imports|live|state|view)/
        linters: [forbidigo]
      # Methods that only fulfil a generated interface are documented in the .proto files.
      - path: ^internal/
        linters: [revive]
        text: "exported:"
      # A solution is used by its exercise's test, which is in another folder.
      - path: docs/lessons/solutions/
        linters: [unused]
      # An exercise does not use its parameters until it is solved.
      - path: docs/lessons/exercises/
        linters: [unparam]
      # The squares are declared a rank to a line.
      - path: piece/square.go
        linters: [revive]
        text: "should have its own declaration"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/boardd/boardd]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
