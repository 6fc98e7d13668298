// Values on their way to and from PostgreSQL.
#ifndef STORAGE_DATABASE_VALUES_H_
#define STORAGE_DATABASE_VALUES_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "google/protobuf/message_lite.h"

namespace benchwatch::storage {

// Equal messages give equal bytes.
std::string BytesOf(const google::protobuf::MessageLite& message);

// A statement's parameter, in PostgreSQL's text form. NULL by default.
class Value {
 public:
  Value() = default;

  // NOLINTBEGIN(google-explicit-constructor): parameters read as a plain list.
  template <std::integral Integer>
  Value(Integer number) : text_(absl::StrCat(number)) {}
  Value(double number);
  Value(const char* text) : text_(text) {}
  Value(absl::string_view text) : text_(std::string(text)) {}
  Value(std::string text) : text_(std::move(text)) {}
  Value(absl::Time time);
  // An interval.
  Value(absl::Duration duration);
  // A bytea, as BytesOf gives it.
  Value(const google::protobuf::MessageLite& message);
  Value(const std::vector<int64_t>& numbers);
  // An array of anything: cast it in the statement.
  Value(const std::vector<Value>& values);
  template <typename T>
  Value(const std::optional<T>& value)
      : Value(value ? Value(*value) : Value()) {}
  // NOLINTEND(google-explicit-constructor)

  // A bytea.
  static Value Bytes(absl::string_view bytes);
  // The same, sent as it is. It cannot be part of an array or of a COPY.
  static Value Binary(std::string bytes);
  // A double precision[] and a smallint[], which are binary too.
  static Value Reals(const std::vector<std::optional<double>>& numbers);
  static Value SmallInts(const std::vector<std::optional<int>>& numbers);

  const std::optional<std::string>& text() const { return text_; }
  bool is_binary() const { return is_binary_; }
  bool operator==(const Value&) const = default;

 private:
  std::optional<std::string> text_;
  bool is_binary_ = false;
};

// One cell of a result. It is valid for as long as the result is.
class Field {
 public:
  // NULL.
  Field() = default;
  explicit Field(absl::string_view text) : text_(text) {}

  bool is_null() const { return !text_; }
  // NULL reads as empty, zero or false.
  std::string Text() const { return std::string(text_.value_or("")); }
  // The same without a copy.
  absl::string_view View() const { return text_.value_or(""); }
  int64_t Integer() const;
  bool Boolean() const { return text_ == "t"; }
  std::optional<double> Real() const;
  // A timestamptz.
  absl::Time Time() const;
  // An array without NULLs.
  std::vector<int64_t> Integers() const;
  // An array of integers, whose subscripts begin at 1.
  template <typename Number>
  std::vector<std::optional<Number>> Numbers() const;
  // What array_send makes of a list of double precision numbers. PostgreSQL
  // writes that in half the time that it takes to print them.
  std::vector<std::optional<double>> SentReals() const;
  // A bytea.
  std::string Bytes() const;
  // DataLoss unless this bytea holds such a message. NULL is an empty one.
  absl::Status ParseInto(google::protobuf::MessageLite* message) const;

 private:
  std::optional<absl::string_view> text_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_VALUES_H_
