-- Run once, when the database's volume is new.
\getenv benchwatch_password BENCHWATCH_SQL_PASSWORD
\getenv grafana_password GRAFANA_SQL_PASSWORD
CREATE ROLE benchwatch LOGIN PASSWORD :'benchwatch_password';
CREATE ROLE grafana LOGIN PASSWORD :'grafana_password';
CREATE DATABASE benchwatch OWNER benchwatch;
