#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/policy/file.h"
#include "core/policy/validate.h"
#include "core/toml/table.h"

namespace benchwatch::policy {
namespace {

// Adds a line number to an error from validate.h, whose first word is the key
// at fault.
absl::Status WithLine(const toml::Table& table, const absl::Status& status) {
  if (status.ok()) return status;
  const absl::string_view message = status.message();
  return table.Error(message.substr(0, message.find(' ')), message);
}

// An empty pattern would choose everything, which no one means by it.
absl::Status ReadNames(
    toml::Table& table,
    std::initializer_list<std::pair<const char*, std::string*>> targets) {
  for (const auto& [key, target] : targets) {
    const std::optional<std::string> text = table.Text(key);
    if (text && text->empty()) {
      return table.Error(key, absl::StrCat(key, " is empty; leave it out"));
    }
    *target = text.value_or("");
  }
  return absl::OkStatus();
}

absl::Status ReadParameters(toml::Table& parent, const std::string& key,
                            model::StringMap& parameters) {
  std::optional<toml::Table> table = parent.Child(key);
  if (!table) return absl::OkStatus();
  for (const std::string& name : table->Keys()) {
    parameters[name] = table->Text(name).value_or("");
  }
  return table->Finish();
}

// A bare number could be a share or a percentage, so it is refused.
absl::StatusOr<std::optional<double>> ReadPercentage(toml::Table& table,
                                                     const std::string& key) {
  const std::string written = table.Text(key).value_or("");
  if (std::ranges::count(table.Keys(), key) == 0) return std::nullopt;
  absl::string_view text = written;
  double percent = 0;
  if (absl::ConsumeSuffix(&text, "%") && absl::SimpleAtod(text, &percent)) {
    return percent / 100;
  }
  return table.Error(key,
                     key + R"( must be a percentage in quotes, such as "5%")");
}

// "90m", "1h30m", "2 MB", "5000 instructions".
std::optional<v1::Quantity> ParseAmount(absl::string_view text) {
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  const model::Unit unit = model::ParseUnit(text.substr(end - text.data()));
  v1::Quantity amount;
  amount.set_value(unit.ToBase(number));
  amount.set_unit(unit.name);
  if (unit.name.empty() || unit.name == "s") return amount;
  if (absl::Duration time;
      absl::ParseDuration(absl::StrReplaceAll(text, {{" ", ""}}), &time)) {
    amount.set_value(absl::ToDoubleSeconds(time));
    amount.set_unit("s");
  }
  // What is left of "1,500 ms" is no unit.
  const char first = amount.unit().front();
  if (amount.unit() != "1/s" && first != '%' &&
      (absl::ascii_isdigit(first) || absl::ascii_ispunct(first))) {
    return std::nullopt;
  }
  return amount;
}

absl::Status ReadBudget(toml::Table& table, v1::Rule& rule) {
  if (table.IsText("budget")) {
    const std::optional<v1::Quantity> amount =
        ParseAmount(*table.Text("budget"));
    if (!amount) {
      return table.Error(
          "budget",
          R"(budget must be an amount, such as "90m", "50 us" or "2 MB")");
    }
    *rule.mutable_budget() = *amount;
  } else if (const std::optional<double> number = table.Number("budget")) {
    rule.mutable_budget()->set_value(*number);
  }
  ASSIGN_OR_RETURN(const auto warn_at, ReadPercentage(table, "warn_at"));
  if (warn_at) rule.set_warn_at(*warn_at);
  return absl::OkStatus();
}

absl::Status ReadRatio(toml::Table& parent, v1::Rule& rule) {
  std::optional<toml::Table> table = parent.Child("ratio");
  if (!table) return absl::OkStatus();
  v1::RatioLimit& ratio = *rule.mutable_ratio();
  RETURN_IF_ERROR(ReadParameters(*table, "against", *ratio.mutable_against()));
  ratio.set_limit(table->Number("limit").value_or(0));
  return table->Finish();
}

absl::Status ReadSettings(toml::Table& table, v1::Rule& rule) {
  ASSIGN_OR_RETURN(const auto threshold, ReadPercentage(table, "threshold"));
  if (threshold) rule.set_threshold(*threshold);
  if (const std::optional<std::string> better = table.Text("better")) {
    if (*better != "lower" && *better != "higher") {
      return table.Error("better",
                         R"(better must be "lower" or "higher", not )" +
                             model::Quote(*better));
    }
    rule.set_direction(*better == "lower" ? v1::DIRECTION_LOWER_IS_BETTER
                                          : v1::DIRECTION_HIGHER_IS_BETTER);
  }
  if (const auto gate = table.Boolean("gate")) rule.set_gate(*gate);
  if (const auto ignore = table.Boolean("ignore")) rule.set_ignore(*ignore);
  RETURN_IF_ERROR(
      ReadNames(table, {{"baseline_from", rule.mutable_baseline_from()}}));
  RETURN_IF_ERROR(ReadBudget(table, rule));
  return ReadRatio(table, rule);
}

absl::Status ReadRule(toml::Table& table, v1::Rule& rule) {
  v1::Selector& selector = *rule.mutable_selector();
  RETURN_IF_ERROR(
      ReadNames(table, {{"name", rule.mutable_name()},
                        {"suite", selector.mutable_suite()},
                        {"benchmark", selector.mutable_benchmark()},
                        {"metric", selector.mutable_metric()},
                        {"environment", selector.mutable_environment()}}));
  if (rule.name().empty()) rule.set_name(absl::StrCat("line ", table.line()));
  RETURN_IF_ERROR(
      ReadParameters(table, "parameters", *selector.mutable_parameters()));
  RETURN_IF_ERROR(ReadSettings(table, rule));
  RETURN_IF_ERROR(table.Finish());
  return WithLine(table, ValidateRule(rule));
}

absl::Status ReadRename(toml::Table& table, v1::Rename& rename) {
  v1::Selector& from = *rename.mutable_from();
  RETURN_IF_ERROR(ReadNames(table, {{"from", from.mutable_benchmark()},
                                    {"to", rename.mutable_benchmark()},
                                    {"from_suite", from.mutable_suite()},
                                    {"to_suite", rename.mutable_suite()}}));
  RETURN_IF_ERROR(table.Finish());
  return WithLine(table, ValidateRename(rename));
}

}  // namespace

absl::StatusOr<v1::Policy> ParsePolicy(absl::string_view text) {
  ASSIGN_OR_RETURN(toml::Table file, toml::Table::Parse(text));
  v1::Policy policy;
  for (const std::string& branch : file.Texts("tracked_branches")) {
    policy.add_tracked_branches(branch);
  }
  for (const std::string& environment : file.Texts("expected_environments")) {
    policy.add_expected_environments(environment);
  }
  for (toml::Table& table : file.Children("rule")) {
    RETURN_IF_ERROR(ReadRule(table, *policy.add_rules()));
  }
  for (toml::Table& table : file.Children("rename")) {
    RETURN_IF_ERROR(ReadRename(table, *policy.add_renames()));
  }
  RETURN_IF_ERROR(file.Finish());
  RETURN_IF_ERROR(WithLine(file, ValidateLists(policy)));
  return policy;
}

}  // namespace benchwatch::policy
