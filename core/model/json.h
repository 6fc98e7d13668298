// Messages as JSON, in the one form that the client and the webhooks use.
#ifndef CORE_MODEL_JSON_H_
#define CORE_MODEL_JSON_H_

#include <string>

#include "google/protobuf/message.h"

namespace benchwatch::model {

// Protobuf's JSON on one line, with snake_case names. Empty lists, false and
// zero are printed; an `optional` field or a message is left out where unset.
// A message that JSON cannot express (a time after the year 9999) gives an
// object whose only field, "error", says why.
std::string ToJson(const google::protobuf::Message& message);

// The same over several indented lines, for people.
std::string ToIndentedJson(const google::protobuf::Message& message);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_JSON_H_
