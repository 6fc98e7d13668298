#include "services/alerting/incident_message.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"
#include "core/report/finding_rows.h"
#include "core/report/incident.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "nlohmann/json.hpp"

namespace benchwatch::alerting {
namespace {

// Makes users' text inert, in one kind of markup.
using NameQuoter = std::string (*)(absl::string_view);

std::string QuoteBriefly(const report::Text& text, NameQuoter quote) {
  constexpr int kColumns = 80;
  // Combining marks take no columns.
  constexpr size_t kBytes = 240;
  return quote(model::ToStorableText(
      text.Shortened(kColumns).Render(/*color=*/false), kBytes));
}

std::string EventTitle(const v1::Notification& notification) {
  const v1::Incident& incident = notification.incident();
  const char* news = incident.state() == v1::STATE_RECOVERED   ? "✓ Recovered"
                     : incident.state() == v1::STATE_WITHDRAWN ? "○ Withdrawn"
                     : notification.event() == "incident.reopened"
                         ? "✗ Regression is back"
                         : "✗ Regression";
  return absl::StrCat(news, ": incident ", incident.id());
}

// Where it began, and how it ended.
std::string DescribeCourse(const v1::Incident& incident, NameQuoter quote) {
  const auto commit = [quote](const std::string& revision) {
    return QuoteBriefly(report::ShortRevision(revision), quote);
  };
  std::string text =
      absl::StrCat("It began on ", QuoteBriefly(incident.branch(), quote));
  if (incident.has_rerun_time()) {
    absl::StrAppend(&text, " ",
                    report::DescribeRerun(incident, commit(incident.commit())),
                    ".");
  } else if (incident.commit_count() > 1) {
    absl::StrAppend(&text, " with one of the ", incident.commit_count(),
                    " commits up to ", commit(incident.first_bad_commit()),
                    ".");
  } else {
    absl::StrAppend(&text, " at ", commit(incident.commit()),
                    incident.commit_subject().empty()
                        ? ""
                        : ", " + QuoteBriefly(incident.commit_subject(), quote),
                    ".");
  }
  if (incident.state() == v1::STATE_WITHDRAWN) {
    text += incident.finding_count() == 0
                ? " An admin deleted its results."
                : " More runs showed that there was no lasting change.";
  } else if (incident.state() == v1::STATE_RECOVERED &&
             !incident.recovery().commit().empty()) {
    absl::StrAppend(&text, " It was won back by ",
                    commit(incident.recovery().commit()), ".");
  } else if (!incident.hardware_changes().empty()) {
    text +=
        " The hardware changed just then, so the code may not be the cause.";
  }
  return text;
}

struct FindingWords {
  // Quoted.
  std::string name;
  std::string change;
  // Quoted, as a unit is users' text. May be empty.
  std::string levels;
};

// The largest findings, and then how many more benchmarks there are.
std::vector<FindingWords> ListLargestFindings(const v1::Incident& incident,
                                              int most, NameQuoter quote) {
  const report::Labeler label(incident.findings());
  std::vector<FindingWords> lines;
  report::FindingList shown = report::StandingFindings(incident);
  shown.resize(std::min<size_t>(shown.size(), most));
  for (const v1::Finding* listed : shown) {
    const v1::Finding& finding = *listed;
    FindingWords& line = lines.emplace_back();
    line.name = QuoteBriefly(report::LabelFinding(finding, label), quote);
    line.change = report::DescribeChange(finding).Render(/*color=*/false);
    if (finding.has_before() && finding.has_after() &&
        report::ShowsLevels(finding)) {
      line.levels = QuoteBriefly(
          absl::StrCat(report::FormatValue(finding.before(), finding.unit()),
                       " → ",
                       report::FormatValue(finding.after(), finding.unit())),
          quote);
    }
  }
  if (const std::string rest = report::DescribeRest(incident, shown);
      !rest.empty()) {
    lines.push_back({.name = rest});
  }
  return lines;
}

std::string SlackText(absl::string_view text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

// Slack has no escape for a backtick.
std::string SlackCode(absl::string_view text) {
  return absl::StrCat("`", absl::StrReplaceAll(SlackText(text), {{"`", "'"}}),
                      "`");
}

// Holds as many of the lines as Slack allows.
nlohmann::json SlackSection(const std::vector<std::string>& lines) {
  constexpr size_t kLongestSection = 3000;
  std::string text;
  for (const std::string& line : lines) {
    if (text.size() + line.size() >= kLongestSection) continue;
    absl::StrAppend(&text, text.empty() ? "" : "\n", line);
  }
  // Verbatim text gets no automatic links and mentions.
  return {{"type", "section"},
          {"text", {{"type", "mrkdwn"}, {"text", text}, {"verbatim", true}}}};
}

}  // namespace

std::string IncidentComment(const v1::Notification& notification) {
  constexpr int kMostRows = 10;
  const v1::Incident& incident = notification.incident();
  std::string text = absl::StrCat(
      "### ", EventTitle(notification), "\n\nFound after this was merged. ",
      DescribeCourse(incident, report::MarkdownCode), "\n");
  const std::vector<FindingWords> lines =
      ListLargestFindings(incident, kMostRows, report::MarkdownCode);
  if (!lines.empty())
    text += "\n| benchmark | change | level |\n| :-- | --: | :-- |\n";
  for (const FindingWords& line : lines) {
    absl::StrAppend(&text, "| ", line.name, " | ",
                    report::MarkdownText(line.change), " | ", line.levels,
                    " |\n");
  }
  if (!notification.link().empty())
    absl::StrAppend(&text, "\n[Full report](<", notification.link(), ">)\n");
  return text;
}

std::string SlackMessage(const v1::Notification& notification) {
  constexpr int kMostLines = 5;
  const v1::Incident& incident = notification.incident();
  const std::string title = SlackText(
      absl::StrCat(EventTitle(notification), " of ", notification.project()));
  const std::string heading =
      notification.link().empty()
          ? title
          : absl::StrCat("<", SlackText(notification.link()), "|", title, ">");
  nlohmann::json message;
  // What a phone's notification shows.
  message["text"] = title;
  message["unfurl_links"] = false;
  message["blocks"].push_back(SlackSection(
      {absl::StrCat("*", heading, "*"), DescribeCourse(incident, SlackCode)}));
  std::vector<std::string> lines;
  for (const FindingWords& line :
       ListLargestFindings(incident, kMostLines, SlackCode)) {
    lines.push_back("• " + report::JoinFacts({line.name, SlackText(line.change),
                                              line.levels}));
  }
  if (incident.state() == v1::STATE_OPEN && !lines.empty()) {
    message["blocks"].push_back(SlackSection(lines));
  }
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace benchwatch::alerting
