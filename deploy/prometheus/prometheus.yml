# For a server on the same machine. Relative paths start at this file's folder.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  # The rules and the dashboard select this name.
  - job_name: benchwatch
    authorization:
      # A copy of the server's --metrics-token-file.
      credentials_file: metrics-token
    static_configs:
      # The --http address of each process.
      - targets: ["127.0.0.1:7461"]
