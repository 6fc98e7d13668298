#include "services/setup/static_clients.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "core/model/text_file.h"
#include "re2/re2.h"
#include "services/runtime/log.h"

namespace benchwatch::setup {
namespace {

namespace fs = ::std::filesystem;

fs::path KeptClientsFolder(const runtime::Config& config) {
  return fs::path(config.data_dir) / "clients";
}

// All downloads of a file share one copy, so their number costs no memory.
class SharedFiles {
 public:
  // Null if the file cannot be read.
  std::shared_ptr<const std::string> Read(const fs::path& path) {
    std::error_code error;
    const auto size = fs::file_size(path, error);
    if (error) return nullptr;
    const absl::MutexLock lock(&mutex_);
    if (auto shared = in_use_[path].lock()) return shared;
    auto bytes = std::make_shared<std::string>(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes->data(), size)) {
      return nullptr;
    }
    in_use_[path] = bytes;
    return bytes;
  }

 private:
  absl::Mutex mutex_;
  std::map<fs::path, std::weak_ptr<const std::string>> in_use_;
};

runtime::HttpResponse ServeClient(const runtime::Config& config,
                                  SharedFiles& files, const std::string& name,
                                  const runtime::HttpRequest& request) {
  static const LazyRE2 kChecksum = {"[0-9a-f]{64}"};
  runtime::HttpResponse response = {200, "application/octet-stream"};
  const auto [first, last] = request.query.equal_range("sha256");
  for (auto wanted = first; wanted != last && !response.shared_body; ++wanted) {
    if (!RE2::FullMatch(wanted->second, *kChecksum)) continue;
    response.shared_body = files.Read(KeptClientsFolder(config) /
                                      absl::StrCat(name, "-", wanted->second));
  }
  if (!response.shared_body) {
    response.shared_body = files.Read(fs::path(config.client_dir) / name);
  }
  if (response.shared_body) return response;
  return runtime::PlainErrorResponse(absl::NotFoundError(absl::StrCat(
      "this server has no ", name,
      "; its operator can install the package, or give --client-dir what "
      "deploy/build-clients made")));
}

std::error_code CopyOnce(const fs::path& from, const fs::path& to) {
  std::error_code error;
  if (fs::exists(to, error)) return error;
  const fs::path draft = absl::StrCat(to.string(), ".", getpid());
  fs::create_directory(to.parent_path(), error);
  if (!error) {
    fs::copy_file(from, draft, fs::copy_options::overwrite_existing, error);
  }
  if (!error) fs::rename(draft, to, error);
  std::error_code ignored;
  fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::map<std::string, std::string> ReadClientChecksums(
    const runtime::Config& config) {
  const std::string text =
      model::ReadTextFile(config.client_dir + "/SHA256SUMS").value_or("");
  re2::StringPiece rest(text);
  std::map<std::string, std::string> checksums;
  for (std::string checksum, name; RE2::FindAndConsume(
           &rest, R"((?m)^([0-9a-f]{64}) [ *](benchwatch-linux-\w+)$)",
           &checksum, &name);) {
    checksums[name] = checksum;
  }
  return checksums;
}

void KeepClients(const runtime::Config& config) {
  if (access(config.data_dir.c_str(), W_OK) != 0) return;
  for (const auto& [name, checksum] : ReadClientChecksums(config)) {
    const std::error_code error =
        CopyOnce(fs::path(config.client_dir) / name,
                 KeptClientsFolder(config) / absl::StrCat(name, "-", checksum));
    if (!error) continue;
    runtime::Log(runtime::Severity::kWarning,
                 "cannot keep a client for the workflows that pin it",
                 {{"client", name}, {"error", error.message()}});
  }
}

std::vector<runtime::HttpRoute> MakeClientRoutes(
    const runtime::Config& config) {
  const auto files = std::make_shared<SharedFiles>();
  std::vector<runtime::HttpRoute> routes;
  for (const char* name : {"benchwatch-linux-x86_64", "benchwatch-linux-arm64",
                           "benchwatch-ci", "SHA256SUMS"}) {
    routes.push_back({absl::StrCat("/client/", name),
                      [&config, files, name](const runtime::HttpRequest& get) {
                        return ServeClient(config, *files, name, get);
                      }});
  }
  return routes;
}

}  // namespace benchwatch::setup
