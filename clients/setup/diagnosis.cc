#include "clients/setup/diagnosis.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "api/client/connection.h"
#include "api/client/errors.h"
#include "api/client/probe.h"
#include "benchwatch/v1/alerting.pb.h"
#include "clients/ci/context.h"
#include "clients/ci/git.h"
#include "clients/setup/remote.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "re2/re2.h"

namespace benchwatch::setup {
namespace {

using Check = v1::Diagnosis::Check;

Check Outcome(Check::State state, const std::string& detail,
              const std::string& remedy = "") {
  Check check;
  check.set_state(state);
  check.set_detail(model::ToStorableText(detail));
  check.set_remedy(model::ToStorableText(remedy));
  return check;
}

Check Works(const std::string& detail) {
  return Outcome(Check::STATE_OK, detail);
}

Check Warning(const std::string& detail, const std::string& remedy) {
  return Outcome(Check::STATE_WARNING, detail, remedy);
}

Check Broken(const std::string& detail, const std::string& remedy) {
  return Outcome(Check::STATE_BROKEN, detail, remedy);
}

// An error's further lines are its own remedy.
Check BrokenBy(const absl::Status& error, const std::string& remedy) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(error.message(), absl::MaxSplits('\n', 1));
  return Broken(parts.first, parts.second.empty() ? remedy : parts.second);
}

constexpr char kSeeLog[] = "The server's log may say more.";

class Doctor {
 public:
  explicit Doctor(client::Client& server)
      : server_(server),
        address_(server.options().server),
        host_(address_.substr(0, address_.rfind(':'))) {}

  v1::Diagnosis Run() && {
    Add("checkout", true, &Doctor::CheckCheckout);
    bool up = Add("name", true, &Doctor::CheckName);
    up = Add("port", up, &Doctor::CheckPort);
    up = Add("TLS", up, &Doctor::CheckTls);
    up = Add("token", up, &Doctor::CheckToken);
    Add("clients", up, &Doctor::CheckClients);
    up = Add("project", up, &Doctor::CheckProject);
    Add("baseline", up, &Doctor::CheckBaseline);
    const bool bound = Add("repository", up, &Doctor::CheckRepository);
    const bool writable = Add("forge", bound, &Doctor::CheckForge);
    Add("replies", writable, &Doctor::CheckReplies);
    Add("deliveries", up, &Doctor::CheckDeliveries);
    return std::move(diagnosis_);
  }

 private:
  // Returns whether the links that depend on this one can be checked.
  bool Add(const char* link, bool possible, Check (Doctor::*check)()) {
    Check& added = *diagnosis_.add_checks() =
        possible ? (this->*check)() : Outcome(Check::STATE_SKIPPED, "");
    added.set_link(link);
    return possible && added.state() != Check::STATE_BROKEN;
  }

  Check CheckCheckout() {
    const absl::StatusOr<ci::Context> context = ci::FindContext({});
    if (!context.ok()) {
      return BrokenBy(context.status(), "Give the job --pr and --commit.");
    }
    const v1::Run& run = context->run;
    if (run.commit().empty()) {
      return Broken("neither git nor a CI names a commit here",
                    "Run this in the repository's checkout, with git "
                    "installed.");
    }
    if (!context->warnings.empty()) {
      return Warning(absl::StrJoin(context->warnings, "; "),
                     "`benchwatch submit --dry-run FILE` shows what a run "
                     "would record.");
    }
    if (run.ancestry_size() <= 1 &&
        git_.Run({"rev-parse", "--is-shallow-repository"}).value_or("") ==
            "true") {
      return Warning(
          "the clone has one commit, so a push of several loses their order",
          "Set fetch-depth or GIT_DEPTH to 200.");
    }
    const auto service =
        std::ranges::find(context->notes, "CI", &ci::Note::field);
    return Works(absl::StrCat(
        run.commit().substr(0, 12), " on ",
        run.has_pull_request()
            ? absl::StrCat("pull request ", run.pull_request().number())
            : run.branch(),
        service == context->notes.end() ? ", outside CI"
                                        : ", in " + service->value));
  }

