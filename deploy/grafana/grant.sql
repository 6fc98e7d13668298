-- Lets an existing role read benchwatch's views, present and future, and
-- nothing else. Run it as the server's own database user, once the server has
-- started:  psql DATABASE -v role=grafana -f grant.sql
\set ON_ERROR_STOP on
BEGIN;
GRANT CONNECT ON DATABASE :"DBNAME" TO :"role";
GRANT USAGE ON SCHEMA reporting TO :"role";
GRANT SELECT ON ALL TABLES IN SCHEMA reporting TO :"role";
ALTER DEFAULT PRIVILEGES IN SCHEMA reporting GRANT SELECT ON TABLES TO :"role";
-- PostgreSQL lets everyone make temporary tables.
REVOKE TEMPORARY ON DATABASE :"DBNAME" FROM PUBLIC;
COMMIT;
