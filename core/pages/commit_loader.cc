#include "core/pages/commit_loader.h"

#include <algorithm>

#include "core/model/status_macros.h"

namespace benchwatch::pages {

CommitLoader& CommitLoader::AddCommit(const std::string& revision) {
  if (!revision.empty()) revisions_.insert(revision);
  return *this;
}

CommitLoader& CommitLoader::AddRange(const std::string& base,
                                     const std::string& head) {
  if (!base.empty() && !head.empty()) ranges_.emplace(base, head);
  return AddCommit(base).AddCommit(head);
}

CommitLoader& CommitLoader::Add(const v1::Run& run) {
  return AddCommit(run.commit())
      .AddCommit(run.paired_base())
      .AddCommit(run.pull_request().base_commit())
      .AddCommit(run.pull_request().head_commit());
}

CommitLoader& CommitLoader::Add(const v1::Finding& finding) {
  return AddCommit(finding.commit())
      .AddCommit(finding.drift().end_commit())
      .AddCommit(finding.recovery().commit());
}

CommitLoader& CommitLoader::Add(const v1::Incident& incident) {
  for (const v1::Finding& finding : incident.findings()) Add(finding);
  return AddCommit(incident.commit())
      .AddCommit(incident.recovery().commit())
      .AddRange(incident.last_good_commit(), incident.first_bad_commit());
}

CommitLoader& CommitLoader::Add(const v1::Comparison& comparison) {
  for (const v1::Row& row : comparison.rows()) {
    AddCommit(row.stand_in().commit());
    for (const v1::Regain& regain : row.regains()) AddCommit(regain.since());
  }
  return AddCommit(comparison.unmeasured_base())
      .AddRange(comparison.base_commit(), comparison.head_commit());
}

CommitLoader& CommitLoader::Add(const html::Histories& histories) {
  for (const v1::Finding& finding : histories.findings) Add(finding);
  for (const v1::Series& series : histories.list.series()) {
    const int end = series.points_size();
    for (int i = std::max(0, end - html::kListedPoints); i < end; ++i)
      AddCommit(series.points(i).commit());
  }
  return *this;
}

CommitLoader& CommitLoader::Add(const html::Overview& overview) {
  for (const auto& [which, list] : overview.queue.incidents) {
    for (const v1::Incident& incident : list.incidents()) {
      AddCommit(incident.commit());
      if (overview.incident_histories.contains(incident.id())) Add(incident);
    }
  }
  for (const v1::HeadSummary& head : overview.queue.newest_runs.heads())
    AddCommit(head.commit());
  for (const v1::Run& run : overview.runs.runs()) AddCommit(run.commit());
  return *this;
}

absl::StatusOr<html::Site> CommitLoader::Load(CommitSource& source,
                                              html::Site site,
                                              int range_limit) const {
  auto revision = revisions_.begin();
  auto range = ranges_.begin();
  while (revision != revisions_.end() || range != ranges_.end()) {
    v1::DescribeCommitsRequest request;
    request.set_range_limit(range_limit);
    while (revision != revisions_.end() && request.revisions_size() < 1000)
      request.add_revisions(*revision++);
    for (; range != ranges_.end() && request.ranges_size() < 100; ++range) {
      v1::CommitRange& wanted = *request.add_ranges();
      wanted.set_base(range->first);
      wanted.set_head(range->second);
    }
    ASSIGN_OR_RETURN(const auto answer, source.DescribeCommits(request));
    for (int i = 0; i < request.revisions_size(); ++i)
      site.commits[request.revisions(i)] = answer.commits(i);
    for (int i = 0; i < request.ranges_size(); ++i) {
      const v1::CommitRange& wanted = request.ranges(i);
      site.ranges[{wanted.base(), wanted.head()}] = answer.ranges(i);
    }
  }
  return site;
}

}  // namespace benchwatch::pages
