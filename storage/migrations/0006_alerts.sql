-- Who was told what. Written by alerting.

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
