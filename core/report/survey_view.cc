#include "core/report/survey_view.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/model/times.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

std::string SurveyWords(const Text& text) {
  return MarkdownText(text.Render(/*color=*/false));
}

std::string SurveyTableMarkdown(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 2, "|");
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_empty = [i](const auto& row) { return row[i].empty(); };
    if (std::ranges::all_of(table.rows, is_empty)) continue;
    const Column& column = table.columns[i];
    absl::StrAppend(&lines[0], " ", MarkdownText(column.heading), " |");
    lines[1] += column.layout == Column::kRight ? " --: |" : " :-- |";
    for (size_t line = 2; const Table::Row& row : table.rows) {
      absl::StrAppend(&lines[line++], " ",
                      column.layout == Column::kName
                          ? MarkdownCode(row[i].Render(/*color=*/false))
                          : SurveyWords(row[i]),
                      " |");
    }
  }
  std::string markdown = "\n";
  for (const std::string& line : lines) absl::StrAppend(&markdown, line, "\n");
  return markdown;
}

}  // namespace

void RenderSurvey(const SurveyView& view, Page& page) {
  page.AddParagraph(view.headline);
  page.AddParagraph({view.context, Tone::kFaint});
  for (const Table& table : view.tables) {
    page.AddGap();
    page.AddTable(table);
  }
  page.AddGap();
  for (const Text& note : view.notes) page.AddParagraph(note);
}

std::string SurveyMarkdown(const SurveyView& view) {
  std::string markdown = absl::StrCat("### ", SurveyWords(view.headline), "\n");
  const auto add_paragraph = [&markdown](const Text& text) {
    if (text.empty()) return;
    absl::StrAppend(&markdown, "\n", SurveyWords(text), "\n");
  };
  add_paragraph(view.context);
  for (const Table& table : view.tables) markdown += SurveyTableMarkdown(table);
  std::ranges::for_each(view.notes, add_paragraph);
  return markdown;
}

std::string DescribeAge(const v1::Origin& origin, absl::Time now) {
  if (!origin.has_time()) return "";
  const int64_t minutes =
      absl::ToInt64Minutes(now - model::FromProto(origin.time()));
  if (minutes < 1) return "just now";
  if (minutes < 120) return FormatCount(minutes, "minute") + " ago";
  const int64_t hours = minutes / 60;
  return (hours < 48 ? FormatCount(hours, "hour")
                     : FormatCount(hours / 24, "day")) +
         " ago";
}

std::string DescribeOrigin(const v1::Origin& origin, absl::Time now) {
  std::string commit;
  if (!origin.commit().empty()) {
    commit =
        absl::StrCat("commit ", ShortRevision(origin.commit()),
                     origin.has_time() ? ", " : "", DescribeAge(origin, now));
  }
  return JoinFacts(
      {commit, origin.environment(),
       origin.run_count() > 1 ? FormatCount(origin.run_count(), "run") : ""});
}

std::string DescribeFailures(int failed, int timed_out) {
  return absl::StrCat(
      failed > 0 ? FormatInteger(failed) + " failed" : "",
      failed > 0 && timed_out > 0 ? ", " : "",
      timed_out > 0 ? FormatInteger(timed_out) + " timed out" : "");
}

}  // namespace benchwatch::report
