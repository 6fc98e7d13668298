// The files that make a repository's CI measure it.
#ifndef CLIENTS_SETUP_WORKFLOW_H_
#define CLIENTS_SETUP_WORKFLOW_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace benchwatch::setup {

// All text is UTF-8. `build`, `results` and `certificate` may be empty.
struct WorkflowSettings {
  // "github", "gitlab" or "gitea". The CI is the forge's own.
  std::string forge;
  std::string forge_host;
  std::string default_branch;
  // Their labels. Empty for an x86_64 and an arm64 one.
  std::vector<std::string> runners;
  // Shell commands.
  std::string build;
  std::string command;
  std::vector<std::string> results;
  std::string server;
  std::string project;
  // What jobs ask for in their OIDC token. Empty if they use a stored one.
  std::string audience;
  // The PEM that jobs trust in place of the system's authorities.
  std::string certificate;
  std::string client_url;
  std::vector<std::string> client_checksums;
};

struct WorkflowFile {
  // From the repository's root.
  std::string path;
  std::string text;
  // True if `text` is the user's own file, with lines added.
  bool extends_existing = false;
};

struct Workflow {
  // "GitHub Actions".
  std::string ci_name;
  // Where its users store a secret.
  std::string secrets_page;
  std::vector<std::string> runners;
  std::vector<WorkflowFile> files;
  // The one of them that holds the certificate, if any.
  std::string ca_file;
  // What the user must still do by hand, if anything.
  std::vector<std::string> warnings;
};

// Reads the checkout at `root`, to fit in with the CI files that it has, and
// writes nothing.
absl::StatusOr<Workflow> PlanWorkflow(const WorkflowSettings& settings,
                                      const std::filesystem::path& root);

// The usual command for the checkout's benchmarks. Empty if there is none.
std::string GuessBenchmarkCommand(const std::filesystem::path& root);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_WORKFLOW_H_
