# Pushes to main build up a history in the Actions cache, and pull requests,
# those of forks too, are judged against it.
name: Benchmarks without a server

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

# Two pushes that ran at once would each save a history without the other's run.
concurrency: benchmarks-${{ github.ref }}

jobs:
  benchmarks:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: make bench
      - uses: ./.github/actions/benchwatch
        with:
          client: https://files.example.com/benchwatch
          command: ./bench --benchmark_format=json
