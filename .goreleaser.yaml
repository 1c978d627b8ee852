version: 2
project_name: podwright

builds:
  - main: ./cmd/podwright
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    # Go itself records the tag, which podwright version prints.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  # Without the version, so that a script needs to know it in only one place.
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, CHANGELOG.md]
    format_overrides:
      - {goos: windows, formats: [zip]}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  github: {owner: podwright, name: podwright}
  draft: true
  header: CHANGELOG.md lists what has changed, and what to do before you upgrade.
