#include "services/setup/init/config_text.h"

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "nlohmann/json.hpp"
#include "re2/re2.h"

namespace benchwatch::setup {

std::string TomlString(const std::string& value) {
  // TOML has all the escapes that JSON writes.
  return nlohmann::json(model::ToStorableText(value)).dump();
}

std::string TomlLine(const std::string& key, const std::string& value) {
  return absl::StrCat(key, " = ", TomlString(value), "\n");
}

std::string AddToConfig(const std::string& text, const std::string& keys,
                        const std::string& tables) {
  std::string opening;
  RE2::PartialMatch(text, "^((?:\\x{feff})?(?:(?:#.*\n)+\n)?)", &opening);
  std::string whole = opening + keys;
  if (!keys.empty() && opening.size() < text.size()) whole += "\n";
  whole += text.substr(opening.size());
  if (tables.empty()) return whole;
  return absl::StrCat(whole, whole.ends_with('\n') ? "\n" : "\n\n", tables);
}

}  // namespace benchwatch::setup
