// Picking the runs that a survey describes.
#ifndef CORE_SURVEY_CHOICE_H_
#define CORE_SURVEY_CHOICE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/history.h"
#include "core/survey/source.h"

namespace benchwatch::survey {

struct Chosen {
  // With their measurements. Never empty, and none is excluded.
  model::Runs runs;
  // What was left out or is missing.
  std::vector<std::string> notes;
};

// The runs of one commit. For a matrix whose `key` is kByBranch or
// kByEnvironment, those of the newest measured commit of each.
absl::StatusOr<Chosen> ChooseRuns(Source& source, const Choice& choice,
                                  const std::string& key = "");

// The same for runs that were read from files. Where `choice` names no branch,
// commit or pull request, and no series was measured at two commits, they are
// no history, and all are taken: variants may be different checkouts.
absl::StatusOr<Chosen> ChooseLocalRuns(const model::Runs& runs,
                                       const Choice& choice,
                                       const std::string& key = "");

// The runs of `choice.commit`, or else of its nearest ancestor that
// `choice.environment` measured.
absl::StatusOr<Chosen> ChooseEarlierRuns(Source& source, const Choice& choice);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_CHOICE_H_
