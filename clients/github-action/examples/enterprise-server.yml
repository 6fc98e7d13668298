# GitHub Enterprise Server has only version 3 of upload-artifact, and github.com
# fails any job that mentions that version. So the action leaves this step to you.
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
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v5
      - run: make bench
      - id: benchwatch
        uses: ./.github/actions/benchwatch
        with:
          client: https://benchwatch.example.com:7461/client
          server: benchwatch.example.com:7460
          token: ${{ secrets.BENCHWATCH_TOKEN }}
          command: ./bench --benchmark_format=json
      - name: Keep what was not sent
        if: always() && steps.benchwatch.outputs.artifact != ''
        uses: actions/upload-artifact@v3.2.2
        with:
          name: ${{ steps.benchwatch.outputs.artifact }}
          path: benchwatch-data/unsent
          if-no-files-found: ignore
