version: "2"

run:
  build-tags: [realprograms]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The import arrows of docs/architecture.md. The longest matching prefix
      # decides, and "$" ends an exact match. Tests may import anything.
      rules:
        forge:
          list-mode: lax
          files: ["${base-path}/forge/*.go", "${base-path}/forge/internal/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/forge/internal
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: forge imports nothing of ours
        one-forge:
          list-mode: lax
          files: ["${base-path}/forge/*/**", "!${base-path}/forge/internal/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/forge/internal
            - github.com/forgewatch/forgewatch/forge/forgetest/
            - github.com/forgewatch/forgewatch/forge/github/
            - github.com/forgewatch/forgewatch/forge/gitlab/
            - github.com/forgewatch/forgewatch/forge/forgejo/
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: a forge and its fake import only forge
        target:
          list-mode: lax
          files: ["${base-path}/target/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/target
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: target imports only forge
        title:
          list-mode: lax
          files: ["${base-path}/title/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/title/
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: title imports nothing of ours
        session:
          list-mode: lax
          files: ["${base-path}/session/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/session
            - github.com/forgewatch/forgewatch/target
            - github.com/forgewatch/forgewatch/title
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: session imports only forge, target and title, and no one forge
        guarded-writes:
          list-mode: lax
          files: ["${base-path}/session/*/**", "!${base-path}/session/internal/task/**", "!$test"]
          deny:
            - pkg: github.com/forgewatch/forgewatch/session/internal/write
              desc: only the service's tools use it
            - pkg: github.com/forgewatch/forgewatch/session/internal/task
              desc: only the service's tools use it
        rpc:
          list-mode: lax
          files: ["${base-path}/rpc/**", "!${base-path}/rpc/server/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/rpc$
            - github.com/forgewatch/forgewatch/rpc/internal
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: in rpc, only the server imports the rest of forgewatch
        rpc-server:
          list-mode: lax
          files: ["${base-path}/rpc/server/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/rpc
            - github.com/forgewatch/forgewatch/session$
            - github.com/forgewatch/forgewatch/target$
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: the server maps rpc onto session
        plugin:
          list-mode: lax
          files: ["${base-path}/plugin/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/plugin
            - github.com/forgewatch/forgewatch/rpc$
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: a plugin reaches the rules through rpc
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**", "!${base-path}/examples/demo/**", "!${base-path}/examples/internal/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/rpc$
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: an example uses only the public client
        demo:
          list-mode: lax
          files: ["${base-path}/examples/demo/**", "!$test"]
          allow:
            - github.com/forgewatch/forgewatch/forge$
            - github.com/forgewatch/forgewatch/forge/forgetest$
            - github.com/forgewatch/forgewatch/rpc$
          deny:
            - pkg: github.com/forgewatch/forgewatch
              desc: the demo runs the built binary, and uses only the public client and the fake forges
