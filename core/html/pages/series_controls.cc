#include "core/html/pages/series_controls.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/history_picker.h"
#include "core/html/plots/overlay.h"
#include "core/model/series.h"
#include "core/report/links.h"
#include "core/report/numbers.h"

namespace benchwatch::html {
namespace {

FormFields OverlayFields(const Places& overlaid) {
  FormFields fields;
  for (const std::string& name : overlaid.environments)
    fields.emplace_back("with_environment", name);
  for (const std::string& name : overlaid.branches)
    fields.emplace_back("with_branch", name);
  return fields;
}

std::string OverlayQuery(const Places& overlaid) {
  std::string query;
  for (const auto& [name, value] : OverlayFields(overlaid))
    query += report::QueryPart(name, value);
  return query;
}

std::string AddressOfView(const Site& site, const v1::Series& series,
                          const SeriesView& view) {
  const int usual = view.narrowed() ? kMostCommits : kDefaultCommits;
  return absl::StrCat(
      site.AddressOf(series),
      view.commits == usual ? "" : absl::StrCat("&commits=", view.commits),
      report::QueryPart("from", view.from), report::QueryPart("to", view.to),
      OverlayQuery(view.overlaid));
}

Html LengthChips(const Site& site, const v1::Series& series,
                 const SeriesView& view) {
  Html chips;
  for (const int count : {100, kDefaultCommits, kMostCommits}) {
    chips += Chip(AddressOfView(site, series,
                                {.commits = count, .overlaid = view.overlaid}),
                  "last " + report::FormatInteger(count),
                  count == view.commits && !view.narrowed());
    if (!view.narrowed() && count >= view.commits &&
        series.points_size() < std::min(count, view.commits)) {
      break;
    }
  }
  return Box("nav", "chips", chips);
}

Html StretchForm(const Site& site, const v1::Series& series,
                 const SeriesView& view) {
  FormFields hidden = OverlayFields(view.overlaid);
  hidden.insert(hidden.begin(), {{"project", site.project},
                                 {"benchmark", series.benchmark()},
                                 {"suite", series.suite()},
                                 {"metric", series.metric()},
                                 {"unit", series.unit()},
                                 {"environment", series.environment()},
                                 {"branch", site.branch}});
  for (const auto& [key, value] : model::SortedEntries(series.parameters()))
    hidden.emplace_back("param", absl::StrCat(key, "=", value));
  const auto end = [](const char* name, const std::string& value) {
    const std::string prompt = absl::StrCat(name, " commit/date");
    return EmptyTag(
        "input", {{"name", name},
                  {"value", value},
                  {"placeholder", prompt},
                  {"aria-label", prompt},
                  {"title", "A commit, a tag, or a date such as 2024-03-01"}});
  };
  return Tag("form", {{"action", "series"}, {"class", "stretch"}},
             {HiddenInputs(hidden), end("from", view.from), end("to", view.to),
              Tag("button", {}, "Show")});
}

}  // namespace

Html StretchControls(const Site& site, const v1::Series& series,
                     const SeriesView& view) {
  constexpr int kShortHistory = 20;
  if (!site.served ||
      (!view.narrowed() &&
       series.points_size() < std::min(view.commits, kShortHistory))) {
    return {};
  }
  return Box(
      "div", "controls",
      {LengthChips(site, series, view), StretchForm(site, series, view)});
}

Html ZoomLinks(const Site& site, const v1::Series& series,
               const SeriesView& view) {
  constexpr int kParts = 6;
  const int count = series.points_size();
  if (!site.served || count < 8 * kParts) return {};
  Html links;
  for (int part = 0; part < kParts; ++part) {
    const int begin = part * count / kParts;
    const int end = (part + 1) * count / kParts;
    links += Tag("a",
                 {{"href", AddressOfStretch(site, series, begin, end) +
                               OverlayQuery(view.overlaid)},
                  {"aria-label",
                   absl::StrCat("Zoom in on ", end - begin, " commits from ",
                                NamePoint(series.points(begin)))}},
                 "zoom");
  }
  return Box("nav", "zoom", links);
}

Html OverlayChips(const Site& site, const v1::Series& series,
                  const SeriesView& view, const Places& others) {
  if (!site.served) return {};
  const bool full =
      view.overlaid.environments.size() + view.overlaid.branches.size() >=
      kMostOverlays;
  Html chips;
  for (const auto& [kind, names] :
       {std::pair("environment ", &Places::environments),
        std::pair("branch ", &Places::branches)}) {
    for (const std::string& name : others.*names) {
      SeriesView switched = view;
      const bool is_on = std::erase(switched.overlaid.*names, name) > 0;
      if (!is_on && full) continue;
      if (!is_on) (switched.overlaid.*names).push_back(name);
      chips += Chip(AddressOfView(site, series, switched),
                    {is_on ? "✕ " : "+ ", kind, name}, is_on);
    }
  }
  if (chips.empty()) return {};
  return Tag("nav", {{"class", "chips"}, {"aria-label", "Lay it over"}}, chips);
}

}  // namespace benchwatch::html
