// What to judge once some runs are stored.
#ifndef CORE_SUBMIT_HEAD_H_
#define CORE_SUBMIT_HEAD_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/model/history.h"

namespace benchwatch::submit {

// The newest run with its reruns. If `runs` hold other environments, jobs or
// shards of its commit, those too. `id_of` gives the id under which one of
// `runs` is stored. Their measurements are not looked at.
v1::CompareRequest ChooseHead(const model::Runs& runs,
                              absl::FunctionRef<int64_t(int index)> id_of);

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_HEAD_H_
