# Written by `benchwatch init`, and yours to edit.
include:
  - local: .gitlab/benchwatch/template.yml

benchwatch:
  extends: .benchwatch
  # The pipeline has stages of its own, and every pipeline has this one. # @IF OWN_STAGES@
  stage: .post # @IF OWN_STAGES@
  needs: []
  parallel:
    matrix:
      - RUNNER: [@RUNNERS@]
  tags: [$RUNNER]
  id_tokens: # @IF AUDIENCE@
    BENCHWATCH_TOKEN: {aud: @AUDIENCE@} # @IF AUDIENCE@
  variables:
    GIT_DEPTH: "200"
    BENCHWATCH_SERVER: @SERVER@
    BENCHWATCH_CA_FILE: @CA_FILE@ # @IF CA_FILE@
    BENCHWATCH_PROJECT: @PROJECT@
    BENCHWATCH_CLIENT: @CLIENT@
    BENCHWATCH_SHA256: @SHA256@
    BENCHWATCH_COMMAND: {value: @COMMAND@, expand: false}
    BENCHWATCH_RESULTS: {value: @RESULTS@, expand: false} # @IF RESULTS@
    # A pull request's regression fails the commit status, which a reply can turn green.
    BENCHWATCH_FLAGS: --status-gate
  script:
    - @BUILD@ # @IF BUILD@
    - sh .gitlab/benchwatch/benchwatch-ci
