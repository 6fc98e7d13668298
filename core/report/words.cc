#include "core/report/words.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace benchwatch::report {

Text DescribeStatus(v1::Status status) {
  switch (status) {
    case v1::STATUS_FAILED:
      return {"failed", Tone::kBad};
    case v1::STATUS_TIMED_OUT:
      return {"timed out", Tone::kBad};
    case v1::STATUS_SKIPPED:
      return {"skipped", Tone::kFaint};
    default:
      return {};
  }
}

std::string DescribeDifferences(
    const google::protobuf::RepeatedPtrField<v1::Difference>& differences) {
  const auto or_none = [](const std::string& value) {
    return value.empty() ? "none" : value;
  };
  std::vector<std::string> parts;
  for (const v1::Difference& difference : differences) {
    parts.push_back(absl::StrCat(difference.name(), ": ",
                                 or_none(difference.before()), " → ",
                                 or_none(difference.after())));
  }
  return absl::StrJoin(parts, "; ");
}

std::string JoinWords(std::vector<std::string> words, size_t most) {
  if (words.size() > most) {
    words[most] = absl::StrCat(FormatInteger(words.size() - most), " more");
    words.resize(most + 1);
  }
  if (words.size() < 2) return absl::StrJoin(words, "");
  return absl::StrCat(absl::StrJoin(words.begin(), words.end() - 1, ", "),
                      " and ", words.back());
}

std::string JoinFacts(std::vector<std::string> facts) {
  std::erase(facts, "");
  return absl::StrJoin(facts, " · ");
}

std::string DescribeDirection(v1::Direction direction) {
  if (direction == v1::DIRECTION_UNSPECIFIED) return "";
  return direction == v1::DIRECTION_LOWER_IS_BETTER ? "lower is better"
                                                    : "higher is better";
}

void AddRestNotice(size_t rest, Page& page) {
  if (rest == 0) return;
  page.AddParagraph({absl::StrCat("Not shown: ", FormatInteger(rest),
                                  " more. --all lists every row."),
                     Tone::kFaint});
}

}  // namespace benchwatch::report
