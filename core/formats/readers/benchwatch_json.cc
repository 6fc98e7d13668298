// benchwatch's own format: v1::Results or one v1::Run, in protobuf's JSON form.
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/model/json.h"
#include "core/model/text.h"
#include "google/protobuf/descriptor.h"

namespace benchwatch::formats {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

std::string FieldNames(const Descriptor& type) {
  std::string names;
  for (int i = 0; i < type.field_count(); ++i) {
    absl::StrAppend(&names, i == 0 ? "" : ", ",
                    std::string(type.field(i)->name()));
  }
  return names;
}

// Protobuf's own errors name no line, so the usual mistakes are looked for
// here.
void CheckFields(const Json& object, const Descriptor& type, Collector& out) {
  for (const auto& [key, value] : object.members()) {
    const FieldDescriptor* field = type.FindFieldByName(key);
    if (field == nullptr) field = type.FindFieldByCamelcaseName(key);
    if (field == nullptr) {
      return out.Fail(value.line(),
                      absl::StrCat("a ", std::string(type.name()),
                                   " has no field ", model::Quote(key),
                                   "; its fields are ", FieldNames(type)));
    }
    for (const Json& item :
         value.is_array() ? value.items() : absl::MakeSpan(&value, 1)) {
      if (field->type() == FieldDescriptor::TYPE_DOUBLE) {
        if (std::isfinite(item.ToNumber(out).value) || item.is_null()) continue;
        out.Warn(item.line(), "a value is not finite");
      } else if (field->message_type() != nullptr && !field->is_map()) {
        CheckFields(item, *field->message_type(), out);
      }
    }
  }
}

void ReadBenchwatchJson(const Json& root, absl::string_view text,
                        Collector& out) {
  v1::Results results;
  google::protobuf::Message* message = &results;
  if (!root.Has("runs")) message = results.add_runs();
  CheckFields(root, *message->GetDescriptor(), out);
  if (!out.status().ok()) return;
  const absl::Status status = model::FromJson(text, message);
  if (!status.ok()) {
    return out.Fail(
        0, absl::StrCat(model::ToStorableText(status.message(), 300),
                        "; `benchwatch parse --output json` shows the form"));
  }
  for (v1::Run& run : *results.mutable_runs()) out.AddRun(std::move(run));
}

bool TryReadBenchwatchJson(absl::string_view text, Collector& out) {
  v1::Results results;
  if (!model::FromPlainJson(text, &results)) {
    results.Clear();
    v1::Run& run = *results.add_runs();
    if (!model::FromPlainJson(text, &run) || run.measurements().empty()) {
      return false;
    }
  }
  for (v1::Run& run : *results.mutable_runs()) out.AddRun(std::move(run));
  return !results.runs().empty();
}

bool IsBenchwatchJson(const Json& root) {
  return root["measurements"].is_array() || root["runs"].first().is_object();
}

}  // namespace

const JsonFormat kBenchwatchJson = {"benchwatch", IsBenchwatchJson,
                                    ReadBenchwatchJson, TryReadBenchwatchJson};

}  // namespace benchwatch::formats
