-- Decisions about incidents and pull requests. Written by statistics.

-- Rows are only added. Those of a merged incident keep its id.
CREATE TABLE triage (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  incident_id bigint,
  pull_request integer,
  disposition smallint NOT NULL,
  bug text NOT NULL,
  body bytea NOT NULL,  -- Triage
  -- For a pull request: a Comparison with the rows that it covers.
  covered bytea,
  PRIMARY KEY (project_id, id),
  FOREIGN KEY (project_id, incident_id) REFERENCES incidents,
  CHECK ((incident_id IS NULL) <> (pull_request IS NULL))
);
CREATE INDEX triage_of_pull_requests ON triage (project_id, pull_request);
