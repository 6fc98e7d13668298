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
  body bytea,  -- Commit; NULL while it is only named, by a run or as a parent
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
  job text NOT NULL,
  imported boolean NOT NULL,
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
CREATE INDEX runs_by_branch ON runs (project_id, branch) WHERE enters_history;

-- Rows are only added.
CREATE TABLE series (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint NOT NULL,  -- counts from 1 in each project
  -- Of the six columns below, which can be too long for an index.
  digest text NOT NULL,
  environment text NOT NULL,
  suite text NOT NULL,
  benchmark text NOT NULL,
  parameters jsonb NOT NULL,
  metric text NOT NULL,
  unit text NOT NULL,
  -- As first reported. It only sorts lists; what gates is on the points.
  auxiliary boolean NOT NULL,
  PRIMARY KEY (project_id, id),
  UNIQUE (project_id, digest)
);

-- A job names the same series in every run, so one look-up finds all their ids.
-- This table can be emptied safely.
CREATE TABLE series_lists (
  project_id bigint NOT NULL REFERENCES projects,
  digest text NOT NULL,  -- of the environment and the series' names, in order
  series_ids bigint[] NOT NULL,
  PRIMARY KEY (project_id, digest)
);

-- The next three tables hold a run's measurements. Their keys only append, and
-- every query chooses its runs by ancestry first. There are no foreign keys:
-- they would slow COPY almost threefold, and a run is written, or deleted, with
-- all of its rows in one transaction.
CREATE TABLE points (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  series_id bigint NOT NULL,
  value double precision,  -- the median of the OK trials, else an OK summary
  status smallint NOT NULL,
  direction smallint NOT NULL,
  auxiliary boolean NOT NULL,
  body bytea NOT NULL,  -- Measurement, without the series' identity and samples
  PRIMARY KEY (project_id, run_id, series_id)
);

-- What analysis needs of the points, for up to 128 series in a row. Histories
-- are read from here. storage/blocks.h gives the layout.
CREATE TABLE observations (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  block bigint NOT NULL,  -- series_id / 128
  body bytea NOT NULL,
  PRIMARY KEY (project_id, run_id, block)
);

-- The trials' raw samples, in the same blocks. Deleting a run's rows leaves its
-- history, its trials and their values as they are.
CREATE TABLE samples (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  block bigint NOT NULL,
  body bytea NOT NULL,
  PRIMARY KEY (project_id, run_id, block)
);

-- Measured numbers hardly compress, and trying costs more than writing them.
ALTER TABLE observations ALTER body SET STORAGE EXTERNAL;
ALTER TABLE samples ALTER body SET STORAGE EXTERNAL;
