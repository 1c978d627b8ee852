name: Databases

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install podwright
        env:
          GH_TOKEN: ${{ github.token }}
          # Set this variable of the repository to the release's tag with which you render.
          VERSION: ${{ vars.PODWRIGHT_VERSION }}
        run: |
          gh release download "${VERSION:?}" --repo podwright/podwright --pattern podwright_linux_amd64.tar.gz --dir "$RUNNER_TEMP"
          sudo tar -xzf "$RUNNER_TEMP/podwright_linux_amd64.tar.gz" -C /usr/local/bin podwright
      - name: Rehearse the change
        env:
          # With one label a reviewer accepts restarts and deletions, and with another the warnings.
          ACCEPT_DISRUPTION: ${{ contains(github.event.pull_request.labels.*.name, 'disruptive') }}
          ACCEPT_WARNINGS: ${{ contains(github.event.pull_request.labels.*.name, 'warnings-accepted') }}
        run: ./check.sh "origin/$GITHUB_BASE_REF" >>"$GITHUB_STEP_SUMMARY"
