#include "services/setup/init/init.h"

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "api/client/probe.h"
#include "core/model/hosts.h"
#include "core/model/shell_word.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "core/tls/certificate.h"
#include "re2/re2.h"
#include "services/alerting/check.h"
#include "services/runtime/secrets.h"
#include "services/setup/init/config_text.h"
#include "services/setup/init/systemd.h"
#include "services/web/server_certificate.h"

namespace benchwatch::setup {
namespace {

namespace fs = ::std::filesystem;
using ::benchwatch::model::ShellWord;

// Every workflow pins this certificate, so replacing it means editing them all.
constexpr int kSelfSignedDays = 3650;

class ServerSetup {
 public:
  ServerSetup(const InitFlags& flags, fs::path config_path, std::ostream& out)
      : flags_(flags), path_(std::move(config_path)), out_(out) {}

  absl::Status Run() {
    RETURN_IF_ERROR(ReadPresentConfig());
    NewFiles files(config_.data_dir);
    RETURN_IF_ERROR(ChooseAddresses());
    RETURN_IF_ERROR(ProvideCertificate(files));
    RETURN_IF_ERROR(
        ProvideSecret({"Operator's token", "operator_token_file",
                       "operator-token", "BENCHWATCH_OPERATOR_TOKEN"},
                      config_.operator_token_file, files));
    RETURN_IF_ERROR(
        ProvideSecret({"Webhooks' secret", "webhook_secret_file",
                       "webhook-secret", "BENCHWATCH_WEBHOOK_SECRET"},
                      config_.webhook_secret_file, files));
    ASSIGN_OR_RETURN(
        const std::string table,
        MakeForgeTable(flags_.forge, config_, path_.parent_path(), files));
    const std::string text = AddToConfig(text_, new_keys_, table);
    RETURN_IF_ERROR(CheckAndSave(text, files));
    out_ << summary_ << std::flush;
    RETURN_IF_ERROR(StartService(/*changed=*/text != text_ || made_secret_));
    PrintNextSteps();
    return absl::OkStatus();
  }

 private:
  std::string Beside(const char* name) const {
    return path_.parent_path() / name;
  }

  // Sets a key that the config lacks.
  void Default(const char* key, std::string& setting,
               const std::string& value) {
    if (!setting.empty()) return;
    setting = value;
    new_keys_ += TomlLine(key, value);
  }

  void Summarize(const char* subject, const std::string& state) {
    absl::StrAppend(&summary_, subject, ": ", state, "\n");
  }

