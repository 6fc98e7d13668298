# For `promtool test rules`. Each rule is seen quiet, and then firing.
rule_files: [../../deploy/prometheus/rules.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="benchwatch", instance="a"}', values: 1x9 0x20}
      - {series: 'benchwatch_database_up{instance="b"}', values: 1 0 1x8 0x20}
      - {series: 'benchwatch_outbox_age_seconds{topic="analyze", instance="a"}', values: 0+60x30}
      - {series: 'benchwatch_outbox_age_seconds{topic="analyze", instance="b"}', values: 0+60x30}
      - {series: 'benchwatch_outbox_tasks{topic="deliver", state="parked"}', values: 0x9 1x20}
      - {series: 'benchwatch_outbox_tasks{topic="deliver", state="waiting"}', values: 5x30}
    promql_expr_test:
      - {expr: &firing 'ALERTS{alertstate="firing"}', eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchDown", severity="critical", job="benchwatch", instance="a"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchDatabaseDown", severity="critical", instance="b"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchOutboxStuck", severity="warning", topic="analyze"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchTasksParked", severity="warning", topic="deliver"}'}

  # DNS discovery drops a stopped service.
  - interval: 1m
    input_series:
      - {series: 'up{job="benchwatch", compose_service="ingestion"}', values: 1x30}
      - {series: 'up{job="benchwatch", compose_service="statistics"}', values: 1x9 stale}
      - {series: 'up{job="benchwatch", compose_service="alerting"}', values: 1x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchDown", severity="critical", job="benchwatch", compose_service="statistics"}'}

  - interval: 1m
    input_series:
      - {series: 'up{job="benchwatch"}', values: 1x120}
      - {series: 'benchwatch_rpcs_total{code="OK"}', values: 0+10x120}
      - {series: 'benchwatch_rpcs_total{code="NOT_FOUND"}', values: 0+10x120}
      - {series: 'benchwatch_rpcs_total{code="UNAVAILABLE"}', values: 0x40 0+5x80}
      - {series: 'benchwatch_rpc_duration_seconds_bucket{method="UploadRuns", le="10"}', values: 0+10x40 400x80}
      - {series: 'benchwatch_rpc_duration_seconds_bucket{method="UploadRuns", le="60"}', values: 0+10x120}
      - {series: 'benchwatch_rpc_duration_seconds_bucket{method="UploadRuns", le="+Inf"}', values: 0+10x120}
      - {series: 'benchwatch_deliveries_total{kind="slack", outcome="delivered"}', values: 0+2x40 80x80}
      - {series: 'benchwatch_deliveries_total{kind="slack", outcome="failed"}', values: 0+1x120}
      - {series: 'benchwatch_omitted_label_sets{metric="m"}', values: 0x40 3x80}
    promql_expr_test:
      - {expr: *firing, eval_time: 40m, exp_samples: []}
      - expr: *firing
        eval_time: 110m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchCallsFailing", severity="warning"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchUploadsSlow", severity="warning"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchDeliveriesFailing", severity="warning", kind="slack"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchLabelsOmitted", severity="info", metric="m"}'}

  - interval: 1h
    input_series:
      - {series: 'up{job="benchwatch"}', values: 1x80}
      - {series: 'benchwatch_open_incidents{project="p", branch="main", triage="accepted", imported="false"}', values: 1x80}
      - {series: 'benchwatch_open_incidents{project="p", branch="main", triage="untriaged", imported="true"}', values: 1x80}
      - {series: 'benchwatch_open_incidents{project="p", branch="main", triage="untriaged", imported="false"}', values: _x72 1x8}
      - {series: 'benchwatch_last_run_timestamp_seconds{project="p", environment="busy"}', values: 0+3600x80}
      - {series: 'benchwatch_last_run_timestamp_seconds{project="p", environment="gone"}', values: 0x80}
    promql_expr_test:
      - {expr: *firing, eval_time: 71h, exp_samples: []}
      - expr: *firing
        eval_time: 73h
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchUntriagedRegression", severity="warning", project="p", branch="main"}'}
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchEnvironmentSilent", severity="info", project="p", environment="gone"}'}

  - interval: 1m
    input_series: []
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {value: 1, labels: 'ALERTS{alertstate="firing", alertname="BenchwatchDown", severity="critical", job="benchwatch"}'}
