// benchwatchd: reads its settings, and serves until SIGTERM or SIGINT.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "grpc/support/log.h"
#include "services/daemon/daemon.h"
#include "services/runtime/config.h"
#include "services/runtime/log.h"
#include "services/runtime/secrets.h"
#include "services/setup/init/init.h"
#include "storage/embedded/embedded_postgres.h"

namespace benchwatch::daemon {
namespace {

using ::benchwatch::runtime::Config;
using ::benchwatch::runtime::Log;
using ::benchwatch::runtime::Severity;

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

void DefineFlags(CLI::App& app, Config& flags, std::string& config_path,
                 bool& database_only) {
  app.option_defaults()->take_last();
  app.add_option("--services", flags.services,
                 "Which of ingestion, statistics and alerting to run [all]")
      ->delimiter(',')
      ->take_all()
      ->type_name("NAME,...");
  for (const runtime::TextSetting& setting : runtime::TextSettings()) {
    app.add_option("--" + absl::StrReplaceAll(setting.key, {{"_", "-"}}),
                   flags.*setting.member, setting.help)
        ->type_name(setting.value_name);
  }
  app.get_option("--data-dir")->excludes("--database");
  app.add_option("--database-port", flags.database_port,
                 "Let roles with a password, such as Grafana's, reach the "
                 "private\nPostgreSQL on this port of 127.0.0.1 [none]")
      ->check(CLI::Range(1, 65535).description(""))
      ->type_name("PORT");
  app.add_flag(
         "--database-only", database_only,
         "Start the private PostgreSQL and nothing else, to restore a backup")
      ->excludes("--database");
  app.add_flag("--allow-anonymous", flags.allow_anonymous,
               "Listen beyond loopback though no tokens are checked");
  app.add_option(
         "--config", config_path,
         "A TOML file with these settings and the destinations of alerts")
      ->type_name("FILE");
  app.set_version_flag("--version", "benchwatchd " BENCHWATCH_VERSION);
  app.footer(
      "To open a server to a network and a forge, see `benchwatchd init "
      "--help`.\n\n"
      "Examples:\n"
      "  benchwatchd --data-dir ./benchwatch-data\n"
      "  benchwatchd --services ingestion --database "
      "postgresql://db/benchwatch");
}

// Repeats only a flag's name: any other word may be part of a secret.
std::string DescribeExtras(const std::vector<std::string>& words,
                           const char* advice) {
  if (words.empty() || !words[0].starts_with("--")) {
    return absl::StrCat("An argument belongs to no flag. ", advice);
  }
  return "There is no flag " +
         words[0].substr(0, words[0].find_first_of("=: "));
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Not share/benchwatch, which an install under ~/.local owns.
std::string DefaultDataDir() {
  if (geteuid() == 0) return "/var/lib/benchwatch";
  const std::string data_home = Variable("XDG_DATA_HOME");
  return (data_home.empty() ? Variable("HOME") + "/.local/share" : data_home) +
         "/benchwatchd";
}

// The folder that has bin/benchwatchd.
std::filesystem::path InstallPrefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored)
      .parent_path()
      .parent_path();
}

// As is usual, /usr has its settings in /etc, and another prefix in its own.
std::string DefaultConfigPath() {
  std::filesystem::path root = InstallPrefix();
  if (root.filename() == "usr") root = root.parent_path();
  return root / "etc/benchwatch/benchwatchd.toml";
}

// Empty if neither the file nor the variable is given.
absl::StatusOr<std::string> ReadOwnToken(const std::string& path,
                                         const char* variable) {
  constexpr size_t kShortest = 20;
  if (path.empty() && Variable(variable).empty()) return "";
  ASSIGN_OR_RETURN(std::string token,
                   path.empty() ? runtime::ReadSecretVariable(variable)
                                : runtime::ReadSecretFile(path));
  if (token.size() >= kShortest) return token;
  return absl::InvalidArgumentError(
      absl::StrCat(path.empty() ? variable : path, ": a token needs at least ",
                   kShortest, " characters; `openssl rand -hex 32` makes one"));
}

// Flags win over the variable, and that over the file.
absl::StatusOr<Config> ResolveConfig(Config flags,
                                     const std::string& config_path) {
  Config config;
  if (!config_path.empty()) {
    ASSIGN_OR_RETURN(config, runtime::ReadConfig(config_path));
  }
  if (!config.database.empty() && !config.data_dir.empty()) {
    return absl::InvalidArgumentError(config_path +
                                      ": give database or data_dir, not both");
  }
  if (!flags.data_dir.empty()) {
    config.database.clear();
  } else if (flags.database.empty()) {
    flags.database = Variable("BENCHWATCH_DATABASE");
  }
  if (!flags.services.empty()) config.services = std::move(flags.services);
  for (const runtime::TextSetting& setting : runtime::TextSettings()) {
    if (!(flags.*setting.member).empty())
      config.*setting.member = flags.*setting.member;
  }
  if (flags.database_port != 0) config.database_port = flags.database_port;
  if (config.database_port != 0 && !config.database.empty()) {
    return absl::InvalidArgumentError(
        "--database-port is for the private PostgreSQL; leave it out with "
        "--database");
  }
  config.allow_anonymous |= flags.allow_anonymous;
  if (!config.public_url.empty() && !config.public_url.ends_with('/'))
    config.public_url += '/';
  ASSIGN_OR_RETURN(
      config.operator_token,
      ReadOwnToken(config.operator_token_file, "BENCHWATCH_OPERATOR_TOKEN"));
  ASSIGN_OR_RETURN(
      config.metrics_token,
      ReadOwnToken(config.metrics_token_file, "BENCHWATCH_METRICS_TOKEN"));
  ASSIGN_OR_RETURN(
      config.webhook_secret,
      ReadOwnToken(config.webhook_secret_file, "BENCHWATCH_WEBHOOK_SECRET"));
  if (config.data_dir.empty()) config.data_dir = DefaultDataDir();
  if (config.client_dir.empty()) {
    config.client_dir = InstallPrefix() / "share/benchwatch/client";
  }
  RETURN_IF_ERROR(ValidateConfig(config));
  return config;
}

absl::Status Serve(Config config, bool database_only) {
  // Before any thread starts, so that only the loop below sees these signals.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  setenv("PGCONNECT_TIMEOUT", "10", /*replace=*/0);

  std::unique_ptr<storage::EmbeddedPostgres> embedded;
  if (config.database.empty()) {
    Log(Severity::kInfo, "starting the embedded database",
        {{"data_dir", config.data_dir}});
    ASSIGN_OR_RETURN(
        embedded, storage::EmbeddedPostgres::Start(
                      config.data_dir, static_cast<int>(config.database_port)));
    config.database = embedded->Url();
  }
  std::unique_ptr<Daemon> daemon;
  if (database_only) {
    Log(Severity::kInfo, "serving", {{"data_dir", config.data_dir}});
  } else {
    ASSIGN_OR_RETURN(daemon, Daemon::Start(config));
    Log(Severity::kInfo, "serving",
        {{"listen", daemon->grpc_address().ToString()},
         {"http", daemon->http_address().ToString()},
         {"services", config.services.empty()
                          ? "all"
                          : absl::StrJoin(config.services, ",")},
         {"version", BENCHWATCH_VERSION}});
  }

  const timespec second{.tv_sec = 1};
  while (sigtimedwait(&stop_signals, nullptr, &second) < 0) {
    if (embedded && !embedded->IsRunning()) {
      Log(Severity::kError, "the embedded database ended; restarting it");
      RETURN_IF_ERROR(embedded->Launch());
      Log(Severity::kInfo, "the embedded database is back");
    }
    if (daemon) daemon->Heartbeat();
  }
  Log(Severity::kInfo, "stopping");
  return absl::OkStatus();
}

void DefineInitFlags(CLI::App& app, setup::InitFlags& flags) {
  const auto add = [&app](const char* name, const char* value_name,
                          auto& target, const std::string& help) {
    return app.add_option(name, target, help)->type_name(value_name);
  };
  setup::ForgeFlags& forge = flags.forge;
  add("--host", "NAME", flags.host, "How CI jobs and people reach this machine")
      ->required();
  add("--owner", "NAME", forge.owners,
      "A user or organisation whose repositories may get comments")
      ->allow_extra_args(false);
  add("--forge", "KIND", forge.kind, "github, gitlab or gitea [github]");
  add("--forge-url", "URL", forge.url,
      "Its address [https://github.com or https://gitlab.com]");
  add("--forge-ca-file", "FILE", forge.ca_file,
      "Who signed its certificate [the system's list]");
  add("--forge-token-file", "FILE", forge.token_file,
      "Holds the token of benchwatch's account there [asked for, or\nread from "
      "standard input]");
  CLI::Option* key =
      add("--app-key-file", "FILE", forge.app_key_file,
          "The private key of a GitHub App, in place of a token");
  CLI::Option* id = add("--app-id", "NUMBER", forge.app_id, "That app's id");
  id->needs(key)->excludes("--forge-token-file");
  key->needs(id);
  add("--config", "FILE", flags.config_path,
      "The settings to complete [" + flags.config_path + "]");
}

// The exit status, unless the program is to go on.
std::optional<int> ParseFlags(CLI::App& app, int argc, char** argv,
                              const char* stray_word_advice) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ExtrasError&) {
    app.exit(CLI::ExtrasError(
        DescribeExtras(app.remaining(), stray_word_advice), kBadUsage));
    return kBadUsage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  return std::nullopt;
}

