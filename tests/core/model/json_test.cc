#include "core/model/json.h"

#include <bit>
#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_format.h"
#include "benchwatch/v1/archive.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/message_differencer.h"
#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

TEST(ToJsonTest, PrintsZerosAndEmptyListsButNothingUnset) {
  v1::Point point;
  EXPECT_EQ(
      ToJson(point),
      R"({"commit":"","status":"STATUS_UNSPECIFIED","run_ids":[],"trial_values":[]})");
  point.set_value(0);
  EXPECT_THAT(ToJson(point), testing::HasSubstr(R"("value":0)"));
}

TEST(ToJsonTest, SaysWhyAMessageHasNoJson) {
  v1::Commit commit;
  commit.mutable_time()->set_seconds(int64_t{1} << 60);
  EXPECT_THAT(ToJson(commit), testing::StartsWith(R"({"error":)"));
}

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::string PrintWithProtobuf(const Message& message, bool defaults,
                              bool indented) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = defaults;
  options.add_whitespace = indented;
  std::string json;
  EXPECT_TRUE(
      google::protobuf::util::MessageToJsonString(message, &json, options)
          .ok());
  if (indented) json.pop_back();
  return json;
}

void ExpectParsedAsByProtobuf(const std::string& json, const Message& type) {
  const std::unique_ptr<Message> ours(type.New());
  const std::unique_ptr<Message> theirs(type.New());
  const bool valid =
      google::protobuf::util::JsonStringToMessage(json, theirs.get()).ok();
  ASSERT_EQ(FromJson(json, ours.get()).ok(), valid) << json;
  if (valid) {
    EXPECT_EQ(ours->DebugString(), theirs->DebugString()) << json;
  }
}

void ExpectPrintedAsByProtobuf(const Message& message) {
  std::string compact;
  ASSERT_TRUE(AppendCompactJson(message, &compact).ok());
  EXPECT_EQ(compact, PrintWithProtobuf(message, false, false));
  EXPECT_EQ(ToJson(message), PrintWithProtobuf(message, true, false));
  EXPECT_EQ(ToIndentedJson(message), PrintWithProtobuf(message, true, true));
  ExpectParsedAsByProtobuf(compact, message);
  ExpectParsedAsByProtobuf(ToIndentedJson(message), message);
}

// Maps get one entry at most, as protobuf prints them in no order.
void FillAtRandom(Message& message, std::mt19937_64& random) {
  const auto& type = *message.GetDescriptor();
  const auto& access = *message.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const bool list = field->is_repeated();
    for (auto left = random() % (list && !field->is_map() ? 3 : 2); left > 0;
         --left) {
      const auto put = [&](auto set, auto add, auto value) {
        (access.*(list ? add : set))(&message, field, value);
      };
      using R = google::protobuf::Reflection;
      const int small = static_cast<int>(random() % 4) * 250'000;
      switch (field->cpp_type()) {
        case FieldDescriptor::CPPTYPE_BOOL:
          put(&R::SetBool, &R::AddBool, small > 0);
          break;
        case FieldDescriptor::CPPTYPE_INT32:
          put(&R::SetInt32, &R::AddInt32, small);
          break;
        case FieldDescriptor::CPPTYPE_INT64:
          put(&R::SetInt64, &R::AddInt64, int64_t{small} * 9999);
          break;
        case FieldDescriptor::CPPTYPE_UINT64:
          put(&R::SetUInt64, &R::AddUInt64, random());
          break;
        case FieldDescriptor::CPPTYPE_DOUBLE:
          put(&R::SetDouble, &R::AddDouble, small / 7e5);
          break;
        case FieldDescriptor::CPPTYPE_ENUM:
          put(&R::SetEnumValue, &R::AddEnumValue,
              static_cast<int>(random() % 3));
          break;
        case FieldDescriptor::CPPTYPE_STRING:
          put(&R::SetString, &R::AddString, small > 0 ? "a <\"é\">\n" : "");
          break;
        default:
          FillAtRandom(list ? *access.AddMessage(&message, field)
                            : *access.MutableMessage(&message, field),
                       random);
      }
    }
  }
}

TEST(JsonTest, AgreesWithProtobufOnRandomMessages) {
  std::mt19937_64 random(1);
  const auto check = [&](auto message) {
    FillAtRandom(message, random);
    ExpectPrintedAsByProtobuf(message);
    EXPECT_TRUE(FromPlainJson(ToJson(message), &message)) << ToJson(message);
  };
  for (int i = 0; i < 100 && !HasFailure(); ++i) {
    check(v1::Results());
    check(v1::ArchiveRecord());
    check(v1::CompareRequest());
    check(v1::Comparison());
    check(v1::Detection());
    check(v1::Series());
  }
}

