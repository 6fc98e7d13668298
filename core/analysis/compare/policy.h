// What a policy means for the rows of a comparison.
#ifndef CORE_ANALYSIS_COMPARE_POLICY_H_
#define CORE_ANALYSIS_COMPARE_POLICY_H_

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/policy/rules.h"

namespace benchwatch::analysis::comparison {

policy::Settings SettingsOfRow(const v1::Policy& policy, const v1::Row& row);

// Names the rule that had the most say in the verdict on the row's values.
void NameDecidingRule(const policy::Settings& settings, v1::Row& row);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_POLICY_H_
