-- What has been analysed. Written by statistics.

CREATE TABLE analyzed_runs (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  PRIMARY KEY (project_id, run_id),
  FOREIGN KEY (project_id, run_id) REFERENCES runs ON DELETE CASCADE
);

-- A fingerprint covers all that a result was computed from, so the result
-- stands for as long as it matches. These two tables can be emptied safely.
CREATE TABLE analyzed_branches (
  project_id bigint NOT NULL REFERENCES projects,
  branch text NOT NULL,
  fingerprint text NOT NULL,
  PRIMARY KEY (project_id, branch)
);

CREATE TABLE analyzed_windows (
  project_id bigint NOT NULL REFERENCES projects,
  branch text NOT NULL,
  fingerprint text NOT NULL,
  body bytea NOT NULL,  -- Detection, with only its changes
  PRIMARY KEY (project_id, branch, fingerprint)
);
