apiVersion: 1
providers:
  - name: benchwatch
    folder: benchwatch
    type: file
    options:
      path: /usr/share/benchwatch/grafana/dashboards
