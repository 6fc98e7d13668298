# Written by `benchwatch init`, and yours to edit.
name: benchwatch

on:
  push:
    branches: [@BRANCH@]
  pull_request:

jobs:
  benchmarks:
    strategy:
      fail-fast: false
      matrix:
        runner: [@RUNNERS@]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          # Gitea checks out a pull request's head, whose merge base may be far back.
          fetch-depth: 0
      - run: @BUILD@ # @IF BUILD@
      - name: Measure and judge
        env:
          BENCHWATCH_SERVER: @SERVER@
          BENCHWATCH_CA_FILE: @CA_FILE@ # @IF CA_FILE@
          BENCHWATCH_PROJECT: @PROJECT@
          BENCHWATCH_TOKEN: ${{ secrets.BENCHWATCH_TOKEN }}
          BENCHWATCH_CLIENT: @CLIENT@
          BENCHWATCH_SHA256: @SHA256@
          BENCHWATCH_COMMAND: @COMMAND@
          BENCHWATCH_RESULTS: @RESULTS@ # @IF RESULTS@
          # A pull request's regression fails the commit status, which a reply can turn green.
          BENCHWATCH_FLAGS: --status-gate
          BENCHWATCH_JOB: benchmarks (${{ matrix.runner }})
          BENCHWATCH_FORK: >-
            ${{ github.event_name == 'pull_request' &&
            github.event.pull_request.head.repo.full_name != github.repository }}
        run: sh .gitea/benchwatch/benchwatch-ci
      # A fork's run, or one that met an outage, for `benchwatch submit`.
      - name: Keep what was not sent
        if: always() && hashFiles('benchwatch-data/unsent/*') != ''
        # Later versions refuse every server but GitHub's.
        uses: actions/upload-artifact@v3
        with:
          name: benchwatch-${{ matrix.runner }}
          path: benchwatch-data/unsent
