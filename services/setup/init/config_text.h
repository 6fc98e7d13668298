// Adding to a config file, and leaving its owner's lines as they are.
#ifndef SERVICES_SETUP_INIT_CONFIG_TEXT_H_
#define SERVICES_SETUP_INIT_CONFIG_TEXT_H_

#include <string>

namespace benchwatch::setup {

// `value` in quotes.
std::string TomlString(const std::string& value);

// The line KEY = "VALUE".
std::string TomlLine(const std::string& key, const std::string& value);

// `keys` go below the opening comment, and so before any table. `tables` go to
// the end.
std::string AddToConfig(const std::string& text, const std::string& keys,
                        const std::string& tables);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_INIT_CONFIG_TEXT_H_
