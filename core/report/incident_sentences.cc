#include "core/report/incident_sentences.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/report/finding_rows.h"
#include "core/report/incident.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

constexpr char kHardwareChanged[] =
    "Most of the suite moved just as the hardware changed, so the code may not "
    "be the cause";

std::string Unquoted(absl::string_view text) { return std::string(text); }

std::string JoinSentences(std::vector<std::string> sentences) {
  std::erase(sentences, "");
  return absl::StrJoin(sentences, " ");
}

// Empty if the cause is known to be the incident's own commit.
std::string DescribeCause(const v1::Incident& incident, Quoter quote) {
  if (incident.has_rerun_time()) {
    return absl::StrCat("It came with no commit, between two runs of ",
                        quote(ShortRevision(incident.commit())), ", at ",
                        FormatTime(incident.rerun_time()),
                        " UTC. Look at dependencies, tools and the machine.");
  }
  if (incident.commit_count() <= 1) return "";
  const bool drifts =
      !incident.findings().empty() && incident.findings(0).has_drift();
  const std::string good = ShortRevision(incident.last_good_commit());
  const std::string bad = ShortRevision(incident.first_bad_commit());
  return absl::StrCat(
      drifts ? "It began at one of " : "The cause is one of ",
      FormatCount(incident.commit_count(), "commit"), ", ",
      good.empty() ? "up to " + quote(bad) : quote(good + ".." + bad), ".");
}

// Empty for an open incident that has not begun to recover.
std::string DescribeRecovery(const v1::Incident& incident, Quoter quote) {
  const v1::Recovery& recovery = incident.recovery();
  switch (incident.state()) {
    case v1::STATE_PROVISIONAL:
      return "Later runs will confirm or withdraw it.";
    case v1::STATE_WITHDRAWN:
      return incident.finding_count() == 0
                 ? "An admin deleted its results."
                 : "More runs showed that there was no lasting change.";
    case v1::STATE_RECOVERED:
      return absl::StrCat(
          recovery.share() > 1.05     ? "More than all"
          : recovery.share() >= 0.995 ? "All"
                                      : FormatShare(recovery.share()),
          " of it was won back",
          recovery.commit().empty()
              ? ""
              : " by " + quote(ShortRevision(recovery.commit())),
          ".");
    default:
      if (recovery.share() < 0.05) return "";
      return FormatShare(recovery.share()) + " of it has been won back.";
  }
}

std::string DescribeReach(const v1::Incident& incident) {
  const auto& moved = incident.environments();
  const auto& still = incident.unaffected_environments();
  if (still.empty()) return "";
  return absl::StrCat("Only on ", JoinWords({moved.begin(), moved.end()}), "; ",
                      JoinWords({still.begin(), still.end()}),
                      " did not move.");
}

}  // namespace

Text DescribeState(v1::State state) {
  switch (state) {
    case v1::STATE_PROVISIONAL:
      return {"◌ provisional", Tone::kCaution};
    case v1::STATE_RECOVERED:
      return {"○ recovered", Tone::kGood};
    case v1::STATE_WITHDRAWN:
      return {"○ withdrawn", Tone::kFaint};
    default:
      return {"● open", Tone::kBad};
  }
}

std::string DispositionWords(v1::Disposition disposition) {
  switch (disposition) {
    case v1::DISPOSITION_ACKNOWLEDGED:
      return "acknowledged";
    case v1::DISPOSITION_ACCEPTED:
      return "accepted";
    case v1::DISPOSITION_NOISE:
      return "marked as noise";
    case v1::DISPOSITION_REOPENED:
      return "reopened";
    default:
      return "";
  }
}

Text DescribeTriage(const v1::Triage& decision) {
  std::vector<std::string> deeds = {DispositionWords(decision.disposition())};
  if (!decision.bug().empty()) deeds.push_back("linked to " + decision.bug());
  if (decision.has_assignee()) {
    deeds.push_back(decision.assignee().empty()
                        ? "unassigned"
                        : "assigned to " + decision.assignee());
  }
  std::erase(deeds, "");
  std::string what = JoinWords(std::move(deeds));
  if (!what.empty()) what[0] = absl::ascii_toupper(what[0]);
  const std::string date = FormatDate(decision.create_time());
  return Text(what, Tone::kAccent)
      .Add(absl::StrCat(" by ", decision.author(), date.empty() ? "" : " on ",
                        date, decision.reason().empty() ? "." : ": ",
                        decision.reason()));
}

std::string BlamedSubject(const v1::Incident& incident) {
  return incident.has_rerun_time() ? "" : incident.commit_subject();
}

Text IncidentHeadline(const v1::Incident& incident) {
  Text headline = DescribeState(incident.state());
  if (incident.finding_count() > 0) {
    headline.Add(absl::StrCat(": ", DescribeExtent(incident), " got worse ",
                              AtOrigin(incident)),
                 Tone::kStrong);
  }
  return headline;
}

std::vector<Text> DescribeCircumstances(const v1::Incident& incident) {
  std::vector<Text> paragraphs = {
      Text(JoinSentences({DescribeCause(incident, Unquoted),
                          DescribeRecovery(incident, Unquoted)}),
           Tone::kFaint),
      Text(DescribeReach(incident), Tone::kAccent)};
  if (!incident.hardware_changes().empty()) {
    paragraphs.push_back(
        Text(absl::StrCat(kHardwareChanged, ":"), Tone::kCaution)
            .Add(" " + DescribeDifferences(incident.hardware_changes())));
  }
  for (const v1::Triage& decision : incident.triage()) {
    paragraphs.push_back(DescribeTriage(decision));
  }
  std::erase_if(paragraphs, [](const Text& text) { return text.empty(); });
  return paragraphs;
}

std::string AlertTitle(const v1::Incident& incident, bool reopened) {
  const char* news = incident.state() == v1::STATE_RECOVERED   ? "✓ Recovered"
                     : incident.state() == v1::STATE_WITHDRAWN ? "○ Withdrawn"
                     : reopened ? "✗ Regression is back"
                                : "✗ Regression";
  return absl::StrCat(news, ": incident ", incident.id());
}

std::string AlertSummary(const v1::Incident& incident, Quoter quote) {
  const std::string cause = DescribeCause(incident, quote);
  std::string where = "It happened on " + quote(incident.branch());
  if (cause.empty()) {
    const std::string subject = BlamedSubject(incident);
    absl::StrAppend(&where, " at ", quote(ShortRevision(incident.commit())),
                    subject.empty() ? "" : ", " + quote(subject));
  }
  const bool suspects_hardware = incident.state() == v1::STATE_OPEN &&
                                 !incident.hardware_changes().empty();
  return JoinSentences(
      {where + ".", cause, DescribeRecovery(incident, quote),
       suspects_hardware ? absl::StrCat(kHardwareChanged, ".") : ""});
}

}  // namespace benchwatch::report
