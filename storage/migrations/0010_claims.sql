-- Commit order, the default branch and the names of series are derived from the
-- runs that are not excluded, so each run keeps what it said.

-- Each different thing that runs have said of a commit, once. Written by
-- ingestion.
CREATE TABLE commit_claims (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint NOT NULL,  -- counts from 1 in each project
  revision text NOT NULL,
  commit_time timestamptz,
  -- False where it is not known which runs said it. It then always counts.
  attributed boolean NOT NULL,
  body bytea NOT NULL,  -- Commit
  PRIMARY KEY (project_id, id)
);
CREATE INDEX commit_claims_by_revision ON commit_claims (project_id, revision);

INSERT INTO commit_claims
SELECT project_id, row_number() OVER (PARTITION BY project_id ORDER BY revision),
       revision, commit_time, false, body
FROM commits WHERE body IS NOT NULL;

-- An array of ranges holds each range's first id, and the one after its last.
ALTER TABLE runs
  -- Counts from 1 in each project, in the order in which uploads committed, so
  -- that a reader can ask for the runs that it does not have yet.
  ADD position bigint,
  ADD series_ranges bigint[] NOT NULL DEFAULT '{}',  -- the next migration fills it
  ADD claim_ranges bigint[] NOT NULL DEFAULT '{}',
  ADD commit_time timestamptz;

UPDATE runs
SET position = numbered.position,
    commit_time = (SELECT commit_time FROM commits c
                   WHERE (c.project_id, c.revision) = (runs.project_id, runs.revision))
FROM (SELECT project_id, id,
             row_number() OVER (PARTITION BY project_id ORDER BY id) AS position
      FROM runs) numbered
WHERE (numbered.project_id, numbered.id) = (runs.project_id, runs.id);
-- Partial, so that the planner takes it only for questions about positions.
CREATE INDEX runs_by_position ON runs (project_id, position)
  WHERE position IS NOT NULL;
DROP INDEX runs_by_branch;

CREATE OR REPLACE VIEW reporting.runs AS
SELECT p.name AS project, r.id AS run_id, r.environment,
       CASE WHEN r.branch <> '' THEN r.branch
            WHEN r.pull_request IS NULL THEN coalesce(p.default_branch, 'main')
       END AS branch,
       r.pull_request, r.revision AS commit,
       coalesce(r.commit_time, r.start_time) AS time,
       r.start_time, r.receive_time, r.excluded,
       r.enters_history AND NOT r.excluded AS in_history,
       r.job
FROM projects p
JOIN runs r ON r.project_id = p.id;

-- Any part of a name can change.
ALTER TABLE renamed_series ADD metric text, ADD unit text, ADD parameters jsonb;

CREATE OR REPLACE VIEW reporting.series AS
SELECT p.name AS project, s.id AS series_id, s.environment,
       reporting.benchmark_key(named.suite, named.benchmark, named.parameters,
                               named.metric, named.unit) AS benchmark_key,
       reporting.full_name(named.suite, named.benchmark, named.parameters) AS name,
       named.suite, named.benchmark, named.parameters, named.metric, named.unit,
       (SELECT public_url FROM site) || reporting.series_link(p.name,
         s.environment, named.suite, named.benchmark, named.parameters, named.metric)
         AS url
FROM projects p
JOIN series s ON s.project_id = p.id
LEFT JOIN renamed_series n ON (n.project_id, n.series_id) = (s.project_id, s.id)
CROSS JOIN LATERAL (
  SELECT coalesce(n.suite, s.suite) AS suite,
         coalesce(n.benchmark, s.benchmark) AS benchmark,
         coalesce(n.metric, s.metric) AS metric,
         coalesce(n.unit, s.unit) AS unit,
         coalesce(n.parameters, s.parameters) AS parameters) named;

-- Raised when runs are deleted, so that servers read the others again.
ALTER TABLE projects ADD removal_count bigint NOT NULL DEFAULT 0;

DROP TABLE commits, branch_commits;
ALTER TABLE analyzed_branches DROP commit_count, DROP approximate, DROP part_digests;
ALTER TABLE unanalyzed_runs DROP revises;
