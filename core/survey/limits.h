// Holding a matrix's runs to the limits of a policy.
#ifndef CORE_SURVEY_LIMITS_H_
#define CORE_SURVEY_LIMITS_H_

#include <string>

#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"

namespace benchwatch::survey {

// Sets the limits of `matrix`, which was made of `runs` by `key`. Each branch
// or label is judged by itself. `runs` must have followed `policy` already.
void AddLimits(const model::Runs& runs, const std::string& key,
               v1::Policy policy, v1::Matrix& matrix);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_LIMITS_H_