int Init(int argc, char** argv) {
  CLI::App app(
      "Completes the server's settings, makes its certificate and the "
      "operator's token,\nchecks the forge's credential, and restarts the "
      "service. It is safe to repeat.",
      "benchwatchd init");
  setup::InitFlags flags = {.config_path = DefaultConfigPath()};
  DefineInitFlags(app, flags);
  if (const auto status = ParseFlags(
          app, argc, argv, "A token is asked for, and is never an argument.")) {
    return *status;
  }
  gpr_set_log_function([](gpr_log_func_args*) {});
  const absl::Status status = setup::InitServer(flags, std::cout);
  if (status.ok()) return 0;
  std::cerr << "error: " << status.message() << "\n";
  return absl::IsInvalidArgument(status) ? kBadUsage : kFailure;
}

int Main(int argc, char** argv) {
  if (argc > 1 && argv[1] == absl::string_view("init")) {
    return Init(argc - 1, argv + 1);
  }
  CLI::App app(
      "The benchwatch server: stores results, finds regressions, and "
      "tells people.",
      "benchwatchd");
  Config flags;
  std::string config_path;
  bool database_only = false;
  DefineFlags(app, flags, config_path, database_only);
  if (const auto status = ParseFlags(
          app, argc, argv,
          "Give the database as --database URL, in quotes if it has spaces.")) {
    return *status;
  }
  runtime::CaptureLibraryLogs();
  absl::StatusOr<Config> config = ResolveConfig(std::move(flags), config_path);
  if (config.ok() && database_only && !config->database.empty()) {
    config = absl::InvalidArgumentError(
        "--database-only is for the private PostgreSQL; give --data-dir");
  }
  const absl::Status status =
      config.ok() ? Serve(*config, database_only) : config.status();
  if (status.ok()) {
    Log(Severity::kInfo, "stopped");
    return 0;
  }
  Log(Severity::kError, "cannot serve", {{"error", status.message()}});
  return config.ok() && !absl::IsInvalidArgument(status) ? kFailure : kBadUsage;
}

}  // namespace
}  // namespace benchwatch::daemon

// NOLINTNEXTLINE(bugprone-exception-escape): only a misdefined flag throws.
int main(int argc, char** argv) { return benchwatch::daemon::Main(argc, argv); }
