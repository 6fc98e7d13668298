#include "clients/cli/flags/head_flags.h"

#include "clients/ci/git.h"
#include "clients/ci/variables.h"
#include "core/model/status_macros.h"
#include "core/query/compare.h"

namespace benchwatch::cli {
namespace {

v1::CompareRequest MakeCompareRequest(const HeadFlags& flags,
                                      const std::string& environment) {
  v1::CompareRequest request;
  if (flags.pull_request > 0) {
    request.set_pull_request(flags.pull_request);
    request.set_pull_request_head(flags.head);
  } else if (flags.run_id > 0) {
    request.set_run_id(flags.run_id);
  } else {
    request.set_head_revision(flags.head);
  }
  request.set_base_revision(flags.base);
  request.set_environment(environment);
  return request;
}

}  // namespace

void HeadFlags::AddFlags(Flags& flags) {
  flags.StartGroup("On a server");
  flags.AddNumber("--pr NUMBER", "Judge this pull request's newest head.", 1,
                  &pull_request);
  flags.AddText(
      "--head REV",
      "Judge this commit, tag or branch's tip; with --pr, this head of it.",
      &head);
  flags.AddId("--run ID", "Judge this run, with its reruns.", &run_id);
  flags.AddText(
      "--base REV",
      "Instead of the pull request's base or the parent. With --pr, also say "
      "how much of the loss since then it wins back.",
      &base);
}

int HeadFlags::CountHeads() const {
  return (pull_request > 0 || !head.empty()) + (run_id > 0);
}

absl::StatusOr<v1::Comparison> HeadFlags::Compare(
    const std::string& environment, Ask ask) const {
  absl::StatusOr<v1::Comparison> as_named =
      ask(MakeCompareRequest(*this, environment));
  if (!absl::IsNotFound(as_named.status())) return as_named;
  // A server knows only the names that runs or its forge have told it: not
  // HEAD~3, nor a tag that was never pushed.
  const ci::Git git(".", ci::ProcessVariables());
  HeadFlags hashes = *this;
  hashes.head = git.Resolve(head).value_or(head);
  hashes.base = git.Resolve(base).value_or(base);
  if (hashes.head == head && hashes.base == base) return as_named;
  ASSIGN_OR_RETURN(v1::Comparison comparison,
                   ask(MakeCompareRequest(hashes, environment)));
  query::NameBaseOfRegains(base, comparison);
  return comparison;
}

}  // namespace benchwatch::cli
