#include "core/report/survey_view.h"

#include "absl/strings/str_cat.h"
#include "core/model/times.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {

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
  std::string markdown =
      MarkdownHeading(view.headline) + MarkdownParagraph(view.context);
  for (const Table& table : view.tables) markdown += MarkdownTable(table);
  for (const Text& note : view.notes) markdown += MarkdownParagraph(note);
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
