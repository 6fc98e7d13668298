# Sends the runs that a fork's pull request saved in benchmarks.yml. This
# workflow has the token, so it never checks out or runs the fork's code.
name: Benchmarks of forks

on:
  workflow_run:
    workflows: [Benchmarks]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: read

jobs:
  send:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-24.04
    env:
      GH_HOST: github.com # or that of your Enterprise Server
      GH_TOKEN: ${{ github.token }}
      GH_ENTERPRISE_TOKEN: ${{ github.token }}
    steps:
      # The default branch, for the action.
      - uses: actions/checkout@v5
      # Unlike actions/download-artifact, this also works on Enterprise Server.
      - env:
          RUN: ${{ github.event.workflow_run.id }}
        run: |
          names=$(gh api --paginate "repos/$GITHUB_REPOSITORY/actions/runs/$RUN/artifacts" --jq '.artifacts[].name')
          grep -q '^benchwatch-' <<<"$names" || exit 0
          gh run download "$RUN" --pattern 'benchwatch-*' --dir "$RUNNER_TEMP/runs"
      # The files are the fork's word, so GitHub says which pull request it is.
      - id: pull
        env:
          OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
          BRANCH: ${{ github.event.workflow_run.head_branch }}
        run: |
          [ -n "$(ls -A "$RUNNER_TEMP/runs" 2>/dev/null)" ] || exit 0
          gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f "head=$OWNER:$BRANCH" \
            --jq '.[:1][] | "number=\(.number)"' >>"$GITHUB_OUTPUT"
      - if: steps.pull.outputs.number != ''
        uses: ./.github/actions/benchwatch
        with:
          client: https://benchwatch.example.com:7461/client
          server: benchwatch.example.com:7460
          token: ${{ secrets.BENCHWATCH_TOKEN }}
          results: ${{ runner.temp }}/runs/*
          flags: --pr ${{ steps.pull.outputs.number }} --commit ${{ github.event.workflow_run.head_sha }} --job ''
