#include "services/setup/init/forge_table.h"

#include <unistd.h>

#include <iostream>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "re2/re2.h"
#include "services/runtime/secrets.h"
#include "services/setup/init/config_text.h"

namespace benchwatch::setup {
namespace {

using ::benchwatch::runtime::Destination;

struct ForgeKind {
  const char* name;
  Destination::Kind kind;
  const char* usual_url;
  const char* token_needs;
};

constexpr ForgeKind kForgeKinds[] = {
    {"github", Destination::kGitHub, "https://github.com",
     "write access to Pull requests and Commit statuses"},
    {"gitlab", Destination::kGitLab, "https://gitlab.com",
     "the scope api, and the role Developer"},
    {"gitea", Destination::kGitea, "",
     "the scopes write:issue, write:repository and read:user"}};

bool OnTerminal() { return isatty(STDIN_FILENO) != 0; }

std::string Ask(const std::string& question, const std::string& usual = "") {
  std::cerr << question << (usual.empty() ? "" : " [" + usual + "]") << ": ";
  std::string answer;
  std::getline(std::cin, answer);
  absl::StripAsciiWhitespace(&answer);
  return answer.empty() ? usual : answer;
}

// GitHub's API is not at the address that people know. The config adds the
// other forges' paths itself.
std::string GitHubApiUrl(const std::string& url) {
  std::string host;
  if (RE2::FullMatch(url, R"(https://(?:api\.)?(github\.com|[\w-]+\.ghe\.com))",
                     &host)) {
    return "https://api." + host;
  }
  return absl::StrCat(absl::StripSuffix(url, "/api/v3"), "/api/v3");
}

// Asks for the kind and the address, if `asks` and the flags lack them.
absl::StatusOr<Destination> ChooseForge(const ForgeFlags& flags, bool asks) {
  std::string name = flags.kind;
  if (name.empty()) {
    name =
        asks ? Ask("The forge: github, gitlab or gitea", "github") : "github";
  }
  const auto* const kind = absl::c_find_if(
      kForgeKinds, [&](const ForgeKind& each) { return name == each.name; });
  if (kind == std::end(kForgeKinds)) {
    return absl::InvalidArgumentError("--forge takes github, gitlab or gitea");
  }
  std::string url = flags.url;
  if (url.empty()) {
    url = asks ? Ask("Its address", kind->usual_url) : kind->usual_url;
  }
  while (url.ends_with('/')) url.pop_back();
  if (!RE2::FullMatch(url, R"(https?://[\w.:\[\]-]+(/[[:graph:]]*)?)")) {
    return absl::InvalidArgumentError(
        "give the forge's address, such as --forge-url "
        "https://git.example.org");
  }
  return Destination{
      .kind = kind->kind,
      .url = kind->kind == Destination::kGitHub ? GitHubApiUrl(url) : url};
}

absl::StatusOr<std::string> ReadForgeToken(const ForgeFlags& flags,
                                           const Destination& forge) {
  if (!flags.token_file.empty() && flags.token_file != "-") {
    return runtime::ReadSecretFile(flags.token_file);
  }
  if (!OnTerminal()) {
    return runtime::CheckSecret(
        std::string(std::istreambuf_iterator<char>(std::cin), {}),
        "standard input, which is read for the forge's token,");
  }
  const auto* const kind =
      std::ranges::find(kForgeKinds, forge.kind, &ForgeKind::kind);
  std::cerr << "benchwatch's account on " << forge.Host()
            << " needs a token with " << kind->token_needs << ".\n";
  const char* typed = getpass("Token (not shown): ");
  return runtime::CheckSecret(typed == nullptr ? "" : typed, "the answer");
}

// Stores the credential under a name that starts with `stem`, and returns the
// table's lines for it.
absl::StatusOr<std::string> StoreCredential(const ForgeFlags& flags,
                                            const Destination& forge,
                                            const std::string& stem,
                                            NewFiles& files) {
  if (flags.app_id != 0) {
    ASSIGN_OR_RETURN(const std::string key,
                     model::ReadTextFile(flags.app_key_file));
    RETURN_IF_ERROR(files.AddSecret(stem + ".key", key));
    return absl::StrCat("app_id = ", flags.app_id, "\n",
                        TomlLine("app_key_file", stem + ".key"));
  }
  ASSIGN_OR_RETURN(const std::string token, ReadForgeToken(flags, forge));
  RETURN_IF_ERROR(files.AddSecret(stem + ".token", token + "\n"));
  return TomlLine("token_file", stem + ".token");
}

// A credential for an owner who has one must not be ignored in silence.
absl::Status RefuseOtherCredential(const ForgeFlags& flags,
                                   const Destination& access) {
  bool same = true;
  if (flags.app_id != 0) {
    ASSIGN_OR_RETURN(const std::string key,
                     model::ReadTextFile(flags.app_key_file));
    same = flags.app_id == access.app_id &&
           key == model::ReadTextFile(access.app_key_file).value_or("");
  } else if (!flags.token_file.empty()) {
    ASSIGN_OR_RETURN(const std::string token, ReadForgeToken(flags, access));
    same = token == access.token;
  }
  if (same) return absl::OkStatus();
  const std::string file = access.token_file + access.app_key_file;
  return absl::InvalidArgumentError(absl::StrCat(
      "that owner has another credential, which stays; to replace it, edit ",
      file.empty() ? "the [[forge]] table" : file));
}

}  // namespace

absl::StatusOr<std::string> MakeForgeTable(ForgeFlags flags,
                                           const runtime::Config& config,
                                           const std::filesystem::path& folder,
                                           NewFiles& files) {
  const bool wanted = !flags.kind.empty() || !flags.url.empty() ||
                      !flags.token_file.empty() || flags.app_id != 0;
  const bool asks =
      flags.owners.empty() && OnTerminal() && (wanted || config.forges.empty());
  if (asks) {
    std::string owner = Ask(
        "The user or organisation whose repositories get comments (empty for "
        "none)");
    if (!owner.empty()) flags.owners.push_back(std::move(owner));
  }
  if (flags.owners.empty()) {
    if (!wanted) return "";
    return absl::InvalidArgumentError(
        "give --owner: the user or organisation whose repositories get "
        "comments");
  }
  ASSIGN_OR_RETURN(const Destination forge, ChooseForge(flags, asks));
  for (std::string& owner : flags.owners) {
    absl::AsciiStrToLower(&owner);
    if (!runtime::IsRepositoryPath(forge.kind, owner + "/name")) {
      return absl::InvalidArgumentError(absl::StrCat(
          model::Quote(owner),
          " is no owner; give a user or an organisation, as in --owner acme"));
    }
  }

  std::string shared_lines;
  for (const runtime::ForgeAccount& account : config.forges) {
    const Destination& access = account.access;
    if (access.kind != forge.kind || access.Host() != forge.Host()) continue;
    // Tables of one forge must agree on its name.
    shared_lines = TomlLine("name", access.name) +
                   TomlLine("oidc_issuer", account.oidc_issuer);
    if (flags.ca_file.empty()) flags.ca_file = access.ca_file;
    std::erase_if(flags.owners, [&](const std::string& owner) {
      return absl::c_linear_search(account.owners, owner);
    });
    if (!flags.owners.empty()) continue;
    RETURN_IF_ERROR(RefuseOtherCredential(flags, access));
    return "";
  }

  const std::string stem =
      folder / absl::StrReplaceAll(forge.Host() + "-" + flags.owners.front(),
                                   {{"/", "-"}, {":", "-"}});
  if (!flags.ca_file.empty()) {
    // A copy, as the service cannot see everything that its operator can.
    ASSIGN_OR_RETURN(const std::string pem, model::ReadTextFile(flags.ca_file));
    RETURN_IF_ERROR(files.AddSecret(stem + "-ca.pem", pem));
    shared_lines += TomlLine("ca_file", stem + "-ca.pem");
  }
  ASSIGN_OR_RETURN(const std::string credential,
                   StoreCredential(flags, forge, stem, files));
  const auto add_quoted = [](std::string* out, const std::string& owner) {
    *out += TomlString(owner);
  };
  return absl::StrCat("[[forge]]\n", TomlLine("kind", forge.KindName()),
                      TomlLine("url", forge.url), "owners = [",
                      absl::StrJoin(flags.owners, ", ", add_quoted), "]\n",
                      credential, shared_lines);
}

}  // namespace benchwatch::setup
