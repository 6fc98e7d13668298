name: benchwatch
description: Measures a command or reads result files, and fails on a regression.

inputs:
  client:
    description: Where the static clients are, such as https://bench.example.org:7461/client.
    required: true
  sha256:
    description: The checksums to accept for the client. By default, those in SHA256SUMS beside it.
  command:
    description: A shell command to measure. Results that it prints are read.
  results:
    description: Result files, one a line. With a command, the files that it writes.
  flags:
    description: More flags for `benchwatch run` or `benchwatch submit`, quoted as in a shell.
  server:
    description: The server. With none, the history is kept in the Actions cache.
  project:
    description: The project on the server.
    default: ${{ github.repository }}
  token:
    description: The server's token. A fork has none, and leaves its run as an artifact.
  audience:
    description: >-
      In place of a token, the server's public URL. The job then authenticates
      with OIDC, and needs the permission `id-token: write`.
  name:
    description: Tells this step from others in the same job that use the action.

outputs:
  artifact:
    description: A name for the artifact of benchwatch-data/unsent, which on GitHub Enterprise Server you upload yourself.
    value: ${{ steps.job.outputs.key }}-${{ github.run_attempt }}

runs:
  using: composite
  steps:
    - id: job
      name: Name the job
      shell: sh
      env:
        # GitHub's variables are the same for all jobs of a matrix.
        BENCHWATCH_JOB: >-
          ${{ github.workflow }} / ${{ github.job }} ${{ inputs.name }}
          ${{ matrix && toJSON(matrix) || '' }}
      run: |
        name=$(printf %s "$BENCHWATCH_JOB" | tr -d '"' | tr -s '[:space:]' ' ' | cut -b 1-200)
        echo "name=${name% }" >>"$GITHUB_OUTPUT"
        echo "key=$(sh "$GITHUB_ACTION_PATH/benchwatch-ci" key)" >>"$GITHUB_OUTPUT"
        rm -rf benchwatch-data/history benchwatch-data/unsent

    - name: Restore the history
      if: inputs.server == ''
      uses: actions/cache/restore@v5
      with:
        path: benchwatch-data/history
        key: ${{ steps.job.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.job.outputs.key }}-

    - id: judge
      name: Measure and judge
      shell: sh
      env:
        BENCHWATCH_CLIENT: ${{ inputs.client }}
        BENCHWATCH_SHA256: ${{ inputs.sha256 }}
        BENCHWATCH_COMMAND: ${{ inputs.command }}
        BENCHWATCH_RESULTS: ${{ inputs.results }}
        BENCHWATCH_FLAGS: ${{ inputs.flags }}
        BENCHWATCH_SERVER: ${{ inputs.server }}
        BENCHWATCH_PROJECT: ${{ inputs.project }}
        BENCHWATCH_TOKEN: ${{ inputs.token }}
        BENCHWATCH_AUDIENCE: ${{ inputs.audience }}
        BENCHWATCH_JOB: ${{ steps.job.outputs.name }}
        BENCHWATCH_FORK: >-
          ${{ github.event_name == 'pull_request' && (github.actor == 'dependabot[bot]' ||
          github.event.pull_request.head.repo.full_name != github.repository) }}
      run: exec sh "$GITHUB_ACTION_PATH/benchwatch-ci"

    # A pull request's own cache would hide its target's newer history from it.
    - name: Save the history
      if: >-
        !cancelled() && steps.judge.outcome != 'skipped' &&
        inputs.server == '' && !github.event.pull_request && !github.event.merge_group
      uses: actions/cache/save@v5
      with:
        path: benchwatch-data/history
        key: ${{ steps.job.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}

    # Enterprise Server lacks this version: see examples/enterprise-server.yml.
    - name: Keep what was not sent
      if: >-
        always() && steps.judge.outcome != 'skipped' && inputs.server != '' &&
        (github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com'))
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.job.outputs.key }}-${{ github.run_attempt }}
        path: benchwatch-data/unsent
        if-no-files-found: ignore
