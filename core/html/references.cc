#include "core/html/references.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "core/html/layout.h"
#include "core/report/forge_links.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// " on GitHub".
std::string OnForge(const Site& site) {
  const std::string& forge = site.forge.forge();
  return forge == "github"   ? " on GitHub"
         : forge == "gitlab" ? " on GitLab"
         : forge == "gitea"  ? " on Gitea"
                             : " in the repository";
}

std::string OwnListAddress(const Site& site, const std::string& base,
                           const std::string& head) {
  return site.served
             ? report::CommitsLink(site.project, site.branch, base, head)
             : "";
}

// The site's commit that a sentence calls `word`, or empty. A build number
// cannot be told from a count, so it is not recognised.
std::string MentionedCommit(const Site& site, absl::string_view word) {
  if (word.size() < 7 && (std::ranges::all_of(word, absl::ascii_isdigit) ||
                          std::ranges::none_of(word, absl::ascii_isdigit))) {
    return "";
  }
  const auto next = site.commits.lower_bound(std::string(word));
  return next != site.commits.end() &&
                 (next->first == word ||
                  report::ShortRevision(next->first) == word)
             ? next->first
             : "";
}

// `before` is all of the sentence up to `word`.
std::string AddressOfNumbered(const Site& site, absl::string_view before,
                              absl::string_view word) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(word, &number) || number <= 0) return "";
  if (absl::EndsWithIgnoreCase(before, "incident "))
    return site.AddressOfIncident(number);
  if (before == "run " || absl::EndsWithIgnoreCase(before, " run "))
    return site.AddressOfRun(number);
  if (absl::EndsWithIgnoreCase(before, "linked to "))
    return site.forge.Bug(word);
  if (!absl::EndsWithIgnoreCase(before, "pull request ") ||
      number > std::numeric_limits<int>::max()) {
    return "";
  }
  const int pull_request = static_cast<int>(number);
  return site.forge.empty() && site.served
             ? report::PullRequestLink(site.project, pull_request, "")
             : site.forge.PullRequest(pull_request);
}

Html LinkWord(const Site& site, absl::string_view before,
              absl::string_view word) {
  if (const std::string commit = MentionedCommit(site, word); !commit.empty())
    return CommitLink(site, commit);
  if (const size_t dots = word.find(".."); dots != word.npos) {
    const std::string base = MentionedCommit(site, word.substr(0, dots));
    const std::string head = MentionedCommit(site, word.substr(dots + 2));
    if (!base.empty() && !head.empty()) return RangeLink(site, base, head);
  }
  const bool may_be_bug =
      absl::StartsWith(word, "#") || absl::StrContains(word, "://");
  return Link(
      may_be_bug ? site.forge.Bug(word) : AddressOfNumbered(site, before, word),
      word);
}

Html LinkWords(const Site& site, absl::string_view text) {
  Html linked;
  for (const absl::string_view token : absl::StrSplit(text, ' ')) {
    const absl::string_view before = text.substr(0, token.data() - text.data());
    if (!before.empty()) linked += " ";
    const size_t begin = std::min(token.find_first_not_of("("), token.size());
    const size_t end = std::max(begin, token.find_last_not_of(".,:;)") + 1);
    linked += {token.substr(0, begin),
               LinkWord(site, before, token.substr(begin, end - begin)),
               token.substr(end)};
  }
  return linked;
}

}  // namespace

Html CommitLink(const Site& site, const std::string& revision) {
  if (revision.empty()) return {};
  std::string address = site.forge.Commit(revision);
  if (address.empty()) address = OwnListAddress(site, "", revision);
  const v1::Commit& commit = site.CommitOf(revision);
  const std::string title =
      report::JoinFacts({commit.subject(), commit.author()});
  const Html name = Box("code", "", report::ShortRevision(revision));
  return address.empty() && title.empty()
             ? name
             : Tag("a", {{"href", address}, {"title", title}}, name);
}

