// Assertions on statuses, and messages written as text.
#ifndef TESTS_SUPPORT_MATCHERS_H_
#define TESTS_SUPPORT_MATCHERS_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/model/status_macros.h"
#include "gmock/gmock.h"
#include "google/protobuf/message.h"
#include "gtest/gtest.h"

namespace benchwatch::test {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Matches a status with that code whose message contains `part`.
testing::Matcher<absl::Status> IsError(absl::StatusCode code,
                                       const std::string& part);

// Fails the test if `text` is not protobuf's text form of the message.
void ParseTextInto(const std::string& text, google::protobuf::Message* message);

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  ParseTextInto(text, &message);
  return message;
}

// How two messages differ; empty if they are equal.
std::string Diff(const google::protobuf::Message& actual,
                 const google::protobuf::Message& expected);

}  // namespace benchwatch::test

#define ASSERT_OK(...) \
  ASSERT_EQ(::benchwatch::test::StatusOf(__VA_ARGS__), absl::OkStatus())
#define EXPECT_OK(...) \
  EXPECT_EQ(::benchwatch::test::StatusOf(__VA_ARGS__), absl::OkStatus())

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define BENCHWATCH_ASSERT_OK_AND_ASSIGN(result, target, ...) \
  auto result = (__VA_ARGS__);                               \
  ASSERT_OK(result);                                         \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSERT_OK_AND_ASSIGN(target, ...)                                \
  BENCHWATCH_ASSERT_OK_AND_ASSIGN(BENCHWATCH_JOIN(result_, __COUNTER__), \
                                  target, __VA_ARGS__)

#endif  // TESTS_SUPPORT_MATCHERS_H_
