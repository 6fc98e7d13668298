#include "core/html/pages/results_page.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/sweep_plot.h"
#include "core/html/references.h"
#include "core/model/normalize.h"
#include "core/report/forge_links.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// Nothing unless it has several trials, or several samples of its only one.
Html PlotMeasurement(const v1::Measurement& measurement) {
  const model::Observation seen =
      model::Observe(measurement, /*with_samples=*/true);
  const bool has_trials = !seen.trials.empty();
  if (measurement.auxiliary() || (!has_trials && seen.samples.empty()))
    return {};
  return PlotDistributions(
      {{.name = has_trials ? "trials" : "samples",
        .color = NthColor(0),
        .values = (has_trials ? seen.trials : seen.samples).ToVector(),
        .remark = report::DescribeStatus(measurement.status())}},
      measurement.unit());
}

v1::Series SeriesIn(const v1::Run& run, const v1::Measurement& measurement) {
  v1::Series series = SeriesOf(measurement);
  series.set_environment(run.environment());
  return series;
}

// `room` is how many more plots may be drawn. Each plot takes one off. On the
// server a name leads to its history, and in a file to its plot.
Html RunSections(const Site& site, const v1::Run& run, size_t& room) {
  const report::Labeler label(run.measurements());
  HtmlTable html_table(report::MakeMeasurementTable(run));
  Html cards;
  for (int i = 0; i < run.measurements_size(); ++i) {
    const v1::Measurement& measurement = run.measurements(i);
    if (site.served)
      html_table.LinkName(i, site.AddressOf(SeriesIn(run, measurement)));
    const Html plot = room > 0 ? PlotMeasurement(measurement) : Html();
    if (plot.empty()) continue;
    const std::string anchor = absl::StrCat("distribution-", --room);
    if (!site.served) html_table.LinkName(i, "#" + anchor);
    cards += Card(label(measurement), {}, plot, anchor);
  }
  // A run's own page has these facts at its top.
  const std::string origin = site.served ? "" : report::DescribeRun(run);
  const Html links =
      site.served
          ? Html()
          : Remark(JoinHtmlFacts(
                {site.CommitOf(run.commit()).subject(),
                 site.CommitOf(run.commit()).author(),
                 report::JobAddress(run).empty() ? Html() : JobLink(run)}));
  const char* advice = site.served ? "The search above finds any others."
                                   : "A higher --limit draws any others.";
  return {Section(JoinHtmlFacts({"Measurements", LinkMentions(site, origin)}),
                  {links, html_table.Draw()}),
          Section("Distributions",
                  {Box("div", "cards", cards),
                   Remark(room == 0 && !cards.empty() ? advice : "")})};
}

Html FailureBanner(const std::vector<SweepPoint>& points) {
  std::vector<std::string> names;
  for (const SweepPoint& point : points) {
    if (model::IsFailure(point.status))
      names.push_back(model::BenchmarkName(point.series));
  }
  if (names.empty()) return {};
  return Banner({"✗ " + report::FormatCount(names.size(), "benchmark") +
                     " failed or timed out",
                 report::Tone::kBad},
                Box("p", "", report::JoinWords(names)));
}

}  // namespace

Html ResultSections(const Site& site, const model::Runs& runs, size_t most) {
  std::vector<SweepPoint> points;
  Html sections;
  size_t room = most;
  for (const v1::Run& run : runs) {
    sections += RunSections(site, run, room);
    for (const v1::Measurement& measurement : run.measurements()) {
      points.push_back(
          ToSweepPoint(SeriesIn(run, measurement), "", measurement));
    }
  }
  return {FailureBanner(points), SweepSection(points, most, site), sections};
}

std::string ResultsPage(const Site& site, const model::Runs& runs,
                        size_t most) {
  int count = 0;
  for (const v1::Run& run : runs) count += run.measurements_size();
  return Document(
      site, "Results",
      {Heading("Results", report::FormatCount(count, "measurement")),
       ResultSections(site, runs, most)});
}

}  // namespace benchwatch::html