TEST(JsonTest, AgreesWithProtobufOnNumbers) {
  std::mt19937_64 random(1);
  std::vector<double> numbers = {0,         -0.0,   NAN,      INFINITY,
                                 -INFINITY, 5e-324, 0.1 + 0.2};
  for (int power = -25; power <= 25; ++power) {
    const double ten = std::pow(10, power);
    numbers.insert(numbers.end(), {ten, -1.5 * ten, std::nextafter(ten, 0),
                                   0.123456789012345 * ten});
  }
  for (int i = 0; i < 2000; ++i)
    numbers.push_back(std::bit_cast<double>(random()));
  for (const double number : numbers) {
    v1::Trial trial;
    trial.set_value(number);
    trial.set_status(static_cast<v1::Status>(99));
    ExpectPrintedAsByProtobuf(trial);
  }
}

TEST(JsonTest, AgreesWithProtobufOnEveryCharacter) {
  for (const int plane : {0, 1, 14}) {
    std::string json = R"({"output":")";
    for (int code = std::max(1, plane << 16); code < (plane + 1) << 16;
         ++code) {
      if (plane > 0) {
        absl::StrAppendFormat(&json, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10),
                              0xDC00 + (code & 0x3FF));
      } else if (code < 0xD800 || code > 0xDFFF) {
        absl::StrAppendFormat(&json, "\\u%04x", code);
      }
    }
    v1::Trial trial;
    ASSERT_TRUE(FromPlainJson(json + R"("})", &trial));
    ExpectPrintedAsByProtobuf(trial);
  }
}

TEST(JsonTest, AcceptsWhatProtobufAccepts) {
  const std::vector<std::string> values = {"null",
                                           "true",
                                           "0",
                                           "-0",
                                           "-0.0",
                                           "1",
                                           "-1",
                                           "1.0",
                                           "1.5",
                                           "1e3",
                                           "01",
                                           "1e999",
                                           "1e-999",
                                           "2147483648",
                                           "9007199254740993",
                                           "18446744073709551616",
                                           "-9223372036854775809",
                                           R"("")",
                                           R"("1")",
                                           R"("-0")",
                                           R"(" 1")",
                                           R"("+1")",
                                           R"("007")",
                                           R"("1.5")",
                                           R"("NaN")",
                                           R"("true")",
                                           R"("STATUS_OK")",
                                           R"("status_ok")",
                                           R"("\u0000")",
                                           R"("\ud800")",
                                           R"("\udc00")",
                                           "\"\xff\"",
                                           "'a'",
                                           R"("1.5s")",
                                           R"("1.500s")",
                                           R"("-1s")",
                                           R"("2024-01-02T03:04:05Z")",
                                           R"("2024-01-02T03:04:05+02:00")",
                                           R"("2024-02-30T03:04:05Z")",
                                           "[]",
                                           "[1]",
                                           "[1,]",
                                           "[[1]]",
                                           "[null]",
                                           R"(["a"])",
                                           "[{}]",
                                           "{}",
                                           R"({"a":"b"})",
                                           R"({"a":1})",
                                           R"({"a":null})",
                                           R"({"a":{}})",
                                           R"({"a":[]})",
                                           R"({"a":"b","a":"c"})",
                                           R"({"":""})"};
  const auto check = [&](const Message& type) {
    for (const std::string& value : values) {
      ExpectParsedAsByProtobuf(value, type);
      ExpectParsedAsByProtobuf("{} " + value, type);
      for (int i = 0; i < type.GetDescriptor()->field_count(); ++i) {
        const FieldDescriptor& field = *type.GetDescriptor()->field(i);
        const std::string member =
            absl::StrCat("\"", field.json_name(), "\":", value);
        ExpectParsedAsByProtobuf(absl::StrCat("{", member, "}"), type);
        ExpectParsedAsByProtobuf(absl::StrCat("{", member, ",", member, "}"),
                                 type);
      }
    }
  };
  check(v1::Run());
  check(v1::Measurement());
  check(v1::Trial());
  check(v1::Commit());
  check(v1::ArchiveRecord());
  ExpectParsedAsByProtobuf(R"({"end":1,"policy":{}})", v1::ArchiveRecord());
}

TEST(JsonTest, PrintsMapsInOrder) {
  v1::Run run;
  for (const char* key : {"c", "a", "b"}) (*run.mutable_labels())[key] = "";
  EXPECT_THAT(ToJson(run), testing::HasSubstr(R"({"a":"","b":"","c":""})"));
}

}  // namespace
}  // namespace benchwatch::model
