# Written by `benchwatch init`, and yours to edit.
name: benchwatch

on:
  push:
    branches: [@BRANCH@]
  pull_request:
  merge_group:

permissions:
  contents: read
  id-token: write # @IF AUDIENCE@

jobs:
  benchmarks:
    strategy:
      fail-fast: false
      matrix:
        runner: [@RUNNERS@]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 200
      - run: @BUILD@ # @IF BUILD@
      - id: benchwatch
        uses: ./.github/actions/benchwatch
        env: # @IF CA_FILE@
          BENCHWATCH_CA_FILE: @CA_FILE@ # @IF CA_FILE@
        with:
          server: @SERVER@
          project: @PROJECT@
          token: ${{ secrets.BENCHWATCH_TOKEN }} # @IF TOKEN@
          audience: @AUDIENCE@ # @IF AUDIENCE@
          client: @CLIENT@
          sha256: @SHA256@
          command: @COMMAND@
          results: @RESULTS@ # @IF RESULTS@
          # A pull request's regression fails the commit status, which a reply can turn green.
          flags: --status-gate
      - name: Keep what was not sent # @IF ENTERPRISE@
        if: always() && steps.benchwatch.outputs.artifact != '' # @IF ENTERPRISE@
        uses: actions/upload-artifact@v3.2.2 # @IF ENTERPRISE@
        with: # @IF ENTERPRISE@
          name: ${{ steps.benchwatch.outputs.artifact }} # @IF ENTERPRISE@
          path: benchwatch-data/unsent # @IF ENTERPRISE@
          if-no-files-found: ignore # @IF ENTERPRISE@
