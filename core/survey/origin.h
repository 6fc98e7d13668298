// What some runs have in common.
#ifndef CORE_SURVEY_ORIGIN_H_
#define CORE_SURVEY_ORIGIN_H_

#include <set>

#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"

namespace benchwatch::survey {

// The order of `runs` does not matter.
v1::Origin OriginOf(const std::set<const v1::Run*>& runs);
v1::Origin OriginOf(const model::Runs& runs);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_ORIGIN_H_