Html CommitWithSubject(const Site& site, const std::string& revision) {
  const v1::Commit& commit = site.CommitOf(revision);
  Html all = CommitLink(site, revision);
  if (!commit.subject().empty()) all += {" ", commit.subject()};
  if (!commit.author().empty())
    all += Box("span", "faint", " · " + commit.author());
  return all;
}

Html RangeLink(const Site& site, const std::string& base,
               const std::string& head) {
  if (base.empty() || base == head) return CommitLink(site, head);
  std::string address = site.forge.Diff(base, head);
  if (address.empty()) address = OwnListAddress(site, base, head);
  return Link(address, Box("code", "",
                           absl::StrCat(report::ShortRevision(base), "..",
                                        report::ShortRevision(head))));
}

Html CommitList(const Site& site, const std::string& base,
                const std::string& head) {
  if (head.empty()) return {};
  const auto found = site.ranges.find({base, head});
  const v1::CommitRange& range = found == site.ranges.end()
                                     ? v1::CommitRange::default_instance()
                                     : found->second;
  std::vector<v1::Commit> commits(range.commits().begin(),
                                  range.commits().end());
  if (commits.empty())
    commits.emplace_back(site.CommitOf(head)).set_revision(head);
  HtmlTable html_table({.columns = {{"commit"},
                                    {"subject", report::Column::kFullName},
                                    {"author", report::Column::kName},
                                    {"date"}}});
  for (const v1::Commit& commit : commits) {
    html_table.rows.push_back(
        {CommitLink(site, commit.revision()), commit.subject(), commit.author(),
         Box("span", "faint", report::FormatDate(commit.time()))});
  }
  const bool is_one = base.empty() || base == head ||
                      (range.commit_count() == 1 && !range.incomplete());
  const std::string diff =
      is_one ? site.forge.Commit(head) : site.forge.Diff(base, head);
  Html chips;
  if (!diff.empty()) chips += Chip(diff, "See the diff" + OnForge(site), false);
  const size_t rest = std::max(0, range.commit_count() - range.commits_size());
  return {html_table.Draw(),
          OmittedRemark(
              rest, "commit",
              site.served && std::ssize(commits) < kMostListedCommits
                  ? Link(OwnListAddress(site, base, head), "List them all.")
                  : Html()),
          is_one || (range.commit_count() > 0 && !range.incomplete())
              ? Html()
              : Remark({RangeLink(site, base, head),
                        " may hold more commits, which no run has described."}),
          Box("nav", "chips", chips)};
}

Html PullRequestOnForge(const Site& site, int number) {
  const std::string address = site.forge.PullRequest(number);
  if (address.empty()) return {};
  return Link(address, absl::StrCat(site.forge.forge() == "gitlab" ? "!" : "#",
                                    number, OnForge(site)));
}

Html RunLink(const Site& site, int64_t run_id, const Html& label) {
  return Link(site.AddressOfRun(run_id), label);
}

Html JobLink(const v1::Run& run) {
  const std::string address = report::JobAddress(run);
  return Link(address,
              run.job().empty() && !address.empty() ? "CI job" : run.job());
}

Html BugLink(const Site& site, const std::string& bug) {
  return Link(site.forge.Bug(bug), bug);
}

Html LinkMentions(const Site& site, const report::Text& sentence) {
  Html linked;
  for (const auto& [words, tone] : sentence.spans()) {
    const Html span = LinkWords(site, words);
    linked += tone == report::Tone::kPlain ? span
                                           : Box("span", ToneClass(tone), span);
  }
  return linked;
}

Html LinkedParagraphs(const Site& site,
                      const std::vector<report::Text>& paragraphs) {
  Html all;
  for (const report::Text& paragraph : paragraphs)
    all += Box("p", "", LinkMentions(site, paragraph));
  return all;
}

}  // namespace benchwatch::html
