-- What has been analysed. Written by statistics.

-- A queue: ingestion adds a row with each run, and statistics takes it out.
CREATE TABLE unanalyzed_runs (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  -- Its upload changed a commit that was known or named, or the default branch.
  revises boolean NOT NULL,
  PRIMARY KEY (project_id, run_id),
  FOREIGN KEY (project_id, run_id) REFERENCES runs ON DELETE CASCADE
);

-- A fingerprint covers all that a result was computed from, so the result
-- stands for as long as it matches. The next three tables can be emptied
-- safely, all together.
CREATE TABLE analyzed_branches (
  project_id bigint NOT NULL REFERENCES projects,
  branch text NOT NULL,
  fingerprint text NOT NULL DEFAULT '',
  -- The rest describes its rows in branch_commits.
  settings_version bigint NOT NULL,
  commit_count integer NOT NULL,
  approximate boolean NOT NULL,
  part_digests text NOT NULL,  -- one for each 256 rows, with spaces between
  PRIMARY KEY (project_id, branch)
);

-- The history of each tracked branch, as commits and runs last gave it, so that
-- a query can read its end without deriving the whole.
CREATE TABLE branch_commits (
  project_id bigint NOT NULL,
  branch text NOT NULL,
  position integer NOT NULL,  -- 0 for the oldest
  revision text NOT NULL,
  sort_time timestamptz NOT NULL,
  dated boolean NOT NULL,  -- whether that is the commit's own time
  environments text[] NOT NULL,  -- that measured it
  PRIMARY KEY (project_id, branch, position),
  FOREIGN KEY (project_id, branch) REFERENCES analyzed_branches ON DELETE CASCADE
);
CREATE INDEX branch_commits_by_revision
  ON branch_commits (project_id, revision, branch);

CREATE TABLE analyzed_windows (
  project_id bigint NOT NULL REFERENCES projects,
  branch text NOT NULL,
  fingerprint text NOT NULL,
  body bytea NOT NULL,  -- Detection, with only its changes
  PRIMARY KEY (project_id, branch, fingerprint)
);
