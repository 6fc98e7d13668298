# Every process reports the same gauges of the database, hence `max by`.
groups:
  - name: benchwatch-service
    rules:
      - alert: BenchwatchDown
        # Under Compose, a stopped service drops out of DNS and has no `up` at all.
        expr: |
          up{job="benchwatch"} == 0 or absent(up{job="benchwatch"})
            or (
              absent(up{job="benchwatch", compose_service="ingestion"})
                or absent(up{job="benchwatch", compose_service="statistics"})
                or absent(up{job="benchwatch", compose_service="alerting"})
            ) and on () up{job="benchwatch", compose_service!=""}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape benchwatchd.
          description: Check that it runs, and that the metrics token is right.

      - alert: BenchwatchDatabaseDown
        expr: benchwatch_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach PostgreSQL, and stores no runs."

      # Other codes are the caller's mistakes.
      - alert: BenchwatchCallsFailing
        expr: |
          sum(rate(benchwatch_rpcs_total{code=~"INTERNAL|UNKNOWN|DATA_LOSS|UNAVAILABLE|DEADLINE_EXCEEDED"}[10m]))
            / sum(rate(benchwatch_rpcs_total[10m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls fail."
          description: The server logs each as "call failed".

      - alert: BenchwatchUploadsSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(benchwatch_rpc_duration_seconds_bucket{method="UploadRuns"}[10m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One upload in twenty takes more than 10 s.

      - alert: BenchwatchOutboxStuck
        expr: max by (topic) (benchwatch_outbox_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Work of the topic {{ $labels.topic }} has waited for more than 15 minutes."
          description: "`benchwatch tasks` shows its last error."

      - alert: BenchwatchTasksParked
        expr: max by (topic) (benchwatch_outbox_tasks{state="parked"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "Work of the topic {{ $labels.topic }} was given up."
          description: "`benchwatch tasks` lists it, and can retry it."

      - alert: BenchwatchDeliveriesFailing
        expr: |
          sum by (kind) (increase(benchwatch_deliveries_total{outcome="failed"}[30m]))
            / sum by (kind) (increase(benchwatch_deliveries_total[30m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most deliveries to {{ $labels.kind }} fail."

      - alert: BenchwatchLabelsOmitted
        expr: max by (metric) (benchwatch_omitted_label_sets) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.metric }} is incomplete."
          description: Look for a CI job that makes up a new environment on each run.

  - name: benchwatch-projects
    rules:
      - alert: BenchwatchUntriagedRegression
        expr: max by (project, branch) (benchwatch_open_incidents{triage="untriaged", imported="false"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.project }} has regressed on {{ $labels.branch }}."
          description: "`benchwatch findings` shows where, and `benchwatch triage` ends this alert."

      # Three days, so that a weekend without commits passes.
      - alert: BenchwatchEnvironmentSilent
        expr: time() - max by (project, environment) (benchwatch_last_run_timestamp_seconds) > 3 * 86400
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.environment }} has sent {{ $labels.project }} no run for three days."
