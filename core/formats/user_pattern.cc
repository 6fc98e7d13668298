#include "core/formats/user_pattern.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"

namespace benchwatch::formats {

absl::StatusOr<UserPattern> UserPattern::Compile(std::string pattern) {
  static const LazyRE2 kShortGroup = {R"(((?:^|[^\\])(?:\\\\)*\(\?)(<\w+>))"};
  const std::string quoted = model::Quote(pattern);
  while (RE2::Replace(&pattern, *kShortGroup, R"(\1P\2)")) {
  }
  auto expression = std::make_unique<RE2>(pattern, RE2::Quiet);
  if (!expression->ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the pattern ", quoted,
        " is not valid: ", model::ToStorableText(expression->error()),
        "; use RE2's syntax, which has no lookaround or backreferences"));
  }
  return UserPattern(std::move(expression));
}

std::vector<Groups> UserPattern::FindAll(const Line& line) const {
  std::vector<Groups> matches = FindAllIn(line.text);
  if (matches.empty() && line.with_prefix.size() > line.text.size()) {
    return FindAllIn(line.with_prefix);
  }
  return matches;
}

std::vector<Groups> UserPattern::FindAllIn(absl::string_view text) const {
  std::vector<Groups> matches;
  if (!RE2::PartialMatch(Piece(text), *expression_)) return matches;
  std::vector<re2::StringPiece> taken(expression_->NumberOfCapturingGroups() +
                                      1);
  for (size_t at = 0;
       expression_->Match(Piece(text), at, text.size(), RE2::UNANCHORED,
                          taken.data(), taken.size());) {
    Groups& groups = matches.emplace_back();
    for (const auto& [name, index] : expression_->NamedCapturingGroups()) {
      const absl::string_view value = absl::StripAsciiWhitespace(
          {taken[index].data(), taken[index].size()});
      if (!value.empty()) groups[name] = std::string(value);
    }
    at = taken[0].data() + taken[0].size() - text.data();
    if (taken[0].empty() || at == text.size()) break;
  }
  return matches;
}

std::string TakeGroup(Groups& groups, const std::string& name) {
  auto group = groups.extract(name);
  return group ? std::move(group.mapped()) : "";
}

Name NameFromGroups(Groups groups, const Collector& out) {
  Name name{.suite = TakeGroup(groups, "suite"),
            .benchmark = TakeGroup(groups, "name"),
            .metric = TakeGroup(groups, "metric"),
            .unit = TakeGroup(groups, "unit")};
  if (name.benchmark.empty()) name.benchmark = out.NameOr("log");
  name.parameters = std::move(groups);
  return name;
}

}  // namespace benchwatch::formats
