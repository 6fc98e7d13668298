// Filtering a list of messages in place.
#ifndef CORE_MODEL_KEEP_IF_H_
#define CORE_MODEL_KEEP_IF_H_

#include <algorithm>

#include "google/protobuf/repeated_ptr_field.h"

namespace benchwatch::model {

// Removes the messages for which `keep` is false.
template <typename Message, typename Predicate>
void KeepIf(google::protobuf::RepeatedPtrField<Message>& list, Predicate keep) {
  const auto rest = std::stable_partition(
      list.pointer_begin(), list.pointer_end(),
      [&keep](const Message* message) { return keep(*message); });
  const int kept = static_cast<int>(rest - list.pointer_begin());
  list.DeleteSubrange(kept, list.size() - kept);
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_KEEP_IF_H_
