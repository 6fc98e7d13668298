#include "services/alerting/incident_message.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"
#include "core/report/finding_rows.h"
#include "core/report/incident.h"
#include "core/report/incident_sentences.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "nlohmann/json.hpp"
#include "services/alerting/verdict_message.h"

namespace benchwatch::alerting {
namespace {

std::string QuoteBriefly(const report::Text& text, report::Quoter quote) {
  constexpr int kColumns = 80;
  // Combining marks take no columns.
  constexpr size_t kBytes = 240;
  return quote(model::ToStorableText(
      text.Shortened(kColumns).Render(/*color=*/false), kBytes));
}

std::string EventTitle(const v1::Notification& notification) {
  return report::AlertTitle(notification.incident(),
                            notification.event() == "incident.reopened");
}

// Makes quoted text a link to an address.
using Linker = std::string (*)(absl::string_view, absl::string_view);

// The forge's pages for the incident's commits and its range, by the words that
// a summary has for them.
std::map<std::string, std::string> ListCommitAddresses(
    const v1::Incident& incident, const report::ForgeLinks& links) {
  const std::string& good = incident.last_good_commit();
  const std::string& bad = incident.first_bad_commit();
  std::map<std::string, std::string> addresses = {
      {report::ShortRevision(good) + ".." + report::ShortRevision(bad),
       links.Diff(good, bad)}};
  for (const std::string& commit :
       {incident.commit(), good, bad, incident.recovery().commit()}) {
    addresses[report::ShortRevision(commit)] = links.Commit(commit);
  }
  return addresses;
}

std::string QuotedSummary(const v1::Incident& incident,
                          const report::ForgeLinks& links, report::Quoter quote,
                          Linker link) {
  std::map<std::string, std::string> addresses =
      ListCommitAddresses(incident, links);
  return report::AlertSummary(incident, [&](absl::string_view text) {
    return link(QuoteBriefly(text, quote), addresses[std::string(text)]);
  });
}

struct FindingLine {
  // Quoted.
  std::string name;
  std::string change;
  // Quoted, as a unit is users' text. May be empty.
  std::string levels;
};

// The largest findings, and then how many more benchmarks there are.
std::vector<FindingLine> ListLargestFindings(const v1::Incident& incident,
                                             int most, report::Quoter quote) {
  const report::Labeler label(incident.findings());
  std::vector<FindingLine> lines;
  report::FindingList shown = report::StandingFindings(incident);
  shown.resize(std::min<size_t>(shown.size(), most));
  for (const v1::Finding* listed : shown) {
    const v1::Finding& finding = *listed;
    FindingLine& line = lines.emplace_back();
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

// Just `text` if `address` is empty.
std::string SlackLink(absl::string_view text, absl::string_view address) {
  if (address.empty()) return std::string(text);
  return absl::StrCat("<", SlackText(address), "|", text, ">");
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

std::string IncidentComment(const v1::Notification& notification,
                            const report::ForgeLinks& links) {
  constexpr int kMostRows = 10;
  const v1::Incident& incident = notification.incident();
  std::string text = absl::StrCat(
      "### ", EventTitle(notification), "\n\nFound after this was merged. ",
      QuotedSummary(incident, links, report::MarkdownCode,
                    report::MarkdownLink),
      "\n");
  const std::vector<FindingLine> lines =
      ListLargestFindings(incident, kMostRows, report::MarkdownCode);
  if (!lines.empty())
    text += "\n| benchmark | change | level |\n| :-- | --: | :-- |\n";
  for (const FindingLine& line : lines) {
    absl::StrAppend(&text, "| ", line.name, " | ",
                    report::MarkdownText(line.change), " | ", line.levels,
                    " |\n");
  }
  return text + FullReportLine(notification.link());
}

std::string SlackMessage(const v1::Notification& notification,
                         const report::ForgeLinks& links) {
  constexpr int kMostLines = 5;
  const v1::Incident& incident = notification.incident();
  const std::string title = SlackText(
      absl::StrCat(EventTitle(notification), " of ", notification.project()));
  const std::string heading = SlackLink(title, notification.link());
  nlohmann::json message;
  // What a phone's notification shows.
  message["text"] = title;
  message["unfurl_links"] = false;
  message["blocks"].push_back(
      SlackSection({absl::StrCat("*", heading, "*"),
                    QuotedSummary(incident, links, SlackCode, SlackLink)}));
  std::vector<std::string> lines;
  for (const FindingLine& line :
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