  absl::Status ReadPresentConfig() {
    LoadServiceVariables(Beside("environment"));
    if (!FileExists(path_)) {
      // If this fails, so does the first write, with its reason.
      std::error_code ignored;
      fs::create_directories(path_.parent_path(), ignored);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(text_, model::ReadTextFile(path_));
    ASSIGN_OR_RETURN(config_, runtime::ReadConfig(path_));
    return absl::OkStatus();
  }

  absl::Status ChooseAddresses() {
    const std::string& host = flags_.host;
    std::string any = host.starts_with('[') ? "[::]" : "0.0.0.0";
    if (model::IsLoopbackHost(host)) {
      any = host == "localhost" ? "127.0.0.1" : host;
    }
    const auto usual = [&any](const char* address) {
      return absl::StrCat(any, ":", runtime::ParseAddress(address)->port);
    };
    Default("listen", config_.listen, usual(runtime::kDefaultListen));
    Default("http", config_.http, usual(runtime::kDefaultHttp));
    ASSIGN_OR_RETURN(listen_, runtime::ParseAddress(config_.listen));
    ASSIGN_OR_RETURN(const auto http, runtime::ParseAddress(config_.http));
    Default("public_url", config_.public_url,
            absl::StrCat("https://", host, ":", http.port, "/"));
    if (!config_.public_url.ends_with('/')) config_.public_url += '/';
    if (!RE2::PartialMatch(config_.public_url,
                           "(?i)^https://" + RE2::QuoteMeta(host) + "[:/]")) {
      return absl::InvalidArgumentError(absl::StrCat(
          path_.string(), " has the public_url ", config_.public_url,
          "; give that host, or delete the line to move to https://", host));
    }
    if (!model::IsLoopbackHost(host) &&
        (listen_.IsLoopback() || http.IsLoopback())) {
      Summarize("Warning",
                "`listen` or `http` is on loopback, so other machines need a "
                "proxy to reach it");
    }
    return absl::OkStatus();
  }

  absl::Status ProvideCertificate(NewFiles& files) {
    Default("tls_cert", config_.tls_cert, Beside("cert.pem"));
    Default("tls_key", config_.tls_key, Beside("key.pem"));
    const bool make =
        !FileExists(config_.tls_cert) && !FileExists(config_.tls_key);
    if (make) {
      ASSIGN_OR_RETURN(const tls::PemPair pair,
                       tls::MakeSelfSigned(flags_.host, kSelfSignedDays));
      RETURN_IF_ERROR(files.AddSecret(config_.tls_key, pair.key));
      RETURN_IF_ERROR(files.AddSecret(config_.tls_cert, pair.chain));
      made_secret_ = true;
    }
    const auto unusable = [this](absl::string_view problem) {
      return absl::InvalidArgumentError(
          absl::StrCat(problem, "; replace ", config_.tls_cert, " and ",
                       config_.tls_key, ", or delete both to get new ones"));
    };
    const auto pair =
        web::ServerCertificate::Load(config_.tls_cert, config_.tls_key);
    if (!pair.ok()) return unusable(pair.status().message());
    ASSIGN_OR_RETURN(certificate_,
                     tls::Certificate::Parse((*pair)->pem().chain));
    if (!certificate_->Names(flags_.host)) {
      return unusable("the certificate is not for " + flags_.host);
    }
    if (certificate_->Expiry() < absl::Now()) {
      return unusable("the certificate has expired");
    }
    if (config_.tls_key == Beside("key.pem")) {
      RETURN_IF_ERROR(files.Protect(config_.tls_key));
    }
    if (config_.tls_cert == Beside("cert.pem")) {
      RETURN_IF_ERROR(files.Protect(config_.tls_cert));
    }
    Summarize("Certificate",
              absl::StrCat(make ? "made " : "kept ", config_.tls_cert,
                           absl::FormatTime(", valid until %Y-%m-%d",
                                            certificate_->Expiry(),
                                            absl::UTCTimeZone())));
    return absl::OkStatus();
  }

  // A secret of the server's own.
  struct OwnSecret {
    const char* subject;
    const char* key;
    const char* file;
    const char* variable;
  };

  // `path` is the setting that names its file.
  absl::Status ProvideSecret(const OwnSecret& secret, std::string& path,
                             NewFiles& files) {
    if (path.empty() && FileExists(Beside("environment")) &&
        std::getenv(secret.variable) != nullptr) {
      Summarize(secret.subject, absl::StrCat("kept ", secret.variable));
      return absl::OkStatus();
    }
    Default(secret.key, path, Beside(secret.file));
    const bool make = !FileExists(path);
    if (make) {
      ASSIGN_OR_RETURN(const std::string made, runtime::MakeSecret());
      RETURN_IF_ERROR(files.AddSecret(path, made + "\n"));
      made_secret_ = true;
    } else if (path == Beside(secret.file)) {
      RETURN_IF_ERROR(files.Protect(path));
    }
    Summarize(secret.subject, (make ? "made " : "kept ") + path);
    return absl::OkStatus();
  }

  absl::Status CheckForges(const runtime::Config& config) {
    has_forge_ = !config.forges.empty();
    for (const runtime::ForgeAccount& account : config.forges) {
      const std::string host = account.access.Host();
      const auto name = alerting::CheckForgeAccount(account);
      if (!name.ok()) {
        return absl::FailedPreconditionError(
            absl::StrCat("the credential for ", host,
                         " does not work, so nothing was changed: ",
                         name.status().message()));
      }
      Summarize("Forge",
                absl::StrCat(host, " knows the server as ", model::Quote(*name),
                             "; it may comment for ",
                             absl::StrJoin(account.owners, ", ")));
    }
    return absl::OkStatus();
  }

  // The server's own reader sees the new text before it replaces the old.
  absl::Status CheckAndSave(const std::string& text, NewFiles& files) {
    ASSIGN_OR_RETURN(const std::string draft, files.AddDraft(path_, text));
    const absl::StatusOr<runtime::Config> config = runtime::ReadConfig(draft);
    if (!config.ok()) {
      return absl::InvalidArgumentError(absl::StrReplaceAll(
          config.status().message(), {{draft, "the new settings"}}));
    }
    RETURN_IF_ERROR(CheckForges(*config));
    std::error_code error;
    fs::rename(draft, path_, error);
    if (error) {
      return absl::InternalError(
          absl::StrCat("cannot write ", path_.string(), ": ", error.message()));
    }
    files.Keep();
    Summarize("Settings",
              (text == text_ ? "kept " : "wrote ") + path_.string());
    return absl::OkStatus();
  }

  // The gRPC port opens last, so the server is ready once that presents our
  // certificate.
  bool ServesOurCertificate() const {
    runtime::Address address = listen_;
    if (address.IsWildcard()) address.host = "localhost";
    const auto seen = client::ProbeServer(address.ToString()).certificate;
    return seen && seen->Fingerprint() == certificate_->Fingerprint();
  }

  absl::Status StartService(bool changed) {
    if (!ServiceUsesConfig(path_)) {
      out_ << "\nNo service of systemd uses these settings. Start or restart "
              "the server with:\n\n  benchwatchd --config "
           << ShellWord(path_) << "\n";
      return absl::OkStatus();
    }
    const bool restart = changed || !ServesOurCertificate();
    const absl::Time deadline = absl::Now() + absl::Minutes(5);
    bool alive = !restart || RestartService();
    while (alive && !ServesOurCertificate()) {
      absl::SleepFor(absl::Milliseconds(200));
      alive = ServiceIsActive() && absl::Now() < deadline;
    }
    if (!alive) {
      return absl::InternalError(
          "the service does not answer; `journalctl -u benchwatchd` says why");
    }
    out_ << "Service: " << (restart ? "restarted, and answers" : "answers")
         << "\n";
    return absl::OkStatus();
  }

  void PrintNextSteps() const {
    if (!has_forge_) {
      out_ << "\nPull requests get no comments yet. For that, repeat this "
              "command with --owner; see `benchwatchd init --help`.\n";
      return;
    }
    const bool pinned = certificate_->IsSelfSigned();
    out_ << "\nNext, run this in a clone of your repository. It asks for the "
            "operator's token.\n\n  benchwatch init --server "
         << ShellWord(absl::StrCat(flags_.host, ":", listen_.port))
         << (pinned ? " --fingerprint " + certificate_->Fingerprint() : "")
         << "\n\nAnother Linux machine gets the client like this; on ARM, end "
            "the address in arm64.\n\n  curl -fo benchwatch "
         // With a pin, --insecure only skips the search for an authority.
         << (pinned ? "--insecure --pinnedpubkey " +
                          certificate_->PublicKeyPin() + " "
                    : "")
         << ShellWord(config_.public_url + "client/benchwatch-linux-x86_64")
         << " && chmod +x benchwatch\n";
  }

  const InitFlags& flags_;
  const fs::path path_;
  std::ostream& out_;
  // As the file has it.
  std::string text_;
  // With `new_keys_` applied.
  runtime::Config config_;
  std::string new_keys_;
  runtime::Address listen_;
  std::optional<tls::Certificate> certificate_;
  bool made_secret_ = false;
  bool has_forge_ = false;
  // Held back until it is true: a failure undoes everything.
  std::string summary_;
};

}  // namespace

absl::Status InitServer(const InitFlags& flags, std::ostream& out) {
  if (!RE2::FullMatch(flags.host,
                      R"((?i)[a-z\d][a-z\d-]*(\.[a-z\d-]+)*|\[[\da-f:.]+\])")) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--host takes a name or an IP address alone, such as bench.example.org "
        "or [2001:db8::1], not ",
        model::Quote(flags.host)));
  }
  // If it is a link, the file that it leads to is edited.
  std::error_code error;
  fs::path path =
      fs::weakly_canonical(fs::absolute(flags.config_path, error), error);
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.config_path, ": ", error.message()));
  }
  return ServerSetup(flags, std::move(path), out).Run();
}

}  // namespace benchwatch::setup
