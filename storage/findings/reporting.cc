#include "storage/findings/reporting.h"

#include "absl/strings/str_cat.h"

namespace benchwatch::storage {
namespace {

// `query` has the columns `value`, `weight`, `project` and further names, which
// are `name_count` with the project. The heaviest of each project are kept.
absl::StatusOr<Gauges> ReadGauges(Transaction& transaction,
                                  absl::string_view query, int name_count) {
  constexpr int kFirstName = 4;
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(absl::StrCat(R"(
          SELECT * FROM (
            SELECT count(*) OVER (), row_number() OVER (
              PARTITION BY project ORDER BY weight DESC, reading) AS turn, *
            FROM ()",
                                     query, R"() AS reading) AS ranked
          WHERE turn <= $1 ORDER BY turn, project LIMIT $2)"),
                        {Gauges::kMostInProject, Gauges::kMost}));
  Gauges gauges;
  for (int row = 0; row < rows.size(); ++row) {
    Gauges::Reading& reading = gauges.kept.emplace_back();
    reading.value = rows.at(row, 2).Real().value_or(0);
    for (int name = 0; name < name_count; ++name) {
      reading.names.push_back(rows.at(row, kFirstName + name).Text());
    }
  }
  if (!rows.empty()) gauges.omitted = rows.at(0, 0).Integer() - rows.size();
  return gauges;
}

}  // namespace

absl::Status SavePublicUrl(Database& database, const std::string& url) {
  if (url.empty()) return absl::OkStatus();
  return database.Write([&](Transaction& transaction) {
    return transaction.Execute("UPDATE site SET public_url = $1", {url});
  });
}

absl::StatusOr<Gauges> CountOpenIncidents(Transaction& transaction) {
  return ReadGauges(transaction, R"(
      SELECT count(*) AS value, triage = 'untriaged' AND NOT imported AS weight,
             project, branch, triage, imported::text
      FROM reporting.incidents WHERE state = 'open'
      GROUP BY project, branch, triage, imported)",
                    4);
}

absl::StatusOr<Gauges> FindLastRunTimes(Transaction& transaction) {
  return ReadGauges(transaction, R"(
      SELECT value, weight, name AS project, environment
      FROM projects, LATERAL (
        SELECT floor(extract(epoch FROM max(receive_time))) AS value,
               count(*) AS weight, environment
        FROM runs WHERE project_id = projects.id
          AND receive_time > now() - interval '30 days'
        GROUP BY environment) AS recent)",
                    2);
}

}  // namespace benchwatch::storage
