# Both architectures report to one server, as two environments.
name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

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
          # Written out, as a fork's workflow gets no secrets.
          client: https://benchwatch.example.com:7461/client
          server: benchwatch.example.com:7460
          token: ${{ secrets.BENCHWATCH_TOKEN }}
          command: ./bench --benchmark_format=json
          flags: --confirm 2 --timeout 30m
