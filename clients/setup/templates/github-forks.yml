# Written by `benchwatch init`, and yours to edit. It sends the runs that a fork's
# pull request saved in benchwatch.yml. As the server trusts this workflow, it
# never checks out or runs the fork's code.
name: benchwatch for forks

on:
  workflow_run:
    workflows: [benchwatch]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: read
  id-token: write # @IF AUDIENCE@

jobs:
  send:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: @FIRST_RUNNER@
    env:
      GH_HOST: @FORGE_HOST@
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
        env: # @IF CA_FILE@
          BENCHWATCH_CA_FILE: @CA_FILE@ # @IF CA_FILE@
        with:
          server: @SERVER@
          project: @PROJECT@
          token: ${{ secrets.BENCHWATCH_TOKEN }} # @IF TOKEN@
          audience: @AUDIENCE@ # @IF AUDIENCE@
          client: @CLIENT@
          sha256: @SHA256@
          results: ${{ runner.temp }}/runs/*
          flags: --pr ${{ steps.pull.outputs.number }} --commit ${{ github.event.workflow_run.head_sha }} --job '' --status-gate
