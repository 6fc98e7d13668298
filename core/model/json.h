// Messages to and from protobuf's JSON form.
//
// Protobuf's own converter is slow, so the usual cases are converted directly,
// by reflection. It still gets all others, and so defines the form.
#ifndef CORE_MODEL_JSON_H_
#define CORE_MODEL_JSON_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace benchwatch::model {

// On one line, with snake_case names. Empty lists, false and zero are printed;
// an `optional` field or a message is left out where unset. A message that JSON
// cannot express (a time after the year 9999) gives an object whose only field,
// "error", says why.
std::string ToJson(const google::protobuf::Message& message);

// The same over several indented lines, for people.
std::string ToIndentedJson(const google::protobuf::Message& message);

// Appends one line, without its end, that leaves out fields with their default
// value. DataLoss if JSON cannot express the message.
absl::Status AppendCompactJson(const google::protobuf::Message& message,
                               std::string* json);

// Replaces `message`. An unknown field is an error.
absl::Status FromJson(absl::string_view json,
                      google::protobuf::Message* message);

// The quick part of FromJson, for callers who try whether a text is a message.
// False, with `message` half filled, for bad JSON and for rare spellings, such
// as a real number in a string.
bool FromPlainJson(absl::string_view json, google::protobuf::Message* message);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_JSON_H_
