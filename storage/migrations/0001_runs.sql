-- Every key starts with the project, so that a sharded PostgreSQL can
-- distribute by it. A bytea column holds the message that its comment names;
-- the columns beside it repeat what SQL has to select or sort by. Enums are
-- stored as the API's numbers.

-- These tables are written by ingestion.

CREATE TABLE projects (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL UNIQUE,
  default_branch text,  -- NULL until a run says which it is
  is_public boolean NOT NULL DEFAULT false,
  -- Raised by any change that alters how stored runs are judged.
  settings_version bigint NOT NULL DEFAULT 0
);

CREATE TABLE commits (
  project_id bigint NOT NULL REFERENCES projects,
  revision text NOT NULL,
  commit_time timestamptz,
  body bytea NOT NULL,  -- Commit
  PRIMARY KEY (project_id, revision)
);

CREATE TABLE runs (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  request_id text NOT NULL,
  content_digest text NOT NULL,
  environment text NOT NULL,
  revision text NOT NULL,
  branch text NOT NULL,  -- empty for the default branch
  pull_request integer,
  enters_history boolean NOT NULL,
  excluded boolean NOT NULL DEFAULT false,
  start_time timestamptz NOT NULL,
  receive_time timestamptz NOT NULL DEFAULT now(),
  body bytea NOT NULL,  -- Run, without id, ancestry and measurements
  PRIMARY KEY (project_id, id),
  UNIQUE (project_id, request_id)
);
CREATE INDEX runs_by_revision ON runs (project_id, revision);
CREATE INDEX runs_by_pull_request ON runs (project_id, pull_request)
  WHERE pull_request IS NOT NULL;

CREATE TABLE series (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  -- Of the six columns below, which can be too long for an index.
  digest text NOT NULL,
  environment text NOT NULL,
  suite text NOT NULL,
  benchmark text NOT NULL,
  parameters jsonb NOT NULL,
  metric text NOT NULL,
  unit text NOT NULL,
  direction smallint NOT NULL,
  auxiliary boolean NOT NULL,
  PRIMARY KEY (project_id, id),
  UNIQUE (project_id, digest)
);

-- The key only appends, and every query chooses its runs by ancestry first.
-- There are no foreign keys: they would slow COPY almost threefold, and a run
-- is written with its series and its points in one transaction.
CREATE TABLE points (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  series_id bigint NOT NULL,
  -- The next five are model::Observation.
  value double precision,
  failure_code integer NOT NULL,
  failed_trials integer NOT NULL,
  status smallint NOT NULL,
  trial_values double precision[],
  auxiliary boolean NOT NULL,  -- as this run reported it
  body bytea NOT NULL,  -- Measurement, without the series' identity
  PRIMARY KEY (project_id, run_id, series_id)
);