  Check CheckName() {
    probe_ = client::ProbeServer(address_);
    if (probe_.name_resolves) return Works(host_);
    return Broken(absl::StrCat(host_, " does not resolve: ", probe_.error),
                  "Check --server or BENCHWATCH_SERVER, and this machine's "
                  "DNS.");
  }

  Check CheckPort() {
    if (probe_.port_answers) return Works(address_);
    return Broken(absl::StrCat(address_, " does not answer: ", probe_.error),
                  "Check that benchwatchd runs, that `listen` is not on "
                  "loopback, and that no firewall closes the port.");
  }

  Check CheckTls() {
    const bool tls = server_.connection().uses_tls();
    const auto& certificate = probe_.certificate;
    if (!tls && certificate) {
      return Broken("the server uses TLS, and this client does not",
                    "Put https:// before its address.");
    }
    if (tls && !certificate) {
      return Broken("the port does not speak gRPC over TLS",
                    "Check that it is benchwatchd's gRPC port. If the server "
                    "has no TLS, put http:// before its address.");
    }
    // The first call, which also tells whether the certificate is trusted.
    description_ =
        server_.Call<v1::DescribeServerResponse>(v1::DescribeServerRequest());
    if (tls) return CheckCertificate(*certificate);
    if (model::ReasonOf(description_.status()) != client::kUnreachable) {
      return Works("not used");
    }
    return Broken("the port does not speak gRPC",
                  "Check that it is benchwatchd's gRPC port.");
  }

  Check CheckCertificate(const tls::Certificate& certificate) const {
    const std::string end =
        absl::FormatTime("%Y-%m-%d", certificate.Expiry(), absl::UTCTimeZone());
    const char* renew = "The server's operator must renew it.";
    const absl::Duration left = certificate.Expiry() - absl::Now();
    if (left <= absl::ZeroDuration()) {
      return Broken("the certificate expired on " + end, renew);
    }
    if (!certificate.Names(host_)) {
      return Broken("the certificate is not for " + host_,
                    "Use the name that `benchwatchd init` was given.");
    }
    if (absl::IsUnavailable(description_.status()) &&
        model::ReasonOf(description_.status()) == client::kCallFailed) {
      return Broken(
          absl::StrCat(certificate.IsSelfSigned() ? "the self-signed" : "the",
                       " certificate is not trusted"),
          "Give --ca-file or BENCHWATCH_CA_FILE, such as the server.pem that "
          "`benchwatch init` wrote. If the server has a new certificate, "
          "`benchwatch init --force` pins that.");
    }
    return left < absl::Hours(14 * 24)
               ? Warning("the certificate expires on " + end, renew)
               : Works("trusted, until " + end);
  }

  Check CheckToken() {
    // This needs the rights that an upload needs.
    tasks_ = server_.List(v1::ListTasksRequest(),
                          &v1::ListTasksResponse::tasks_size);
    const absl::Status& status = tasks_.status();
    if (absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status)) {
      return BrokenBy(status,
                      "Set BENCHWATCH_TOKEN to a secret from `benchwatch token "
                      "create NAME --rights write`.");
    }
    return Works("this client may add runs");
  }

  Check CheckClients() {
    if (!description_.ok()) return BrokenBy(description_.status(), kSeeLog);
    const std::string& url = description_->public_url();
    if (url.empty() || description_->client_checksums().empty()) {
      return Warning(
          url.empty() ? "the server has no public_url"
                      : "the server has no static clients",
          "Jobs cannot download the client from it. Its operator can install "
          "the package and run `benchwatchd init`.");
    }
    std::string scheme;
    std::string host;
    std::string port;
    RE2::PartialMatch(url, R"(^(\w+)://(\[.*?\]|[^:/]*)(:\d+)?)", &scheme,
                      &host, &port);
    if (port.empty()) port = scheme == "https" ? ":443" : ":80";
    const client::Probe pages = client::ProbeServer(host + port);
    if (pages.port_answers) return Works(url + "client/");
    return Broken(absl::StrCat(url, " does not answer: ", pages.error),
                  "Jobs download the client there. Check the server's "
                  "public_url, and that no firewall closes that port.");
  }

