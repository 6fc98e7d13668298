#include "clients/cli/verdict.h"

#include <algorithm>
#include <utility>

#include "clients/cli/input.h"
#include "clients/client/errors.h"
#include "core/analysis/compare.h"
#include "core/model/status_macros.h"
#include "core/policy/warnings.h"

namespace benchwatch::cli {
namespace {

bool IsSameHead(const v1::Run& a, const v1::Run& b) {
  return a.commit() == b.commit() && a.dirty() == b.dirty() &&
         a.pull_request().number() == b.pull_request().number();
}

bool IsSameLane(const v1::Run& a, const v1::Run& b) {
  return a.environment() == b.environment() && a.job() == b.job() &&
         a.shard() == b.shard();
}

// The run that started last, which names the head.
int NewestRun(const model::Runs& runs) {
  int newest = 0;
  for (int i = 1; i < runs.size(); ++i) {
    if (runs[i].start_time().seconds() >= runs[newest].start_time().seconds()) {
      newest = i;
    }
  }
  return newest;
}

// Whether `other` is evidence for `head`. Each dirty tree is other code.
bool IsRerunOf(const v1::Run& head, const v1::Run& other) {
  return head.dirty() ? other.request_id() == head.request_id()
                      : IsSameHead(head, other) && IsSameLane(head, other);
}

bool IsOtherShardOf(const v1::Run& head, const v1::Run& other) {
  return IsSameHead(head, other) && head.environment() == other.environment() &&
         head.job() == other.job() && head.shard() != other.shard() &&
         head.shard_count() == other.shard_count() &&
         (!head.dirty() || head.build() == other.build());
}

v1::CompareRequest ChooseHead(const model::Runs& runs,
                              const v1::UploadRunsResponse& receipts) {
  const int newest = NewestRun(runs);
  const v1::Run& head = runs[newest];
  const bool other_lanes = std::ranges::any_of(runs, [&](const v1::Run& run) {
    return IsSameHead(head, run) && !IsSameLane(head, run);
  });
  v1::CompareRequest request;
  if (!other_lanes) {
    request.set_run_id(receipts.receipts(newest).run_id());
  } else if (head.has_pull_request()) {
    request.set_pull_request(head.pull_request().number());
  } else {
    request.set_head_revision(head.commit());
  }
  return request;
}

}  // namespace

absl::StatusOr<v1::Comparison> JudgeOnServer(
    const model::Runs& runs, const v1::UploadRunsResponse& receipts,
    absl::Duration timeout, client::Client& server) {
  const absl::Status status = server.WaitForAnalysis(receipts, timeout);
  absl::StatusOr<v1::Comparison> comparison =
      status.ok() ? server.Compare(ChooseHead(runs, receipts)) : status;
  if (comparison.ok()) return comparison;
  return client::WithAdvice(
      comparison.status(),
      "The results are stored, and only the verdict is lacking: `benchwatch "
      "compare` gives it later, and `benchwatch tasks` shows what waits.");
}

absl::StatusOr<v1::Comparison> JudgeInFolder(const model::Runs& runs,
                                             const std::string& folder,
                                             const v1::Policy& policy,
                                             Console& console) {
  ASSIGN_OR_RETURN(v1::Results saved, ReadHistory({folder}, {}, console));
  console.WarnOfEach(policy::FindIdleRules(policy, {&saved.runs()}));
  const v1::Run& newest = runs[NewestRun(runs)];
  model::Runs base;
  model::Runs head;
  model::Runs others;
  for (v1::Run& run : *saved.mutable_runs()) {
    const auto sent = [&](auto relation) {
      return std::ranges::any_of(runs, [&](const v1::Run& own) {
        return IsSameHead(newest, own) && relation(own, run);
      });
    };
    const bool same_environment = sent([](const auto& a, const auto& b) {
      return a.environment() == b.environment();
    });
    if (sent(IsRerunOf)) {
      *head.Add() = std::move(run);
    } else if (same_environment && model::EntersHistory(run) &&
               !IsSameHead(newest, run)) {
      *base.Add() = std::move(run);
    } else if (sent(IsOtherShardOf) ||
               (run.has_pull_request() && run.pull_request().number() !=
                                              newest.pull_request().number())) {
      *others.Add() = std::move(run);
    }
  }
  return analysis::CompareRuns(base, head, {.policy = policy}, others);
}

}  // namespace benchwatch::cli
