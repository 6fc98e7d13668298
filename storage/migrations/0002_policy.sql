-- How stored runs are judged.

-- Written by ingestion.
CREATE TABLE policies (
  project_id bigint PRIMARY KEY REFERENCES projects,
  body bytea NOT NULL  -- Policy
);

-- What the policy's renames make of the stored series, for SQL to join on.
-- Written by statistics, with the findings that bear those names.
CREATE TABLE renamed_series (
  project_id bigint NOT NULL,
  series_id bigint NOT NULL,
  suite text NOT NULL,
  benchmark text NOT NULL,
  PRIMARY KEY (project_id, series_id),
  FOREIGN KEY (project_id, series_id) REFERENCES series
);
