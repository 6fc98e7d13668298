#include "services/setup/init/systemd.h"

#include <cstdio>
#include <cstdlib>

#include "absl/strings/match.h"
#include "core/model/text_file.h"
#include "re2/re2.h"

namespace benchwatch::setup {

bool ServiceUsesConfig(const std::string& path) {
  std::FILE* pipe =
      popen("systemctl show --property=ExecStart benchwatchd 2>/dev/null", "r");
  if (pipe == nullptr) return false;
  std::string shown(1 << 16, '\0');
  shown.resize(std::fread(shown.data(), 1, shown.size(), pipe));
  return pclose(pipe) == 0 && absl::StrContains(shown, " " + path + " ");
}

bool RestartService() {
  return std::system("systemctl restart benchwatchd") == 0;
}

bool ServiceIsActive() {
  return std::system("systemctl is-active --quiet benchwatchd") == 0;
}

void LoadServiceVariables(const std::string& path) {
  const std::string text = model::ReadTextFile(path).value_or("");
  re2::StringPiece rest(text);
  for (std::string name, value; RE2::FindAndConsume(
           &rest, R"((?m)^(\w+)=["']?(.*?)["']?[ \t\r]*$)", &name, &value);) {
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  }
}

}  // namespace benchwatch::setup
