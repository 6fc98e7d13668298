#include "core/analysis/compare/renames.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/analysis/compare/row.h"
#include "core/model/keep_if.h"
#include "core/model/metrics.h"

namespace benchwatch::analysis::comparison {
namespace {

enum class RenameLikelihood { kOtherBenchmark, kPossible, kLikely };

// The further the level is from the old one, the likelier another workload.
RenameLikelihood LikelihoodOfRename(absl::Span<const RenamedRow> metrics) {
  constexpr double kFarFactor = 10;
  bool worse = false;
  bool near = true;
  bool same = true;
  for (const auto& [row, missing, close] : metrics) {
    if (row->auxiliary()) continue;
    same &= row->verdict() == v1::VERDICT_UNCHANGED;
    worse |= IsAlarming(row->verdict());
    if (model::ResourceOf(*row) != model::Resource::kNone) continue;
    const double factor = 1 + row->change();
    near &= factor < kFarFactor && factor > 1 / kFarFactor;
  }
  const bool close = metrics.front().close;
  if (close && near && (worse || same)) return RenameLikelihood::kLikely;
  return worse && (close || near) ? RenameLikelihood::kPossible
                                  : RenameLikelihood::kOtherBenchmark;
}

std::string RenameToWrite(const v1::Row& from, const v1::Row& to) {
  std::vector<std::string> settings;
  const auto add = [&](const char* key, const std::string& name) {
    if (name.empty()) return;
    settings.push_back(absl::StrCat(
        key, " = \"",
        absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\""));
  };
  add("from_suite", from.suite());
  if (from.suite() != to.suite()) add("to_suite", to.suite());
  add("from", from.benchmark());
  if (from.benchmark() != to.benchmark()) add("to", to.benchmark());
  return "[[rename]] " + absl::StrJoin(settings, ", ");
}

void MarkRenamed(const RenamedRow& renamed, RenameLikelihood likelihood) {
  v1::Row& row = *renamed.row;
  row.set_renamed_from(model::BenchmarkName(*renamed.missing));
  if (likelihood == RenameLikelihood::kPossible &&
      row.verdict() == v1::VERDICT_REGRESSION) {
    row.set_verdict(v1::VERDICT_SUSPECT);
  }
  AddReason(
      absl::StrCat(
          likelihood == RenameLikelihood::kLikely ? "seems to be " : "may be ",
          row.renamed_from(), ", renamed; if so, add to benchwatch.toml: ",
          RenameToWrite(*renamed.missing, row)),
      row);
}

void MarkNew(const RenamedRow& renamed) {
  v1::Row& row = *renamed.row;
  v1::Row fresh;
  model::CopySeriesFields(row, &fresh);
  fresh.set_auxiliary(renamed.missing->auxiliary());
  *fresh.mutable_head() = row.head();
  fresh.set_verdict(v1::VERDICT_NEW);
  row = std::move(fresh);
}

}  // namespace

void ConfirmRenames(absl::Span<const RenamedRow> renamed,
                    v1::Comparison& report) {
  std::map<std::string, std::vector<RenamedRow>> by_benchmark;
  for (const RenamedRow& one : renamed) {
    by_benchmark[model::BenchmarkKeyIn(one.row->environment(), *one.row)]
        .push_back(one);
  }
  absl::flat_hash_set<const v1::Row*> found;
  for (const auto& [key, metrics] : by_benchmark) {
    const RenameLikelihood likelihood = LikelihoodOfRename(metrics);
    for (const RenamedRow& one : metrics) {
      // A failure is the head's own, under any name.
      if (one.row->verdict() == v1::VERDICT_FAILED) continue;
      if (likelihood == RenameLikelihood::kOtherBenchmark) {
        MarkNew(one);
        continue;
      }
      MarkRenamed(one, likelihood);
      if (likelihood == RenameLikelihood::kLikely) found.insert(one.missing);
    }
  }
  if (found.empty()) return;
  model::KeepIf(*report.mutable_rows(),
                [&](const v1::Row& row) { return !found.contains(&row); });
}

}  // namespace benchwatch::analysis::comparison
