# Both architectures report to one server, as two environments. Set
# BENCHWATCH_TOKEN as a masked variable in the project's settings.
include:
  - local: ci/benchwatch.yml

benchmarks:
  extends: .benchwatch
  image: gcc:14
  parallel:
    matrix:
      - RUNNER: [saas-linux-small-amd64, saas-linux-small-arm64]
  tags: [$RUNNER]
  variables:
    BENCHWATCH_CLIENT: https://benchwatch.example.com:7461/client
    BENCHWATCH_SERVER: benchwatch.example.com:7460
    BENCHWATCH_COMMAND: ./bench --benchmark_format=json
    BENCHWATCH_FLAGS: --confirm 2 --timeout 30m
  before_script:
    - make bench
