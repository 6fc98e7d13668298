# Run ./prepare first. docs/deploy.md says more.
name: benchwatch

x-database: &database
  PGHOST: postgres
  PGPASSWORD: ${BENCHWATCH_SQL_PASSWORD:?run ./prepare first}

# Each process advertises its container's name, which Docker resolves.
x-benchwatchd: &benchwatchd
  image: benchwatch:0.2.0
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 1m
  read_only: true
  cap_drop: [ALL]
  env_file: secrets/destinations.env
  environment:
    <<: *database
    BENCHWATCH_DATABASE: dbname=benchwatch user=benchwatch
  secrets: [operator-token, metrics-token, webhook-secret]
  # Exports and imports pass through /tmp.
  volumes: ["./benchwatchd.toml:/etc/benchwatch/benchwatchd.toml:ro", /tmp]
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:7461/healthz"]
    interval: 5s
    start_period: 5m

services:
  ingestion:
    <<: *benchwatchd
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
    command:
      - --services=ingestion
      - &config --config=/etc/benchwatch/benchwatchd.toml
      - &operator --operator-token-file=/run/secrets/operator-token
      - &metrics --metrics-token-file=/run/secrets/metrics-token
      - &webhook --webhook-secret-file=/run/secrets/webhook-secret
      - &caller --client-address-header=X-Real-IP
      - &url --public-url=${PUBLIC_URL:?}
  statistics:
    <<: *benchwatchd
    command: [--services=statistics, *config, *operator, *metrics, *webhook, *caller, *url]
  alerting:
    <<: *benchwatchd
    command: [--services=alerting, *config, *operator, *metrics, *webhook, *caller, *url]

  proxy:
    image: nginxinc/nginx-unprivileged:1.28
    restart: unless-stopped
    ports: ["443:8443"]
    volumes: ["../nginx/benchwatch.conf:/etc/nginx/conf.d/default.conf:ro"]
    secrets:
      - {source: tls-cert, target: /etc/nginx/tls/tls.crt}
      - {source: tls-key, target: /etc/nginx/tls/tls.key}
    # nginx looks their addresses up when it starts.
    depends_on:
      ingestion: &restarted_with {condition: service_healthy, restart: true}
      statistics: *restarted_with
      alerting: *restarted_with

  postgres:
    image: postgres:17
    restart: unless-stopped
    stop_grace_period: 2m
    shm_size: 256m
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      POSTGRES_INITDB_ARGS: --data-checksums
      BENCHWATCH_SQL_PASSWORD: ${BENCHWATCH_SQL_PASSWORD:?}
      GRAFANA_SQL_PASSWORD: ${GRAFANA_SQL_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      # By TCP, which is closed until roles.sql has run.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 5m

  # Admits Grafana's role once the views exist, and ends.
  grant:
    image: postgres:17
    command: [psql, dbname=benchwatch user=benchwatch, --set=role=grafana, --file=/grant.sql]
    environment: *database
    volumes: ["../grafana/grant.sql:/grant.sql:ro"]
    depends_on:
      ingestion: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    secrets: [metrics-token]
    volumes:
      - prometheus:/prometheus
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/rules.yml:/etc/prometheus/rules.yml:ro

  grafana:
    image: grafana/grafana:12.2.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?}
      BENCHWATCH_SQL_ADDRESS: postgres:5432
      BENCHWATCH_SQL_DATABASE: benchwatch
      BENCHWATCH_SQL_SSLMODE: disable
      BENCHWATCH_SQL_PASSWORD: ${GRAFANA_SQL_PASSWORD:?}
      BENCHWATCH_PROMETHEUS_URL: http://prometheus:9090
    volumes:
      - grafana:/var/lib/grafana
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/usr/share/benchwatch/grafana/dashboards:ro
    depends_on:
      grant: {condition: service_completed_successfully}

secrets:
  webhook-secret: {file: secrets/webhook-secret}
  operator-token: {file: secrets/operator-token}
  metrics-token: {file: secrets/metrics-token}
  tls-cert: {file: secrets/tls.crt}
  tls-key: {file: secrets/tls.key}

volumes:
  postgres:
  prometheus:
  grafana:
