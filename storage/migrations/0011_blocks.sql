-- Each measurement is stored once. Written by ingestion.

-- What one run measured of up to 128 series. storage/blocks.h gives the layout.
-- Like `samples` it has no foreign keys: a run is written, or deleted, with all
-- of its rows in one transaction.
CREATE TABLE measurements (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  block bigint NOT NULL,  -- series_id / 128
  -- The subscript of both arrays is series_id % 128.
  point_values double precision[] NOT NULL,
  statuses smallint[] NOT NULL,  -- NULL for a series that the run lacks
  flags bytea NOT NULL,
  trials bytea NOT NULL,
  details bytea NOT NULL,
  PRIMARY KEY (project_id, run_id, block)
);
-- What the view reads stays in the row. Measured numbers hardly compress.
ALTER TABLE measurements
  ALTER point_values SET STORAGE PLAIN,
  ALTER statuses SET STORAGE PLAIN,
  ALTER flags SET STORAGE PLAIN,
  ALTER trials SET STORAGE EXTERNAL;

-- LIMIT keeps the planner from scanning `measurements`, whatever its estimates:
-- each block is fetched by its key, after the runs and the series have been
-- chosen. A subscript, unlike unnest, spares one series' chart the other 127.
CREATE OR REPLACE VIEW reporting.history AS
SELECT r.project, r.branch, r.environment, r.run_id, r.commit, r.time,
       s.series_id, s.benchmark_key, s.name, s.suite, s.benchmark, s.parameters,
       s.metric, s.unit, point.auxiliary, point.value,
       (ARRAY['ok', 'failed', 'timed_out', 'skipped'])[point.status] AS status
FROM reporting.runs r
JOIN projects p ON p.name = r.project
JOIN reporting.series s USING (project, environment)
CROSS JOIN LATERAL (
  SELECT CASE WHEN statuses[slot] = 1 THEN point_values[slot] END AS value,
         get_byte(flags, slot - array_lower(statuses, 1)) & 1 = 1 AS auxiliary,
         statuses[slot] AS status
  FROM measurements, LATERAL (SELECT (s.series_id % 128)::integer AS slot) place
  WHERE (project_id, run_id, block) = (p.id, r.run_id, s.series_id / 128)
    AND statuses[slot] IS NOT NULL
  LIMIT 1) point
WHERE r.in_history;

-- A list's ids mostly ascend one by one, so it is kept as ranges, in its order.
TRUNCATE series_lists;
ALTER TABLE series_lists RENAME series_ids TO series_ranges;

-- storage/convert_points.cc works through this queue in many transactions, sets
-- runs.series_ranges, and then drops these two tables.
ALTER TABLE points RENAME TO unconverted_points;
CREATE TABLE unconverted_runs (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  points bigint NOT NULL,  -- an estimate
  PRIMARY KEY (project_id, run_id)
);
INSERT INTO unconverted_runs
SELECT project_id, id, coalesce((
  SELECT sum(octet_length(body)) / 12 FROM observations o
  WHERE (o.project_id, o.run_id) = (runs.project_id, runs.id)), 0)
FROM runs;

DROP TABLE observations;
