-- Who was told what. Written by alerting, but for the last table.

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

-- Our comments on a forge. A row is written before its comment is sent.
CREATE TABLE forge_comments (
  project_id bigint NOT NULL REFERENCES projects,
  destination text NOT NULL,
  subject text NOT NULL,
  pull_request integer NOT NULL,
  nonce text NOT NULL,
  comment_id bigint NOT NULL,  -- 0 until the forge has answered
  PRIMARY KEY (project_id, destination, subject)
);

-- What a forge was last told of a pull request.
CREATE TABLE forge_verdicts (
  project_id bigint NOT NULL REFERENCES projects,
  destination text NOT NULL,
  pull_request integer NOT NULL,
  head text NOT NULL,
  severity smallint NOT NULL,
  status_digest text NOT NULL,
  PRIMARY KEY (project_id, destination, pull_request)
);

-- The settings under which pull requests were last queued for review. Written
-- by statistics.
CREATE TABLE reviewed_settings (
  project_id bigint PRIMARY KEY REFERENCES projects,
  settings_version bigint NOT NULL
);