  Check CheckProject() {
    branches_ = server_.List(v1::ListBranchesRequest(),
                             &v1::ListBranchesResponse::branches_size);
    if (branches_.ok()) return Works(server_.options().project);
    if (!absl::IsNotFound(branches_.status())) {
      return BrokenBy(branches_.status(), kSeeLog);
    }
    return Broken(
        "there is no project " + model::Quote(server_.options().project),
        "Check --project or BENCHWATCH_PROJECT, or create it with `benchwatch "
        "init`.");
  }

  Check CheckBaseline() {
    for (const v1::Branch& branch : branches_->branches()) {
      if (!branch.is_default() || branch.commit().revision().empty()) continue;
      return Works(absl::StrCat(branch.name(), " is measured at ",
                                branch.commit().revision().substr(0, 12)));
    }
    return Warning("the default branch has no runs, so nothing can be judged",
                   "Push to it, with the workflow.");
  }

  Check CheckRepository() {
    project_ =
        server_.Call<v1::CheckProjectResponse>(v1::CheckProjectRequest());
    if (!project_.ok()) return BrokenBy(project_.status(), kSeeLog);
    const char* bind = "An admin can run `benchwatch bind OWNER/NAME`.";
    if (project_->repositories().empty()) {
      return Broken("the project has none, so comments go nowhere", bind);
    }
    const std::string& name = project_->repositories(0).repository().name();
    const absl::StatusOr<Remote> remote = FindRemote(git_);
    if (remote.ok() &&
        !absl::EndsWithIgnoreCase("/" + remote->path, "/" + name)) {
      return Warning(absl::StrCat("comments go to ", name,
                                  ", but this is a clone of ", remote->path),
                     absl::StrCat("That is right for a fork. Otherwise check "
                                  "the project's name. ",
                                  bind));
    }
    return Works(name);
  }

  Check CheckForge() {
    for (const v1::RepositoryCheck& check : project_->repositories()) {
      if (check.writable()) continue;
      return Broken(
          absl::StrCat("the server cannot write to ", check.repository().name(),
                       ": ", check.problem()),
          "Give its account those rights on the forge, or have its "
          "operator replace the credential.");
    }
    return Works("the server may comment and set statuses");
  }

  Check CheckReplies() {
    for (const v1::RepositoryCheck& check : project_->repositories()) {
      if (check.reply_problem().empty()) continue;
      return Warning("no reply can accept a slowdown: " + check.reply_problem(),
                     "Until then, comments offer `benchwatch triage accept`.");
    }
    return Works("the repository has the webhook");
  }

  Check CheckDeliveries() {
    if (!tasks_.ok()) return BrokenBy(tasks_.status(), kSeeLog);
    const v1::Task* worst = nullptr;
    for (const v1::Task& task : tasks_->tasks()) {
      if (task.parked() || (worst == nullptr && !task.last_error().empty())) {
        worst = &task;
      }
    }
    if (worst == nullptr) return Works("none has failed");
    const std::string detail =
        absl::StrCat("task ", worst->id(),
                     worst->parked() ? " is parked: " : " is retried: ",
                     worst->last_error());
    return worst->parked()
               ? Broken(detail,
                        "Remove the cause, and have an admin run `benchwatch "
                        "tasks retry`.")
               : Warning(detail, "`benchwatch tasks` shows how it goes on.");
  }

  client::Client& server_;
  const std::string address_;
  const std::string host_;
  const ci::Git git_{".", ci::ProcessVariables()};
  // What earlier checks found, for later ones.
  client::Probe probe_;
  absl::StatusOr<v1::DescribeServerResponse> description_;
  absl::StatusOr<v1::ListTasksResponse> tasks_;
  absl::StatusOr<v1::ListBranchesResponse> branches_;
  absl::StatusOr<v1::CheckProjectResponse> project_;
  v1::Diagnosis diagnosis_;
};

}  // namespace

v1::Diagnosis Diagnose(client::Client& server) { return Doctor(server).Run(); }

}  // namespace benchwatch::setup
