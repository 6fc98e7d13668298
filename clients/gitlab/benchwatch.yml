# The benchmarks need a merge-request pipeline, and that pipeline then decides
# whether the request may merge. Without these rules it would leave out every job
# that has no rules of its own, so failing tests would not block a merge.
# Your own `workflow:rules` replace these, and must keep the first one.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    # The merge request's pipeline runs in place of its branch's.
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

# Jobs extend .benchwatch, and set BENCHWATCH_CLIENT and BENCHWATCH_COMMAND or
# BENCHWATCH_RESULTS. The head of benchwatch-ci describes all variables.
.benchwatch:
  variables:
    BENCHWATCH_PROJECT: $CI_PROJECT_PATH
    BENCHWATCH_CACHE_POLICY: pull
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        BENCHWATCH_CACHE_POLICY: pull-push
  script:
    - mkdir -p benchwatch-data
    - |
      case $BENCHWATCH_CLIENT in
        http://* | https://*)
          curl -fsSL --retry 3 -o benchwatch-data/step "$BENCHWATCH_CLIENT/benchwatch-ci" ||
            wget -q -O benchwatch-data/step "$BENCHWATCH_CLIENT/benchwatch-ci"
          ;;
        *) cp "$BENCHWATCH_CLIENT/benchwatch-ci" benchwatch-data/step ;;
      esac
    - sh benchwatch-data/step
  artifacts:
    when: always
    paths: [benchwatch-data/unsent]

# The same with no server: the default branch keeps its history in the cache.
.benchwatch-no-server:
  extends: .benchwatch
  variables:
    BENCHWATCH_SERVER: ""
  # Two jobs that ran at once would each save a history without the other's run.
  resource_group: benchwatch-$CI_JOB_NAME_SLUG-$CI_COMMIT_REF_SLUG
  cache:
    key: benchwatch-$CI_JOB_NAME_SLUG
    paths: [benchwatch-data/history]
    policy: $BENCHWATCH_CACHE_POLICY
    # Merge requests must be able to read what a protected branch wrote.
    unprotect: true
    when: always
