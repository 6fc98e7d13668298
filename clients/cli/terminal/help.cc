#include "clients/cli/terminal/help.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace benchwatch::cli {
namespace {

using report::Tone;

// Help is prose, which reads badly in long lines even where they would fit.
report::Page StartHelpPage(report::Terminal terminal) {
  constexpr int kWidest = 100;
  if (terminal.columns == 0 || terminal.columns > kWidest) {
    terminal.columns = kWidest;
  }
  return report::Page(terminal);
}

void AddHelpHeading(const std::string& heading, report::Page& page) {
  page.AddGap();
  page.AddLine({heading, Tone::kStrong});
}

report::Table MakeTwoColumnTable() {
  return {.columns = {{}, {.layout = report::Column::kProse}}};
}

void AddFlagHelp(const Flags& flags, report::Page& page) {
  std::vector<std::string> headings;
  for (const Flag& flag : flags.list()) {
    if (std::ranges::count(headings, flag.heading) == 0) {
      headings.push_back(flag.heading);
    }
  }
  for (const std::string& heading : headings) {
    report::Table table = MakeTwoColumnTable();
    for (const Flag& flag : flags.list()) {
      if (flag.heading != heading) continue;
      report::Text usage(flag.name, Tone::kAccent);
      if (!flag.value_name.empty()) usage.Add(" ").Add(flag.value_name);
      table.Add({usage, flag.help});
    }
    AddHelpHeading(heading, page);
    page.AddTable(table, 2);
  }
}

void AddExampleHelp(const std::vector<Manual::Example>& examples,
                    report::Page& page) {
  AddHelpHeading("Examples", page);
  for (const auto& [purpose, words] : examples) {
    page.AddParagraph({purpose + ":", Tone::kFaint}, 2);
    page.AddLine("benchwatch " + words, 4);
  }
}

}  // namespace

std::string ProgramHelp(const Commands& commands, const Flags& flags,
                        report::Terminal terminal) {
  report::Page page = StartHelpPage(terminal);
  page.AddParagraph(
      "benchwatch keeps benchmark results, says whether a pull request is "
      "slower than its base, and finds the commit where a branch got slower.");
  AddHelpHeading("Usage", page);
  page.AddLine("benchwatch COMMAND [flags]", 2);
  page.AddLine("benchwatch COMMAND --help", 2);

  report::Table table = MakeTwoColumnTable();
  for (const auto& command : commands) {
    const Manual manual = command->Describe();
    table.Add({{manual.name, Tone::kAccent}, manual.summary});
  }
  AddHelpHeading("Commands", page);
  page.AddTable(table, 2);

  AddExampleHelp({{"Compare two result files, with no server",
                   "compare old.json new.json"},
                  {"In a CI job, store results and get a verdict",
                   "submit results.json --wait"}},
                 page);
  AddFlagHelp(flags, page);
  AddHelpHeading("Exit status", page);
  page.AddParagraph(
      "0 no regression, 1 regression, 2 bad usage or input, 3 the server could "
      "not be reached or refused",
      2);
  return page.text();
}

std::string CommandHelp(const Manual& manual, const Flags& flags,
                        report::Terminal terminal) {
  report::Page page = StartHelpPage(terminal);
  page.AddParagraph(absl::StrCat(manual.summary, ". ", manual.description));
  AddHelpHeading("Usage", page);
  for (const std::string& usage : manual.usages) {
    page.AddLine(absl::StrCat("benchwatch ", manual.name, " ", usage), 2);
  }
  AddExampleHelp(manual.examples, page);
  AddFlagHelp(flags, page);
  return page.text();
}

}  // namespace benchwatch::cli
