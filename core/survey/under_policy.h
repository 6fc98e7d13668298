// What a policy means for a survey's runs.
#ifndef CORE_SURVEY_UNDER_POLICY_H_
#define CORE_SURVEY_UNDER_POLICY_H_

#include <string>

#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"

namespace benchwatch::survey {

// Renames series, drops the ignored ones, and sets directions and what gates.
void FollowPolicy(const v1::Policy& policy, model::Runs& runs);

// Sets the limits of `matrix`, which was made of `runs` by `key`. Each branch
// or label is judged by itself. `runs` must have followed `policy` already.
void AddLimits(const model::Runs& runs, const std::string& key,
               v1::Policy policy, v1::Matrix& matrix);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_UNDER_POLICY_H_
