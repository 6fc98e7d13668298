#include "core/html/pages/run_page.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/results_page.h"
#include "core/html/pages/triage_forms.h"
#include "core/html/references.h"
#include "core/model/keep_if.h"
#include "core/model/natural_order.h"
#include "core/model/normalize.h"
#include "core/model/text.h"
#include "core/model/word_search.h"
#include "core/report/forge_links.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

std::string AddressOfVerdict(const Site& site, const v1::Run& run) {
  return site.served ? report::PullRequestLink(site.project,
                                               run.pull_request().number(), "")
                     : "";
}

Html DescribePullRequest(const Site& site, const v1::Run& run) {
  const v1::PullRequest& pull = run.pull_request();
  const auto end = [&site](const char* name, const std::string& revision) {
    return revision.empty() ? Html() : Html{name, CommitLink(site, revision)};
  };
  return JoinHtmlFacts(
      {Link(AddressOfVerdict(site, run), absl::StrCat("#", pull.number())),
       pull.target_branch().empty() ? "" : "into " + pull.target_branch(),
       end("base ", pull.base_commit()), end("head ", pull.head_commit()),
       PullRequestOnForge(site, pull.number())});
}

Html LinkFact(const Site& site, const v1::Run& run,
              const report::RunFact& fact) {
  if (fact.name == "commit") {
    return {CommitWithSubject(site, run.commit()),
            Box("span", "caution",
                run.dirty() ? " · with uncommitted changes" : "")};
  }
  if (fact.name == "paired with")
    return CommitWithSubject(site, run.paired_base());
  if (fact.name == "pull request") return DescribePullRequest(site, run);
  if (fact.name == "job") return Link(report::JobAddress(run), fact.value);
  if (fact.name == "branch" && site.served && !run.has_pull_request())
    return Link(report::ProjectLink(site.project, site.branch), fact.value);
  if (fact.name != "link") return fact.value;
  const size_t start = fact.value.find('=') + 1;
  const std::string address = fact.value.substr(start);
  return {fact.value.substr(0, start - 1), ": ",
          Link(report::WebAddress(address), address)};
}

Html RunFacts(const Site& site, const v1::Run& run) {
  std::vector<report::RunFact> facts = report::ListRunFacts(run);
  // The heading, the banner and the job's own line have these.
  const bool has_job =
      std::ranges::count(facts, "job", &report::RunFact::name) > 0;
  std::erase_if(facts, [has_job](const report::RunFact& fact) {
    return fact.name == "run" || fact.name == "excluded" ||
           (has_job && fact.name == "link" && fact.value.starts_with("job="));
  });
  std::ranges::stable_partition(facts, [](const report::RunFact& fact) {
    return fact.name != "request id";
  });
  Html list;
  for (const report::RunFact& fact : facts) {
    list +=
        {Tag("dt", {}, fact.name), Tag("dd", {}, LinkFact(site, run, fact))};
  }
  return Box("dl", "card", list);
}

Html ExclusionBanner(const v1::Run& run) {
  if (!run.has_exclusion()) return {};
  return Banner(
      {"○ Excluded from histories and verdicts", report::Tone::kCaution},
      Box("p", "", "Excluded " + report::DescribeExclusion(run)));
}

// Returns how many of those that were found it had no room for.
size_t ChooseResults(const std::string& find, v1::Run& run) {
  constexpr int kMostRows = 500;
  auto& all = *run.mutable_measurements();
  const model::WordSearch search(find);
  model::KeepIf(all, [&](const v1::Measurement& measurement) {
    return search.FindsSeries(measurement, run.environment());
  });
  struct Ranked {
    bool ran;
    std::string name;
    v1::Measurement* measurement;
  };
  std::vector<Ranked> ranked;
  for (v1::Measurement& measurement : all) {
    ranked.push_back({!model::IsFailure(measurement.status()),
                      model::BenchmarkName(measurement), &measurement});
  }
  std::ranges::stable_sort(ranked, [](const Ranked& a, const Ranked& b) {
    return a.ran != b.ran ? b.ran : model::NaturallyBefore(a.name, b.name);
  });
  std::ranges::transform(ranked, all.pointer_begin(), &Ranked::measurement);
  const int rest = std::max(0, all.size() - kMostRows);
  all.DeleteSubrange(all.size() - rest, rest);
  return rest;
}

}  // namespace

Html RunTable(const Site& site, const model::Runs& runs) {
  HtmlTable html_table(report::MakeRunTable(runs));
  for (size_t row = 0; const v1::Run& run : runs) {
    Html& id = html_table.Cell(row, "run");
    id = RunLink(site, run.id(), id);
    html_table.Cell(row, "commit") = CommitLink(site, run.commit());
    html_table.Cell(row, "job") = JobLink(run);
    Html& branch = html_table.Cell(row++, "branch");
    if (run.has_pull_request())
      branch = Link(AddressOfVerdict(site, run), branch);
  }
  return html_table.Draw();
}

std::string RunPage(Site site, v1::Run run, const std::string& find) {
  constexpr size_t kMostPlots = 24;
  site.branch = run.has_pull_request() ? run.pull_request().target_branch()
                                       : run.branch();
  const std::string title = absl::StrCat("Run ", run.id());
  const std::string count =
      report::FormatCount(run.measurements_size(), "measurement");
  const Html facts = {ExclusionBanner(run), RunFacts(site, run),
                      ExclusionCard(site, run)};
  const Html verdict = run.has_exclusion()
                           ? Html()
                           : Chip(report::RunLink(site.project, run.id()),
                                  "Compare with its baseline", false);
  const Html search = SearchForm(
      "run", {{"project", site.project}, {"id", absl::StrCat(run.id())}}, find);
  const size_t rest = ChooseResults(find, run);
  model::Runs runs;
  *runs.Add() = std::move(run);
  return Document(
      site, title,
      {Box("div", "masthead", {Box("div", "", Heading(title, count)), search}),
       facts, Box("nav", "chips", verdict),
       runs[0].measurements().empty()
           ? Box("p", "card",
                 {"None of its results has the words ", model::Quote(find),
                  "."})
           : ResultSections(site, runs, kMostPlots),
       OmittedRemark(rest, "measurement", "The search above finds them.")});
}

std::string CommitsPage(const Site& site, const std::string& base,
                        const std::string& head,
                        const v1::ListRunsResponse& runs) {
  const std::string name = report::ShortRevision(head);
  const std::string title =
      base.empty()
          ? "Commit " + name
          : absl::StrCat("Commits ", report::ShortRevision(base), "..", name);
  const std::string comparison = absl::StrCat(
      "comparison?project=", report::EscapeUrlPart(site.project),
      report::QueryPart("head", head), report::QueryPart("base", base));
  return Document(
      site, title,
      {Heading(title, {}), CommitList(site, base, head),
       Section("Runs of " + name,
               runs.runs().empty()
                   ? Box("p", "card", "No run has measured this commit.")
                   : Html{RunTable(site, runs.runs()),
                          Remark(runs.next_page_token().empty()
                                     ? ""
                                     : "These are only the newest."),
                          Box("nav", "chips",
                              Chip(comparison,
                                   base.empty() ? "Compare with its baseline"
                                                : "Compare the two ends",
                                   false))})});
}

}  // namespace benchwatch::html
