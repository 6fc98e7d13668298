# Grafana fills in the variables from its own environment.
apiVersion: 1
datasources:
  - name: benchwatch views
    uid: benchwatch-views
    type: grafana-postgresql-datasource
    url: $BENCHWATCH_SQL_ADDRESS
    user: grafana
    jsonData:
      database: $BENCHWATCH_SQL_DATABASE
      sslmode: $BENCHWATCH_SQL_SSLMODE
      maxOpenConns: 4
      postgresVersion: 1500
    secureJsonData:
      password: $BENCHWATCH_SQL_PASSWORD
  - name: benchwatch metrics
    uid: benchwatch-metrics
    type: prometheus
    access: proxy
    url: $BENCHWATCH_PROMETHEUS_URL
