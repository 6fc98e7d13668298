# Add `alerting:` to send the rules' alerts to an Alertmanager.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: benchwatch
    authorization:
      credentials_file: /run/secrets/metrics-token
    dns_sd_configs:
      - names: [ingestion, statistics, alerting]
        type: A
        port: 7461
    # A stopped container has no address, so BenchwatchDown looks for each name.
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: compose_service
