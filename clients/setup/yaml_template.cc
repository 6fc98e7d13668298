#include "clients/setup/yaml_template.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/model/text.h"
#include "re2/re2.h"

namespace benchwatch::setup {

std::string YamlString(absl::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const absl::string_view character = model::TakeCharacter(text);
    const uint32_t code = model::CodeOf(character);
    if (code == '"' || code == '\\') {
      absl::StrAppend(&quoted, "\\", character);
    } else if (code == '\n') {
      quoted += "\\n";
    } else if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 ||
               code == 0x2029 || code == 0xfeff || code == 0xfffe ||
               code == 0xffff) {
      // YAML forbids these, or reads them as line breaks.
      absl::StrAppendFormat(&quoted, "\\u%04x", code);
    } else {
      absl::StrAppend(&quoted, character);
    }
  }
  return quoted + "\"";
}

std::string FillTemplate(absl::string_view text,
                         const std::map<std::string, std::string>& values) {
  static const LazyRE2 kConditional = {R"((.*) # @IF (\w+)@)"};
  std::vector<std::string> lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    std::string content;
    std::string name;
    if (!RE2::FullMatch(std::string(line), *kConditional, &content, &name)) {
      lines.emplace_back(line);
    } else if (values.contains(name) && !values.at(name).empty()) {
      lines.push_back(std::move(content));
    }
  }
  std::map<std::string, std::string> replacements;
  for (const auto& [name, value] : values) {
    replacements[absl::StrCat("@", name, "@")] = value;
  }
  // One pass, so a value that holds @NAME@ keeps it.
  return absl::StrReplaceAll(absl::StrJoin(lines, "\n"), replacements);
}

}  // namespace benchwatch::setup
