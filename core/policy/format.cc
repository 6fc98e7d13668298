#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/model/series.h"
#include "core/policy/file.h"

namespace benchwatch::policy {
namespace {

std::string TomlString(absl::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (absl::ascii_iscntrl(c)) {
      absl::StrAppendFormat(&quoted, "\\u%04X", c);
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

// Enough digits for what a person wrote, and too few for rounding errors.
std::string TomlNumber(double number) {
  return absl::StrFormat("%.15g", number);
}

std::string TomlTable(const model::StringMap& map) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : model::SortedEntries(map)) {
    entries.push_back(TomlString(key) + " = " + TomlString(value));
  }
  return "{" + absl::StrJoin(entries, ", ") + "}";
}

class PolicyWriter {
 public:
  void AddList(absl::string_view key,
               const google::protobuf::RepeatedPtrField<std::string>& list) {
    if (list.empty()) return;
    const auto quote = [](std::string* out, const std::string& item) {
      *out += TomlString(item);
    };
    Add(key, "[" + absl::StrJoin(list, ", ", quote) + "]");
  }

  void AddRule(const v1::Rule& rule) {
    Begin("rule");
    AddText("name", rule.name());
    const v1::Selector& selector = rule.selector();
    AddText("suite", selector.suite());
    AddText("benchmark", selector.benchmark());
    AddText("metric", selector.metric());
    AddText("environment", selector.environment());
    if (!selector.parameters().empty())
      Add("parameters", TomlTable(selector.parameters()));
    if (rule.has_threshold()) AddPercentage("threshold", rule.threshold());
    if (rule.direction() != v1::DIRECTION_UNSPECIFIED) {
      AddText("better", rule.direction() == v1::DIRECTION_LOWER_IS_BETTER
                            ? "lower"
                            : "higher");
    }
    if (rule.has_gate()) Add("gate", rule.gate() ? "true" : "false");
    if (rule.has_ignore()) Add("ignore", rule.ignore() ? "true" : "false");
    AddText("baseline_from", rule.baseline_from());
    AddLimits(rule);
  }

  void AddRename(const v1::Rename& rename) {
    Begin("rename");
    AddText("from", rename.from().benchmark());
    AddText("to", rename.benchmark());
    AddText("from_suite", rename.from().suite());
    AddText("to_suite", rename.suite());
  }

  const std::string& text() const { return text_; }

 private:
  void AddLimits(const v1::Rule& rule) {
    if (rule.has_budget()) {
      const std::string number = TomlNumber(rule.budget().value());
      const std::string& unit = rule.budget().unit();
      Add("budget", unit.empty() ? number : TomlString(number + " " + unit));
    }
    if (rule.has_warn_at()) AddPercentage("warn_at", rule.warn_at());
    if (rule.has_ratio()) {
      Add("ratio",
          absl::StrCat("{against = ", TomlTable(rule.ratio().against()),
                       ", limit = ", TomlNumber(rule.ratio().limit()), "}"));
    }
  }

  void Begin(absl::string_view table) {
    absl::StrAppend(&text_, text_.empty() ? "" : "\n", "[[", table, "]]\n");
  }
  void Add(absl::string_view key, absl::string_view value) {
    absl::StrAppend(&text_, key, " = ", value, "\n");
  }
  void AddText(absl::string_view key, absl::string_view text) {
    if (!text.empty()) Add(key, TomlString(text));
  }
  void AddPercentage(absl::string_view key, double share) {
    AddText(key, TomlNumber(100 * share) + "%");
  }

  std::string text_;
};

}  // namespace

std::string FormatPolicy(const v1::Policy& policy) {
  PolicyWriter writer;
  writer.AddList("tracked_branches", policy.tracked_branches());
  writer.AddList("expected_environments", policy.expected_environments());
  for (const v1::Rule& rule : policy.rules()) writer.AddRule(rule);
  for (const v1::Rename& rename : policy.renames()) writer.AddRename(rename);
  return writer.text();
}

}  // namespace benchwatch::policy
