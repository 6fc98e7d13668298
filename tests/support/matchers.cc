#include "tests/support/matchers.h"

#include "google/protobuf/text_format.h"
#include "google/protobuf/util/message_differencer.h"

namespace benchwatch::test {

testing::Matcher<absl::Status> IsError(absl::StatusCode code,
                                       const std::string& part) {
  const auto message = [](const absl::Status& status) {
    return std::string(status.message());
  };
  return testing::AllOf(testing::Property(&absl::Status::code, code),
                        testing::ResultOf(message, testing::HasSubstr(part)));
}

void ParseTextInto(const std::string& text,
                   google::protobuf::Message* message) {
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, message))
      << text;
}

std::string Diff(const google::protobuf::Message& actual,
                 const google::protobuf::Message& expected) {
  std::string report;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&report);
    differencer.Compare(expected, actual);
  }
  return report;
}

}  // namespace benchwatch::test
