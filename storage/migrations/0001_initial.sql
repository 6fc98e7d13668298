-- Every key starts with the project, so that a sharded PostgreSQL can
-- distribute by it. A bytea column holds the message that its comment names;
-- the columns beside it repeat what SQL has to select or sort by. Enums are
-- stored as the API's numbers.

-- Written by ingestion ------------------------------------------------------

CREATE TABLE projects (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL UNIQUE,
  default_branch text,  -- NULL until a run says which it is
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

-- Written by statistics -----------------------------------------------------

CREATE TABLE analyzed_runs (
  project_id bigint NOT NULL,
  run_id bigint NOT NULL,
  PRIMARY KEY (project_id, run_id),
  FOREIGN KEY (project_id, run_id) REFERENCES runs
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
  PRIMARY KEY (project_id, id),
  FOREIGN KEY (project_id, incident_id) REFERENCES incidents
);
CREATE INDEX findings_newest_first
  ON findings (project_id, branch, position DESC, id);

-- Written by alerting -------------------------------------------------------

-- The last state of an incident that was queued for a destination.
CREATE TABLE announcements (
  project_id bigint NOT NULL,
  incident_id bigint NOT NULL,
  branch text NOT NULL,
  destination text NOT NULL,
  state smallint NOT NULL,
  PRIMARY KEY (project_id, incident_id, branch, destination),
  FOREIGN KEY (project_id, incident_id) REFERENCES incidents
);

-- Shared by the services ----------------------------------------------------

-- Work that a service committed together with its result. A subject has one
-- row, so newer work overtakes older, and one lease covers both.
CREATE TABLE outbox (
  project_id bigint NOT NULL REFERENCES projects,
  id bigint GENERATED ALWAYS AS IDENTITY,
  topic text NOT NULL,
  lane text NOT NULL,  -- a destination, or empty
  subject text NOT NULL,
  payload bytea NOT NULL,
  generation bigint NOT NULL DEFAULT 1,  -- raised when overtaken
  claims bigint NOT NULL DEFAULT 0,  -- tells one holder from the next
  lease_end timestamptz,
  attempts integer NOT NULL DEFAULT 0,
  due_time timestamptz NOT NULL DEFAULT now(),
  parked boolean NOT NULL DEFAULT false,
  last_error text NOT NULL DEFAULT '',
  create_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project_id, id),
  UNIQUE (project_id, topic, lane, subject)
);
CREATE INDEX outbox_due ON outbox (topic, lane, due_time) WHERE NOT parked;

-- Where each service is running: how processes find each other.
CREATE TABLE replicas (
  service text NOT NULL,
  address text NOT NULL,
  seen_time timestamptz NOT NULL,
  PRIMARY KEY (service, address)
);
