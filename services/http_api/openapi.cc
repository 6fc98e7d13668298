#include "services/http_api/openapi.h"

#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "benchwatch/v1/http.pb.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "services/http_api/parameters.h"
#include "services/runtime/method_rules.h"

namespace benchwatch::http_api {
namespace {

namespace pb = ::google::protobuf;
using Json = ::nlohmann::json;

// A FileDescriptorSet of the API with its comments, each file after its
// imports.
constexpr char kDescriptorSet[] =
#include "descriptors.inc"
    ;

// The comment above a declaration, on one line.
template <typename Declaration>
std::string CommentOn(const Declaration& declaration) {
  pb::SourceLocation location;
  declaration.GetSourceLocation(&location);
  std::string text =
      absl::StrReplaceAll(location.leading_comments, {{"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

Json Typed(const char* type, const char* format = nullptr) {
  Json schema = {{"type", type}};
  if (format != nullptr) schema["format"] = format;
  return schema;
}

Json DescribeParameter(const Flag& flag) {
  Json schema = Typed(flag.value_name.empty() ? "boolean" : "string");
  if (!flag.choices.empty()) schema["enum"] = flag.choices;
  if (flag.value_name == "KEY=VALUE")
    schema = {{"type", "array"}, {"items", schema}};
  return {{"name", ParameterName(flag)},
          {"in", "query"},
          {"description", flag.help},
          {"schema", schema}};
}

// Types go by their full names, and are looked up in the pool that has
// comments. NOLINTBEGIN(misc-no-recursion): each type is described once.
class ApiDescriber {
 public:
  ApiDescriber() {
    pb::FileDescriptorSet files;
    files.ParseFromArray(kDescriptorSet, sizeof kDescriptorSet - 1);
    for (const pb::FileDescriptorProto& file : files.file())
      pool_.BuildFile(file);
  }

  Json Describe(const std::vector<Route>& routes) {
    Json document = {
        {"openapi", "3.1.0"},
        {"info", {{"title", "benchwatch"}, {"version", "v1"}}},
        // The empty requirement is for public projects, and servers without
        // tokens.
        {"security",
         Json::array({Json{{"token", Json::array()}}, Json::object()})},
        // Relative to this document, so that it holds behind a proxy's prefix.
        {"servers", Json::array({Json{{"url", ".."}}})}};
    for (const Route& route : routes) {
      Json operation =
          route.rpc != nullptr ? DescribeRpc(*route.rpc) : DescribeOther(route);
      operation["responses"]["default"] = {
          {"description", "An error."},
          {"content", ContentOf(*v1::ErrorResponse::descriptor())}};
      document["paths"][route.path][absl::AsciiStrToLower(route.method)] =
          operation;
    }
    document["components"] = {
        {"schemas", schemas_},
        {"securitySchemes",
         {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}}};
    return document;
  }

 private:
  Json DescribeRpc(const pb::MethodDescriptor& method) {
    std::string description =
        CommentOn(*pool_.FindMethodByName(method.full_name()));
    if (const v1::Right needs = runtime::RulesOf(method).needs;
        needs != v1::RIGHT_NONE) {
      absl::StrAppend(&description, " Needs ",
                      absl::AsciiStrToLower(
                          absl::StripPrefix(v1::Right_Name(needs), "RIGHT_")),
                      " rights.");
    }
    Json operation = {{"operationId", absl::StrCat(method.service()->name(),
                                                   "_", method.name())},
                      {"tags", Json::array({method.service()->name()})},
                      {"description", description}};
    operation["requestBody"]["content"] =
        ContentOf(*method.input_type(), method.client_streaming());
    operation["responses"]["200"] = {
        {"description", method.server_streaming()
                            ? "The parts, merged or one a line."
                            : "The answer."},
        {"content",
         ContentOf(*method.output_type(), method.server_streaming())}};
    return operation;
  }

  Json DescribeOther(const Route& route) {
    Json operation = {{"operationId", route.name},
                      {"description", route.description}};
    for (const Flag& flag : route.parameters)
      operation["parameters"].push_back(DescribeParameter(flag));
    if (route.method == "POST") {
      operation["requestBody"]["content"]["application/octet-stream"]
               ["schema"] = Typed("string", "binary");
    }
    Json& answer =
        operation["responses"]["200"] = {{"description", "The answer."}};
    if (route.answer != nullptr) {
      answer["content"] = ContentOf(*route.answer);
    } else {
      answer["content"]["text/csv"]["schema"] = Typed("string");
    }
    return operation;
  }

  Json ContentOf(const pb::Descriptor& type, bool streams = false) {
    Json content;
    content[kJson]["schema"] =
        SchemaOf(*pool_.FindMessageTypeByName(type.full_name()));
    if (streams) content[kJsonLines] = Json(content[kJson]);
    return content;
  }

  // Returns whether the schema is still to be filled in.
  bool Refer(const std::string& full_name, std::string& name, Json& reference) {
    name = std::string(absl::StripPrefix(full_name, "benchwatch.v1."));
    reference = {{"$ref", "#/components/schemas/" + name}};
    return schemas_.emplace(name, nullptr).second;
  }

  Json SchemaOf(const pb::Descriptor& type) {
    if (type.well_known_type() == pb::Descriptor::WELLKNOWNTYPE_TIMESTAMP)
      return Typed("string", "date-time");
    if (type.well_known_type() == pb::Descriptor::WELLKNOWNTYPE_DURATION) {
      return {{"type", "string"}, {"pattern", R"(^-?\d+(\.\d+)?s$)"}};
    }
    std::string name;
    Json reference;
    if (!Refer(type.full_name(), name, reference)) return reference;
    Json properties = Json::object();
    for (int i = 0; i < type.field_count(); ++i) {
      properties[type.field(i)->name()] = SchemaOf(*type.field(i));
    }
    schemas_[name] = {{"type", "object"},
                      {"description", CommentOn(type)},
                      {"properties", properties}};
    return reference;
  }

  Json SchemaOf(const pb::EnumDescriptor& type) {
    std::string name;
    Json reference;
    if (!Refer(type.full_name(), name, reference)) return reference;
    std::string description = CommentOn(type) + "\n";
    Json values = Json::array();
    for (int i = 0; i < type.value_count(); ++i) {
      values.push_back(type.value(i)->name());
      absl::StrAppend(&description, "\n- `", type.value(i)->name(),
                      "`: ", CommentOn(*type.value(i)));
    }
    schemas_[name] = {
        {"type", "string"}, {"description", description}, {"enum", values}};
    return reference;
  }

  Json SchemaOf(const pb::FieldDescriptor& field) {
    Json schema;
    if (field.is_map()) {
      schema = {{"type", "object"},
                {"additionalProperties",
                 SchemaOfValue(*field.message_type()->map_value())}};
    } else if (field.is_repeated()) {
      schema = {{"type", "array"}, {"items", SchemaOfValue(field)}};
    } else {
      schema = SchemaOfValue(field);
    }
    schema["description"] = CommentOn(field);
    return schema;
  }

  // See https://protobuf.dev/programming-guides/json/.
  Json SchemaOfValue(const pb::FieldDescriptor& field) {
    using Field = pb::FieldDescriptor;
    switch (field.cpp_type()) {
      case Field::CPPTYPE_MESSAGE:
        return SchemaOf(*field.message_type());
      case Field::CPPTYPE_ENUM:
        return SchemaOf(*field.enum_type());
      case Field::CPPTYPE_BOOL:
        return Typed("boolean");
      case Field::CPPTYPE_INT32:
      case Field::CPPTYPE_UINT32:
        return Typed("integer", field.cpp_type_name());
      case Field::CPPTYPE_INT64:
      case Field::CPPTYPE_UINT64:
        return Typed("string", field.cpp_type_name());
      case Field::CPPTYPE_FLOAT:
      case Field::CPPTYPE_DOUBLE:
        return Typed("number", field.cpp_type_name());
      default:
        return Typed("string",
                     field.type() == Field::TYPE_BYTES ? "byte" : nullptr);
    }
  }

  pb::DescriptorPool pool_;
  Json schemas_ = Json::object();
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string DescribeApi(const std::vector<Route>& routes) {
  return ApiDescriber().Describe(routes).dump(1) + "\n";
}

}  // namespace benchwatch::http_api
