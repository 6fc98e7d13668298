-- Findings and incidents. Written by statistics.

CREATE TABLE incidents (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint NOT NULL,  -- counts from 1 in each project
  merged_into bigint,  -- never itself a merged incident
  create_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project_id, id),
  FOREIGN KEY (project_id, merged_into) REFERENCES incidents
);

CREATE TABLE incident_states (
  project_id bigint NOT NULL,
  branch text NOT NULL,
  incident_id bigint NOT NULL,
  state smallint NOT NULL,
  position integer NOT NULL,  -- of its commit on the branch, for sorting
  body bytea NOT NULL,  -- Incident
  -- The rest is for the views.
  imported boolean NOT NULL,
  revision text NOT NULL,
  commit_time timestamptz,
  commit_subject text NOT NULL,
  last_good_revision text NOT NULL,
  first_bad_revision text NOT NULL,
  finding_count integer NOT NULL,
  environments text[] NOT NULL,
  PRIMARY KEY (project_id, branch, incident_id),
  FOREIGN KEY (project_id, incident_id) REFERENCES incidents
);

CREATE TABLE findings (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint NOT NULL,  -- counts from 1 in each project
  branch text NOT NULL,
  environment text NOT NULL,
  benchmark text NOT NULL,
  incident_id bigint,
  -- Kept, so that a finding that comes back keeps its id and its incident.
  withdrawn boolean NOT NULL,
  position integer NOT NULL,  -- of its commit on the branch, for sorting
  body bytea NOT NULL,  -- Finding
  -- The rest is for the views.
  suite text NOT NULL,
  parameters jsonb NOT NULL,
  metric text NOT NULL,
  unit text NOT NULL,
  auxiliary boolean NOT NULL,
  kind smallint NOT NULL,
  effect smallint NOT NULL,
  provisional boolean NOT NULL,
  recovered boolean NOT NULL,
  revision text NOT NULL,
  commit_time timestamptz,
  before double precision,
  after double precision,
  change double precision,
  PRIMARY KEY (project_id, id),
  FOREIGN KEY (project_id, incident_id) REFERENCES incidents
);
CREATE INDEX findings_newest_first
  ON findings (project_id, branch, position DESC, id);
