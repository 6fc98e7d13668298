#include "core/analysis/compare/regains.h"

#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/compare/compare.h"
#include "core/analysis/compare/pair.h"
#include "core/model/series.h"

namespace benchwatch::analysis {
namespace {

// Finds the rows of a report that can have won something back.
class RegainRows {
 public:
  explicit RegainRows(v1::Comparison& report) {
    for (v1::Row& row : *report.mutable_rows()) {
      if (row.base().has_value() && row.head().has_value() &&
          row.direction() != v1::DIRECTION_UNSPECIFIED) {
        rows_[{row.environment(), model::SeriesKey(row)}] = &row;
      }
    }
  }

  template <typename Named>
  v1::Row* Find(const Named& named) const {
    const auto found =
        rows_.find(std::pair(named.environment(), model::SeriesKey(named)));
    return found == rows_.end() ? nullptr : found->second;
  }

 private:
  absl::flat_hash_map<std::pair<std::string, std::string>, v1::Row*> rows_;
};

// Null unless `after` is worse than `before` by more than `least_loss` of it.
v1::Regain* AddRegain(double before, double after, double least_loss,
                      v1::Row& row) {
  const double sign =
      row.direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1 : 1;
  if (sign * (after - before) <= least_loss * std::abs(before)) return nullptr;
  const double share = (after - row.head().value()) / (after - before);
  if (!std::isfinite(share)) return nullptr;
  v1::Regain* regain = row.add_regains();
  regain->set_before(before);
  regain->set_after(after);
  regain->set_share(comparison::Finite(share));
  return regain;
}

}  // namespace

void AddIncidentRegains(absl::Span<const v1::Finding> findings,
                        v1::Comparison& report) {
  if (findings.empty()) return;
  const RegainRows rows(report);
  for (const v1::Finding& finding : findings) {
    const bool lost_level =
        (finding.kind() == v1::KIND_STEP || finding.kind() == v1::KIND_DRIFT) &&
        finding.has_before() && finding.recovery().commit().empty();
    v1::Row* row = lost_level ? rows.Find(finding) : nullptr;
    if (row == nullptr) continue;
    if (v1::Regain* regain =
            AddRegain(finding.before(), row->base().value(), 0, *row)) {
      regain->set_incident_id(finding.incident_id());
      regain->set_since(finding.last_good_commit());
    }
  }
}

void AddRegainsSince(const std::string& since, const v1::Comparison& own,
                     v1::Comparison& report) {
  const RegainRows rows(report);
  for (const v1::Row& now : own.rows()) {
    v1::Row* row = now.base().has_value() ? rows.Find(now) : nullptr;
    if (row == nullptr) continue;
    const double least_loss = now.has_detectable_change()
                                  ? now.detectable_change()
                                  : CompareOptions().min_change;
    if (v1::Regain* regain = AddRegain(row->base().value(), now.base().value(),
                                       least_loss, *row)) {
      regain->set_since(since);
    }
  }
}

}  // namespace benchwatch::analysis
