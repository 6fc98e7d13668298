-- The profiles of each run that has any. Written by ingestion.
CREATE TABLE profiles (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  body bytea NOT NULL,  -- Run, with only its profiles
  PRIMARY KEY (project_id, run_id),
  FOREIGN KEY (project_id, run_id) REFERENCES runs ON DELETE CASCADE
);
