// What a list of decisions amounts to.
#ifndef CORE_MODEL_TRIAGE_H_
#define CORE_MODEL_TRIAGE_H_

#include <array>
#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"

namespace benchwatch::model {

struct DecisionWord {
  // As the command line and the forms spell it.
  absl::string_view word;
  v1::Disposition disposition;
  bool needs_reason;
};

inline constexpr std::array<DecisionWord, 4> kDecisionWords = {
    {{"acknowledge", v1::DISPOSITION_ACKNOWLEDGED, false},
     {"accept", v1::DISPOSITION_ACCEPTED, true},
     {"noise", v1::DISPOSITION_NOISE, true},
     {"reopen", v1::DISPOSITION_REOPENED, false}}};

// Null if `word` names no decision.
inline const DecisionWord* FindDecision(absl::string_view word) {
  for (const DecisionWord& known : kDecisionWords) {
    if (known.word == word) return &known;
  }
  return nullptr;
}

// False if no one has decided, or if the decision was taken back.
inline bool IsDecided(v1::Disposition disposition) {
  return disposition != v1::DISPOSITION_UNSPECIFIED &&
         disposition != v1::DISPOSITION_REOPENED;
}

// The newest value of each thing that a decision can set.
struct TriageState {
  // `decisions` are oldest first.
  explicit TriageState(
      const google::protobuf::RepeatedPtrField<v1::Triage>& decisions) {
    for (const v1::Triage& decision : decisions) {
      if (decision.disposition() != v1::DISPOSITION_UNSPECIFIED)
        disposition = decision.disposition();
      if (!decision.bug().empty()) bug = decision.bug();
      if (decision.has_assignee()) assignee = decision.assignee();
    }
  }

  v1::Disposition disposition = v1::DISPOSITION_UNSPECIFIED;
  std::string bug;
  std::string assignee;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TRIAGE_H_
