-- The schema `reporting`: what dashboards read. The views' names and columns
-- are a public interface, which docs/grafana.md describes; later migrations may
-- only add to them. No role is made here, as the server's user may lack the
-- right: deploy/grafana/grant.sql admits one.

-- One row. Written by any server that is given --public-url.
CREATE TABLE site (
  id integer PRIMARY KEY CHECK (id = 1),
  public_url text NOT NULL
);
INSERT INTO site VALUES (1, 'http://127.0.0.1:7461/');

-- Lets each scrape find the recent runs without reading them all.
CREATE INDEX runs_by_receive_time ON runs (project_id, receive_time)
  INCLUDE (environment);

CREATE SCHEMA reporting;

-- The next three mirror core/report/links.h.
CREATE FUNCTION reporting.escape_url(part text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT string_agg(
    CASE WHEN letter COLLATE "C" ~ '[A-Za-z0-9._~-]' THEN letter
    ELSE regexp_replace(upper(encode(convert_to(letter, 'UTF8'), 'hex')),
                        '..', '%\&', 'g') END, '' ORDER BY place)
  FROM unnest(string_to_array(part, NULL)) WITH ORDINALITY AS _ (letter, place)
$$;

CREATE FUNCTION reporting.query_part(name text, value text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT coalesce('&' || name || '=' || reporting.escape_url(value), '')
$$;

CREATE FUNCTION reporting.series_link(project text, environment text,
  suite text, benchmark text, parameters jsonb, metric text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT concat('series?project=', reporting.escape_url(project),
    reporting.query_part('benchmark', benchmark),
    reporting.query_part('suite', suite),
    reporting.query_part('metric', metric),
    reporting.query_part('environment', environment),
    (SELECT string_agg(reporting.query_part('param', key || '=' || value), ''
                       ORDER BY key COLLATE "C")
     FROM jsonb_each_text(parameters)))
$$;

-- As model::BenchmarkName.
CREATE FUNCTION reporting.full_name(suite text, benchmark text,
  parameters jsonb) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT concat(nullif(suite, '') || '/', benchmark,
    (SELECT ' {' || string_agg(key || '=' || value, ','
                               ORDER BY key COLLATE "C") || '}'
     FROM jsonb_each_text(parameters)))
$$;

CREATE FUNCTION reporting.benchmark_key(suite text, benchmark text,
  parameters jsonb, metric text, unit text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
  SELECT left(encode(sha256(convert_to(
    jsonb_build_array(suite, benchmark, parameters, metric, unit)::text,
    'UTF8')), 'hex'), 16)
$$;

CREATE VIEW reporting.projects AS
SELECT name AS project, coalesce(default_branch, 'main') AS default_branch,
       is_public,
       (SELECT public_url FROM site) || 'project?project='
         || reporting.escape_url(name) AS url
FROM projects;

CREATE VIEW reporting.runs AS
SELECT p.name AS project, r.id AS run_id, r.environment,
       CASE WHEN r.branch <> '' THEN r.branch
            WHEN r.pull_request IS NULL THEN coalesce(p.default_branch, 'main')
       END AS branch,
       r.pull_request, r.revision AS commit,
       coalesce(c.commit_time, r.start_time) AS time,
       r.start_time, r.receive_time, r.excluded,
       r.enters_history AND NOT r.excluded AS in_history
FROM projects p
JOIN runs r ON r.project_id = p.id
LEFT JOIN commits c ON (c.project_id, c.revision) = (r.project_id, r.revision);

CREATE VIEW reporting.series AS
SELECT p.name AS project, s.id AS series_id, s.environment,
       reporting.benchmark_key(named.suite, named.benchmark, s.parameters,
                               s.metric, s.unit) AS benchmark_key,
       reporting.full_name(named.suite, named.benchmark, s.parameters) AS name,
       named.suite, named.benchmark, s.parameters, s.metric, s.unit,
       (SELECT public_url FROM site) || reporting.series_link(p.name,
         s.environment, named.suite, named.benchmark, s.parameters, s.metric)
         AS url
FROM projects p
JOIN series s ON s.project_id = p.id
LEFT JOIN renamed_series n ON (n.project_id, n.series_id) = (s.project_id, s.id)
CROSS JOIN LATERAL (
  SELECT coalesce(n.suite, s.suite) AS suite,
         coalesce(n.benchmark, s.benchmark) AS benchmark) named;

-- LIMIT keeps the planner from scanning `points`, whatever its estimates: each
-- is fetched by its whole key, after the runs and the series have been chosen.
CREATE VIEW reporting.history AS
SELECT r.project, r.branch, r.environment, r.run_id, r.commit, r.time,
       s.series_id, s.benchmark_key, s.name, s.suite, s.benchmark, s.parameters,
       s.metric, s.unit, point.auxiliary, point.value,
       (ARRAY['ok', 'failed', 'timed_out', 'skipped'])[point.status] AS status
FROM reporting.runs r
JOIN projects p ON p.name = r.project
JOIN reporting.series s USING (project, environment)
CROSS JOIN LATERAL (
  SELECT CASE WHEN status = 1 THEN value END AS value, auxiliary, status
  FROM points
  WHERE (project_id, run_id, series_id) = (p.id, r.run_id, s.series_id)
  LIMIT 1) point
WHERE r.in_history;

CREATE VIEW reporting.findings AS
SELECT p.name AS project, f.id AS finding_id, f.incident_id, f.branch,
       f.environment,
       reporting.benchmark_key(f.suite, f.benchmark, f.parameters, f.metric,
                               f.unit) AS benchmark_key,
       reporting.full_name(f.suite, f.benchmark, f.parameters) AS name,
       f.suite, f.benchmark, f.parameters, f.metric, f.unit, f.auxiliary,
       (ARRAY['step', 'drift', 'spread', 'failure', 'budget',
              'silence'])[f.kind] AS kind,
       (ARRAY['regression', 'improvement', 'change'])[f.effect] AS effect,
       f.provisional, f.recovered, f.revision AS commit,
       coalesce(f.commit_time,
         (SELECT min(start_time) FROM runs r
          WHERE (r.project_id, r.revision) = (p.id, f.revision))) AS time,
       f.before, f.after, f.change,
       (SELECT public_url FROM site)
         || CASE WHEN f.benchmark = ''
            THEN 'project?project=' || reporting.escape_url(p.name)
            ELSE reporting.series_link(p.name, f.environment, f.suite,
                                       f.benchmark, f.parameters, f.metric) END
         || reporting.query_part('branch', f.branch) AS url
FROM projects p
JOIN findings f ON f.project_id = p.id
WHERE NOT f.withdrawn;

CREATE VIEW reporting.incidents AS
SELECT p.name AS project, i.incident_id, i.branch,
       (ARRAY['provisional', 'open', 'recovered', 'withdrawn'])[i.state]
         AS state,
       coalesce((ARRAY['acknowledged', 'accepted', 'noise'])[t.disposition],
                'untriaged') AS triage,
       t.bug, i.imported, i.revision AS commit, i.commit_subject,
       i.last_good_revision AS last_good_commit,
       i.first_bad_revision AS first_bad_commit,
       coalesce(i.commit_time,
         (SELECT min(start_time) FROM runs r
          WHERE (r.project_id, r.revision) = (p.id, i.revision))) AS time,
       i.finding_count, i.environments,
       (SELECT public_url FROM site) || 'incident?project='
         || reporting.escape_url(p.name) || '&id=' || i.incident_id
         || reporting.query_part('branch', i.branch) AS url
FROM projects p
JOIN incident_states i ON i.project_id = p.id
LEFT JOIN (
  SELECT d.project_id, coalesce(m.merged_into, m.id) AS incident_id,
         (array_agg(d.disposition ORDER BY d.id DESC)
            FILTER (WHERE d.disposition <> 0))[1] AS disposition,
         (array_agg(d.bug ORDER BY d.id DESC)
            FILTER (WHERE d.bug <> ''))[1] AS bug
  FROM triage d
  JOIN incidents m ON (m.project_id, m.id) = (d.project_id, d.incident_id)
  GROUP BY 1, 2) t USING (project_id, incident_id);
