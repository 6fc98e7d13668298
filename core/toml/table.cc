#include "core/toml/table.h"

#include <toml++/toml.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/text.h"

namespace benchwatch::toml {

struct Table::Source {
  const ::toml::node* Find(absl::string_view key) const {
    return table->get(std::string_view(key.data(), key.size()));
  }
  Table Within(const ::toml::node& node) const {
    return Table(std::make_shared<Source>(Source{document, node.as_table()}));
  }

  std::shared_ptr<const ::toml::table> document;
  const ::toml::table* table;
};

namespace {

absl::Status ErrorAt(const ::toml::source_region& place,
                     absl::string_view message) {
  return absl::InvalidArgumentError(
      absl::StrCat("line ", place.begin.line, ": ", message));
}

}  // namespace

Table::Table(std::shared_ptr<const Source> source)
    : source_(std::move(source)) {}

absl::StatusOr<Table> Table::Parse(absl::string_view text) {
  try {
    const auto document = std::make_shared<const ::toml::table>(
        ::toml::parse(std::string_view(text.data(), text.size())));
    return Table(std::make_shared<Source>(Source{document, document.get()}));
  } catch (const ::toml::parse_error& error) {
    return ErrorAt(error.source(), std::string(error.description()));
  }
}

int Table::line() const {
  return static_cast<int>(source_->table->source().begin.line);
}

std::vector<std::string> Table::Keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, node] : *source_->table) keys.emplace_back(key.str());
  return keys;
}

bool Table::IsText(absl::string_view key) const {
  const ::toml::node* node = source_->Find(key);
  return node != nullptr && node->is_string();
}

template <typename T>
std::optional<T> Table::Read(const std::string& key, const char* expected) {
  asked_.push_back(key);
  const ::toml::node* node = source_->Find(key);
  if (node == nullptr) return std::nullopt;
  std::optional<T> value = std::is_same_v<T, double> && node->is_integer()
                               ? node->value<T>()
                               : node->value_exact<T>();
  if (!value) Expected(key, expected);
  return value;
}

std::optional<std::string> Table::Text(const std::string& key) {
  return Read<std::string>(key, "text in quotes");
}

std::optional<double> Table::Number(const std::string& key) {
  return Read<double>(key, "a number");
}

std::optional<int64_t> Table::Integer(const std::string& key) {
  return Read<int64_t>(key, "a whole number");
}

std::optional<bool> Table::Boolean(const std::string& key) {
  return Read<bool>(key, "true or false");
}

std::vector<std::string> Table::Texts(const std::string& key) {
  asked_.push_back(key);
  const ::toml::node* node = source_->Find(key);
  std::vector<std::string> texts;
  if (node == nullptr) return texts;
  if (!node->is_array() ||
      !std::ranges::all_of(*node->as_array(), &::toml::node::is_string)) {
    Expected(key, "a list of texts in quotes");
    return texts;
  }
  for (const ::toml::node& item : *node->as_array()) {
    texts.push_back(item.as_string()->get());
  }
  return texts;
}

std::optional<Table> Table::Child(const std::string& key) {
  asked_.push_back(key);
  const ::toml::node* node = source_->Find(key);
  if (node == nullptr) return std::nullopt;
  if (node->is_table()) return source_->Within(*node);
  Expected(key, "a table");
  return std::nullopt;
}

std::vector<Table> Table::Children(const std::string& key) {
  asked_.push_back(key);
  const ::toml::node* node = source_->Find(key);
  std::vector<Table> children;
  if (node == nullptr) return children;
  if (!node->is_array_of_tables()) {
    Expected(key, absl::StrCat("written as [[", key, "]]"));
    return children;
  }
  for (const ::toml::node& item : *node->as_array()) {
    children.push_back(source_->Within(item));
  }
  return children;
}

absl::Status Table::Finish() const {
  for (const std::string& key : Keys()) {
    if (std::ranges::count(asked_, key) > 0) continue;
    return Error(
        key, absl::StrCat(
                 "unknown key ", model::Quote(key), "; the keys here are ",
                 absl::StrJoin(std::set(asked_.begin(), asked_.end()), ", ")));
  }
  return first_error_;
}

absl::Status Table::Error(absl::string_view key,
                          absl::string_view message) const {
  const ::toml::node* node = source_->Find(key);
  return ErrorAt(node ? node->source() : source_->table->source(), message);
}

void Table::Expected(const std::string& key, absl::string_view what) {
  first_error_.Update(Error(key, absl::StrCat(key, " must be ", what)));
}

}  // namespace benchwatch::toml
