# The release's archives and checksums. `make release` runs this through tools/pack, which sets VERSION and TARGETS, and
# first puts the Lambdas' zips and the third-party licences in dist/.staged.
version: 2
project_name: duegate
dist: dist/.goreleaser

# A snapshot needs no tag, remote or network, and publishes nothing.
snapshot:
  version_template: "{{ .Env.VERSION }}"

# A build's list of targets cannot be a template, so each target is a build that can be skipped.
builds:
  - &command
    id: linux-amd64
    targets: [linux_amd64_v1]
    skip: '{{ not (contains .Env.TARGETS "linux/amd64") }}'
    main: ./cmd/duegate
    # The builder's own settings would change the bytes.
    env: [CGO_ENABLED=0, GOFLAGS=-trimpath -buildvcs=false, GOWORK=off]
    mod_timestamp: "315532800" # 1980, as below
    ldflags: ["-s -w -buildid= -X main.version={{ .Version }}"]
  - {<<: *command, id: linux-arm64, targets: [linux_arm64_v8.0], skip: '{{ not (contains .Env.TARGETS "linux/arm64") }}'}
  - {<<: *command, id: darwin-amd64, targets: [darwin_amd64_v1], skip: '{{ not (contains .Env.TARGETS "darwin/amd64") }}'}
  - {<<: *command, id: darwin-arm64, targets: [darwin_arm64_v8.0], skip: '{{ not (contains .Env.TARGETS "darwin/arm64") }}'}
  - {<<: *command, id: windows-amd64, targets: [windows_amd64_v1], skip: '{{ not (contains .Env.TARGETS "windows/amd64") }}'}
  - {<<: *command, id: windows-arm64, targets: [windows_arm64_v8.0], skip: '{{ not (contains .Env.TARGETS "windows/arm64") }}'}

archives:
  - name_template: "duegate_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    # Owners, times and umasks differ between builders. 1980 is the earliest time that a zip can hold.
    builds_info: {owner: root, group: root, mode: 0o755}
    files:
      - src: LICENSE
        info: &text {owner: root, group: root, mode: 0o644, mtime: "1980-01-01T00:00:00Z"}
      - src: "dist/.staged/{{ .Os }}/{{ .Arch }}/THIRD_PARTY_LICENSES.txt"
        strip_parent: true
        info: *text

checksum:
  name_template: SHA256SUMS
  extra_files:
    - glob: "{{ if contains .Env.TARGETS \"lambda/\" }}dist/.staged/lambda/*{{ end }}"
