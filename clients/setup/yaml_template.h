// Filling in a YAML file, so that users' text stays text.
#ifndef CLIENTS_SETUP_YAML_TEMPLATE_H_
#define CLIENTS_SETUP_YAML_TEMPLATE_H_

#include <map>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::setup {

// A double-quoted scalar on one line. `text` must be UTF-8.
std::string YamlString(absl::string_view text);

// Replaces each @NAME@ by its value, which is YAML. A line that ends in
// "# @IF NAME@" stays only if NAME has a value that is not empty.
std::string FillTemplate(absl::string_view text,
                         const std::map<std::string, std::string>& values);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_YAML_TEMPLATE_H_
