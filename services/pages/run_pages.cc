#include "services/pages/run_pages.h"

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/html/pages/run_page.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/pages/commit_loader.h"
#include "services/pages/query.h"

namespace benchwatch::pages {
namespace {

// The whole revision that `name` means. An empty name stays empty.
absl::StatusOr<std::string> WholeRevision(const html::Site& site,
                                          const std::string& name) {
  const std::string& revision = site.CommitOf(name).revision();
  if (name.empty() || !revision.empty()) return revision;
  return absl::NotFoundError(absl::StrCat("No one commit, tag or branch ",
                                          model::Quote(name), " is known."));
}

}  // namespace

absl::StatusOr<std::string> AnswerRun(const runtime::HttpRequest& request,
                                      const html::Site& site,
                                      ApiSource& source) {
  ASSIGN_OR_RETURN(const int64_t id, QueryId(request, "a run"));
  v1::GetRunRequest wanted;
  wanted.set_run_id(id);
  ASSIGN_OR_RETURN(auto found, source.Call<v1::GetRunResponse>(wanted));
  ASSIGN_OR_RETURN(html::Site described,
                   CommitLoader().Add(found.run()).Load(source, site));
  return html::RunPage(std::move(described), std::move(*found.mutable_run()),
                       QueryText(request, "find"));
}

absl::StatusOr<std::string> AnswerCommits(const runtime::HttpRequest& request,
                                          const html::Site& site,
                                          ApiSource& source) {
  const std::string base_name = QueryText(request, "base");
  const std::string head_name = QueryText(request, "head");
  if (head_name.empty()) {
    return absl::InvalidArgumentError(
        "Choose a commit: add head=REV to the address.");
  }
  ASSIGN_OR_RETURN(
      html::Site described,
      CommitLoader().AddCommit(base_name).AddCommit(head_name).Load(source,
                                                                    site));
  ASSIGN_OR_RETURN(const std::string base, WholeRevision(described, base_name));
  ASSIGN_OR_RETURN(const std::string head, WholeRevision(described, head_name));
  ASSIGN_OR_RETURN(described,
                   CommitLoader()
                       .AddRange(base, head)
                       .Load(source, site, html::kMostListedCommits));
  v1::ListRunsRequest of_head;
  of_head.set_commit(head);
  ASSIGN_OR_RETURN(const auto runs, source.Call<v1::ListRunsResponse>(of_head));
  return html::CommitsPage(described, base, head, runs);
}

}  // namespace benchwatch::pages
