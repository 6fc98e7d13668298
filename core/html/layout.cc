#include "core/html/layout.h"

#include <algorithm>

#include "core/html/forms.h"
#include "core/html/style.h"
#include "core/report/characters.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

using report::Column;

// Without one, a browser would ask the server for it.
constexpr char kIcon[] =
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 "
    "16 16'%3E%3Cpath d='M1 12h7V4h7' fill='none' stroke='%233b82f6' "
    "stroke-width='3'/%3E%3C/svg%3E";

bool HoldsNames(const Column& column) {
  return column.layout == Column::kName || column.layout == Column::kFullName;
}

// The column that says what a row is about, or the number of columns.
size_t LeadColumn(const std::vector<Column>& columns) {
  auto lead = std::ranges::find(columns, Column::kFullName, &Column::layout);
  if (lead == columns.end()) lead = std::ranges::find_if(columns, HoldsNames);
  return lead - columns.begin();
}

std::string CellClasses(const Column& column, bool leads) {
  const std::string layout = leads                             ? "name lead"
                             : HoldsNames(column)              ? "name"
                             : column.layout == Column::kRight ? "right"
                             : column.layout == Column::kLeft  ? ""
                                                               : "prose";
  // A narrow screen can spare a picture, but not an interval.
  const bool is_picture = column.heading.empty() || column.heading == "trend";
  return column.optional && is_picture ? layout + " optional" : layout;
}

Html Breadcrumbs(const Site& site) {
  Html trail =
      Box("span", "brand", Link(site.served ? site.root : "", "benchwatch"));
  if (site.project.empty()) return trail;
  const std::string home =
      site.served ? report::ProjectLink(site.project, site.branch) : "#top";
  return {trail, Box("span", "faint", "/"), Link(home, site.project),
          Box("span", "faint", site.branch)};
}

}  // namespace

HtmlTable::HtmlTable(const report::Table& table) : columns(table.columns) {
  for (const report::Table::Row& row : table.rows) {
    rows.emplace_back(row.begin(), row.end()).resize(columns.size());
  }
}

void HtmlTable::LinkName(size_t row, const std::string& address) {
  Html& name = rows[row][LeadColumn(columns)];
  name = Link(address, name);
}

Html& HtmlTable::Cell(size_t row, const std::string& heading) {
  return rows[row].at(std::ranges::find(columns, heading, &Column::heading) -
                      columns.begin());
}

Html HtmlTable::Draw() const {
  if (rows.empty()) return {};
  const size_t lead = LeadColumn(columns);
  constexpr int kMostNarrowColumns = 5;
  int drawn = 0;
  Html headings;
  std::vector<Html> lines(rows.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto lacks = [i](const auto& row) { return row[i].empty(); };
    if (std::ranges::all_of(rows, lacks)) continue;
    const Column& column = columns[i];
    ++drawn;
    const bool is_number = column.layout == Column::kRight;
    const bool is_labelled = is_number || column.layout == Column::kProse;
    const std::string classes = CellClasses(column, i == lead);
    headings += Tag("th",
                    {{"class", classes.ends_with("optional") ? "optional"
                               : is_number                   ? "right"
                                                             : ""}},
                    column.heading);
    for (size_t row = 0; row < rows.size(); ++row) {
      lines[row] += Tag("td",
                        {{"class", classes},
                         {"data-label", is_labelled ? column.heading : ""}},
                        rows[row][i]);
    }
  }
  Html body;
  for (const Html& line : lines) body += Tag("tr", {}, line);
  return Box(
      "div", drawn > kMostNarrowColumns ? "card rows wide" : "card rows",
      Tag("table", {},
          {Tag("thead", {}, Tag("tr", {}, headings)), Tag("tbody", {}, body)}));
}

Html Heading(const Html& title, const Html& facts) {
  return {Tag("h1", {}, title), Box("p", "faint", facts)};
}

Html Section(const Html& title, const Html& content) {
  if (content.empty()) return {};
  return Tag("section", {}, {Tag("h2", {}, title), content});
}

Html Card(const Html& title, const Html& figure, const Html& content,
          const std::string& anchor) {
  return Tag(
      "div", {{"class", "card"}, {"id", anchor}},
      {Box("header", "", {Box("h3", "", title), Box("span", "", figure)}),
       content});
}

Html Banner(const report::Text& headline, const Html& details) {
  return Banner(headline, headline, details);
}

Html Banner(const report::Text& headline, const Html& linked,
            const Html& details) {
  return Box("div", "banner " + ToneClass(headline.spans().front().tone),
             {Tag("p", {}, linked), details});
}

Html Paragraphs(const std::vector<report::Text>& paragraphs) {
  Html all;
  for (const report::Text& paragraph : paragraphs)
    all += Box("p", "", paragraph);
  return all;
}

Html Remark(const Html& remark) { return Box("p", "faint small", remark); }

Html OmittedRemark(size_t rest, const std::string& noun, const Html& advice) {
  if (rest == 0) return {};
  return Remark(
      {"Not shown: ", report::FormatCount(rest, "more " + noun), ". ", advice});
}

Html Chip(const std::string& address, const Html& label, bool current) {
  return Tag("a", {{"href", address}, {"aria-current", current ? "true" : ""}},
             label);
}

Html JoinHtmlFacts(const std::vector<Html>& facts) {
  Html joined;
  for (const Html& fact : facts) {
    if (!fact.empty()) joined += {joined.empty() ? "" : " · ", fact};
  }
  return joined;
}

Html HiddenInputs(const FormFields& fields) {
  Html inputs;
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    inputs += EmptyTag("input",
                       {{"type", "hidden"}, {"name", name}, {"value", value}});
  }
  return inputs;
}

Html SearchForm(const std::string& action, const FormFields& hidden,
                const std::string& find) {
  constexpr char kPrompt[] = "Words of a benchmark's name";
  return Tag("form", {{"action", action}, {"role", "search"}},
             {HiddenInputs(hidden),
              EmptyTag("input", {{"type", "search"},
                                 {"name", "find"},
                                 {"value", report::Printable(find)},
                                 {"placeholder", kPrompt},
                                 {"aria-label", kPrompt}}),
              Tag("button", {}, "Find")});
}

std::string Document(const Site& site, const std::string& title,
                     const Html& content) {
  const Html head = {
      EmptyTag("meta", {{"charset", "utf-8"}}),
      EmptyTag("meta", {{"name", "viewport"},
                        {"content", "width=device-width, initial-scale=1"}}),
      Tag("title", {}, report::JoinFacts({title, site.project, "benchwatch"})),
      EmptyTag("link", {{"rel", "icon"}, {"href", kIcon}}),
      Tag("style", {}, StyleSheet())};
  const Html body = {
      Tag("header", {{"id", "top"}},
          Tag("nav", {}, {Breadcrumbs(site), AccountMenu(site)})),
      Tag("main", {}, {RefusalBanner(site), content})};
  const Html root = Tag("html", {{"lang", "en"}},
                        {Tag("head", {}, head), Tag("body", {}, body)});
  return "<!DOCTYPE html>\n" + root.markup() + "\n";
}

}  // namespace benchwatch::html
