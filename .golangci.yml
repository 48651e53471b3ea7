version: "2"

run:
  build-tags: [exercise, pebblegozstd] # the second as in .ci/run

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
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
        knows-no-chess:
          files: ["**/supervisor/*.go", "**/actors/dispatch/*.go", "**/actors/delivery/*.go", "!$test"]
          allow: [$gostd, github.com/asynkron/protoactor-go/actor]
        actors:
          files: ["**/actors/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/boardd/boardd/internal
              desc: actors declares what it needs, and internal provides it
  exclusions:
    generated: strict
    rules:
      # Methods that only fulfil a generated interface are documented in the .proto files.
      - path: internal/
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
