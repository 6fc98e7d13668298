// Walks every method and route, so that one added without a check fails here.
#include <curl/curl.h>

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "api/client/generic_call.h"
#include "benchwatch/v1/access.pb.h"
#include "core/model/reason.h"
#include "grpcpp/create_channel.h"
#include "services/daemon/daemon.h"
#include "tests/database/fixture.h"

namespace benchwatch::daemon {
namespace {

using ::google::protobuf::MethodDescriptor;

constexpr char kOperatorSecret[] = "the-operator's-own-secret";

// Written out here, so that a change of the API's options is a decision.
const std::map<std::string, v1::Right>& IntendedRights() {
  static const auto* const rights = new std::map<std::string, v1::Right>{
      {"ListProjects", v1::RIGHT_NONE},
      {"Compare", v1::RIGHT_READ},
      {"CompareRuns", v1::RIGHT_READ},
      {"DescribeCommits", v1::RIGHT_READ},
      {"LocateRepository", v1::RIGHT_READ},
      {"DescribeServer", v1::RIGHT_READ},
      {"ExportCsv", v1::RIGHT_READ},
      {"GetIncident", v1::RIGHT_READ},
      {"GetPolicy", v1::RIGHT_READ},
      {"GetRun", v1::RIGHT_READ},
      {"ListBranches", v1::RIGHT_READ},
      {"ListFindings", v1::RIGHT_READ},
      {"ListHistories", v1::RIGHT_READ},
      {"ListIncidents", v1::RIGHT_READ},
      {"JudgeNewestRuns", v1::RIGHT_READ},
      {"ListPullRequests", v1::RIGHT_READ},
      {"ListRuns", v1::RIGHT_READ},
      {"SelectRuns", v1::RIGHT_READ},
      {"WaitForAnalysis", v1::RIGHT_READ},
      {"ListTasks", v1::RIGHT_WRITE},
      {"SubmitRun", v1::RIGHT_WRITE},
      {"UploadRuns", v1::RIGHT_WRITE},
      {"AddTriage", v1::RIGHT_TRIAGE},
      {"ApplyPolicy", v1::RIGHT_ADMIN},
      {"CreateToken", v1::RIGHT_ADMIN},
      {"DeleteData", v1::RIGHT_ADMIN},
      {"ExcludeRun", v1::RIGHT_TRIAGE},
      {"ExportProject", v1::RIGHT_ADMIN},
      {"ImportProject", v1::RIGHT_ADMIN},
      {"ListTokens", v1::RIGHT_ADMIN},
      {"RenameEnvironment", v1::RIGHT_ADMIN},
      {"RenameProject", v1::RIGHT_ADMIN},
      {"RestoreRun", v1::RIGHT_TRIAGE},
      {"RetryTasks", v1::RIGHT_ADMIN},
      {"BindRepository", v1::RIGHT_ADMIN},
      {"CheckProject", v1::RIGHT_WRITE},
      {"GetStatusDelivery", v1::RIGHT_WRITE},
      {"SetUpWebhook", v1::RIGHT_ADMIN},
      {"ResolveRevision", v1::RIGHT_SERVICE},
      {"RevokeToken", v1::RIGHT_ADMIN},
      {"SetVisibility", v1::RIGHT_ADMIN},
      {"AnalyzeRuns", v1::RIGHT_SERVICE},
      {"GetPullRequestSource", v1::RIGHT_SERVICE},
      {"AnnounceIncident", v1::RIGHT_SERVICE},
      {"AnnouncePullRequest", v1::RIGHT_SERVICE},
  };
  return *rights;
}

bool IsMeantToPass(v1::Right held, v1::Right needs) {
  if (held == v1::RIGHT_NONE || needs == v1::RIGHT_SERVICE) return false;
  return held == needs || held == v1::RIGHT_ADMIN || needs == v1::RIGHT_READ;
}

std::vector<const MethodDescriptor*> EveryMethod() {
  std::vector<const MethodDescriptor*> methods;
  for (const auto& entry :
       std::filesystem::directory_iterator(BENCHWATCH_PROTO_DIR)) {
    // One that the server does not link has no service in it.
    const auto* file =
        google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
            "benchwatch/v1/" + entry.path().filename().string());
    for (int service = 0; file && service < file->service_count(); ++service) {
      for (int i = 0; i < file->service(service)->method_count(); ++i) {
        methods.push_back(file->service(service)->method(i));
      }
    }
  }
  return methods;
}

// The projects "mine", "theirs" and the public "open", behind a process that
// forwards most calls. Each has one run, of the benchmark "PROJECT-benchmark".
class AccessTest : public testing::Test {
 protected:
  void SetUp() override {
    runtime::Config config{.services = {"alerting"},
                           .database = test::NewDatabase(),
                           .listen = "127.0.0.1:0",
                           .http = "127.0.0.1:0",
                           .operator_token = kOperatorSecret};
    ASSERT_OK_AND_ASSIGN(front_, Daemon::Start(config));
    config.services = {"ingestion", "statistics"};
    ASSERT_OK_AND_ASSIGN(back_, Daemon::Start(config));
    channel_ = grpc::CreateCustomChannel(front_->grpc_address().ToString(),
                                         grpc::InsecureChannelCredentials(),
                                         runtime::PeerChannelArguments());
    for (const char* project : {"mine", "theirs", "open"}) {
      ASSERT_OK(Submit(As(kOperatorSecret, project), "lab"));
    }
    ASSERT_OK(As(kOperatorSecret, "open")
                  .Call<v1::SetVisibilityResponse>(
                      test::FromText<v1::SetVisibilityRequest>("public: true"))
                  .status());
  }

  client::Client As(const std::string& secret, const std::string& project) {
    return *client::Client::Create(
        {.project = project, .token = secret, .channel = channel_});
  }

  static absl::Status Submit(client::Client api,
                             const std::string& environment) {
    return api
        .Call<v1::SubmitRunResponse>(test::FromText<v1::SubmitRunRequest>(
            absl::StrCat("run { commit: 'c' environment: '", environment,
                         "' measurements { value: 1 benchmark: '",
                         api.options().project, "-benchmark' } }")))
        .status();
  }

  std::string NewSecret(const std::string& project, v1::Right right,
                        const std::string& environment = "") {
    v1::CreateTokenRequest request;
    request.mutable_token()->set_name(v1::Right_Name(right));
    request.mutable_token()->set_right(right);
    request.mutable_token()->set_environment(environment);
    return As(kOperatorSecret, project)
        .Call<v1::CreateTokenResponse>(request)
        .value()
        .secret();
  }

  // Whether the call gets past the checks with a request of just these bytes.
  bool IsAdmitted(const MethodDescriptor& method, const std::string& secret,
                  const std::string& bytes) {
    using Bytes = grpc::ByteBuffer;
    grpc::ClientContext context;
    if (!secret.empty())
      context.AddMetadata("authorization", "Bearer " + secret);
    // What only another service may claim.
    context.AddMetadata("benchwatch-forwarded", "1");
    const std::string path =
        absl::StrCat("/", method.service()->full_name(), "/", method.name());
    const grpc::Slice slice(bytes);
    client::GenericCall<Bytes> call(channel_, path, context);
    call.WriteLast(Bytes(&slice, 1));
    for (Bytes part; call.Read(&part);) {
    }
    const grpc::StatusCode code = call.Finish().error_code();
    EXPECT_NE(code, grpc::UNIMPLEMENTED) << path;
    return code != grpc::UNAUTHENTICATED && code != grpc::PERMISSION_DENIED;
  }

  // The status and the body of the answer. With a `body`, it is a POST.
  std::pair<int, std::string> Http(const std::string& target,
                                   const std::string& secret,
                                   const char* body = nullptr) {
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(),
                                                      curl_easy_cleanup);
    const std::string url =
        "http://" + front_->http_address().ToString() + target;
    curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
    if (!secret.empty()) {
      curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, secret.c_str());
    }
    if (body != nullptr) curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, body);
    std::string answer;
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &answer);
    curl_easy_setopt(
        curl.get(), CURLOPT_WRITEFUNCTION,
        +[](char* data, size_t, size_t size, void* text) {
          static_cast<std::string*>(text)->append(data, size);
          return size;
        });
    EXPECT_EQ(curl_easy_perform(curl.get()), CURLE_OK) << url;
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    return {static_cast<int>(status), answer};
  }

  static std::string Naming(const std::string& project) {
    v1::GetRunRequest request;
    request.set_project(project);
    return request.SerializeAsString();
  }

  std::unique_ptr<Daemon> front_;
  std::unique_ptr<Daemon> back_;
  std::shared_ptr<grpc::Channel> channel_;
};

TEST_F(AccessTest, EveryMethodAdmitsJustThoseWithItsRightInItsProject) {
  const std::map<v1::Right, std::string> secrets = {
      {v1::RIGHT_NONE, ""},
      {v1::RIGHT_READ, NewSecret("mine", v1::RIGHT_READ)},
      {v1::RIGHT_WRITE, NewSecret("mine", v1::RIGHT_WRITE)},
      {v1::RIGHT_TRIAGE, NewSecret("mine", v1::RIGHT_TRIAGE)},
      {v1::RIGHT_ADMIN, NewSecret("mine", v1::RIGHT_ADMIN)}};
  const std::vector<const MethodDescriptor*> methods = EveryMethod();
  EXPECT_EQ(methods.size(), IntendedRights().size());
  for (const MethodDescriptor* method : methods) {
    SCOPED_TRACE(method->name());
    ASSERT_TRUE(IntendedRights().contains(method->name()));
    const v1::Right needs = IntendedRights().at(method->name());
    EXPECT_FALSE(IsAdmitted(*method, "bw_made_up", Naming("open")));
    if (needs == v1::RIGHT_NONE) continue;
    // The authorizing proxy reads that field, and no other.
    ASSERT_EQ(method->input_type()->FindFieldByNumber(1)->name(), "project");
    for (const auto& [right, secret] : secrets) {
      SCOPED_TRACE(v1::Right_Name(right));
      EXPECT_EQ(IsAdmitted(*method, secret, Naming("mine")),
                IsMeantToPass(right, needs));
      EXPECT_FALSE(IsAdmitted(*method, secret, Naming("theirs")));
      EXPECT_FALSE(IsAdmitted(*method, secret, Naming("absent")));
      EXPECT_FALSE(
          IsAdmitted(*method, secret, Naming("mine") + Naming("theirs")));
      EXPECT_EQ(IsAdmitted(*method, secret, Naming("open")),
                needs == v1::RIGHT_READ);
    }
    EXPECT_EQ(IsAdmitted(*method, kOperatorSecret, Naming("theirs")),
              needs != v1::RIGHT_SERVICE);
  }
}

TEST_F(AccessTest, EveryHttpAddressAdmitsJustThoseWithItsRightInItsProject) {
  const std::map<v1::Right, std::string> secrets = {
      {v1::RIGHT_NONE, ""},
      {v1::RIGHT_READ, NewSecret("mine", v1::RIGHT_READ)},
      {v1::RIGHT_WRITE, NewSecret("mine", v1::RIGHT_WRITE)},
      {v1::RIGHT_TRIAGE, NewSecret("mine", v1::RIGHT_TRIAGE)},
      {v1::RIGHT_ADMIN, NewSecret("mine", v1::RIGHT_ADMIN)}};
  std::map<std::string, v1::Right> intended = {
      {"/api/v1/history.csv", v1::RIGHT_READ},
      {"/api/v1/results", v1::RIGHT_WRITE},
      {"/api/v1/runs.csv", v1::RIGHT_READ}};
  for (const MethodDescriptor* method : EveryMethod()) {
    const std::string path = absl::StrCat(
        "/api/", method->service()->full_name(), "/", method->name());
    if (const v1::Right needs = IntendedRights().at(method->name());
        needs != v1::RIGHT_SERVICE) {
      intended[path] = needs;
    } else {
      EXPECT_EQ(Http(path, kOperatorSecret, "{}").first, 404) << path;
    }
  }
  // The description is made from the list that requests are routed by.
  const nlohmann::json served =
      nlohmann::json::parse(Http("/api/openapi.json", "").second)["paths"];
  EXPECT_EQ(served.size(), intended.size());
  for (const auto& entry : intended) {
    const std::string& path = entry.first;
    const v1::Right needs = entry.second;
    SCOPED_TRACE(path);
    ASSERT_TRUE(served.contains(path));
    const auto is_admitted = [&](const std::string& secret,
                                 const std::string& project) {
      const std::string body =
          absl::StrCat(R"({"project": ")", project, R"("})");
      const int status =
          Http(path.starts_with("/api/v1/")
                   ? absl::StrCat(path, "?project=", project)
                   : path,
               secret, served[path].contains("post") ? body.c_str() : nullptr)
              .first;
      EXPECT_THAT(status, testing::AnyOf(200, 400, 401, 403, 404, 409));
      return status != 401 && status != 403;
    };
    EXPECT_FALSE(is_admitted("bw_made_up", "open"));
    if (needs == v1::RIGHT_NONE) continue;
    for (const auto& [right, secret] : secrets) {
      SCOPED_TRACE(v1::Right_Name(right));
      EXPECT_EQ(is_admitted(secret, "mine"), IsMeantToPass(right, needs));
      EXPECT_FALSE(is_admitted(secret, "theirs"));
      EXPECT_FALSE(is_admitted(secret, "absent"));
      EXPECT_EQ(is_admitted(secret, "open"), needs == v1::RIGHT_READ);
    }
    EXPECT_TRUE(is_admitted(kOperatorSecret, "theirs"));
  }
}

TEST_F(AccessTest, IdsAndListsDoNotLeadIntoAnotherProject) {
  NewSecret("theirs", v1::RIGHT_READ);
  client::Client mine = As(NewSecret("mine", v1::RIGHT_ADMIN), "mine");
  ASSERT_OK_AND_ASSIGN(const auto runs,
                       As(kOperatorSecret, "theirs").ListRuns({}, 1));
  const std::string their_run = absl::StrCat("run_id: ", runs.runs(0).id());
  const auto refusal = [](const auto& answer) {
    return answer.status().code();
  };
  constexpr auto kNotFound = absl::StatusCode::kNotFound;
  EXPECT_EQ(refusal(mine.GetRun(runs.runs(0).id())), kNotFound);
  EXPECT_EQ(
      refusal(mine.Compare(test::FromText<v1::CompareRequest>(their_run))),
      kNotFound);
  EXPECT_EQ(refusal(mine.Call<v1::RevokeTokenResponse>(
                test::FromText<v1::RevokeTokenRequest>("token_id: 1"))),
            kNotFound);

  const auto names = [](client::Client& api) {
    std::string joined;
    const auto list = api.ListProjects();
    for (const v1::Project& project : list.value().projects())
      joined += project.name() + " ";
    return joined;
  };
  client::Client anonymous = As("", "mine");
  client::Client all = As(kOperatorSecret, "mine");
  EXPECT_EQ(names(mine), "mine open ");
  EXPECT_EQ(names(anonymous), "open ");
  EXPECT_EQ(names(all), "mine open theirs ");
}

TEST_F(AccessTest, ATokenStaysTiedToItsEnvironmentWhenForwarded) {
  const std::string secret = NewSecret("mine", v1::RIGHT_WRITE, "pi \u00e9");
  EXPECT_OK(Submit(As(secret, "mine"), "pi \u00e9"));
  EXPECT_EQ(model::ReasonOf(Submit(As(secret, "mine"), "lab")),
            "WRONG_ENVIRONMENT");
}

TEST_F(AccessTest, NoRouteShowsAPrivateProjectToOthers) {
  const std::string stranger = NewSecret("mine", v1::RIGHT_ADMIN);
  const std::string member = NewSecret("theirs", v1::RIGHT_READ);
  for (const runtime::HttpRoute& route : front_->routes()) {
    SCOPED_TRACE(route.path);
    // The tests above walk what is under it.
    if (route.path == "/api/") continue;
    // It answers with nothing but whether an event was signed.
    if (route.path == "/hooks/forge") continue;
    const auto get = [&](const std::string& project,
                         const std::string& secret) {
      return route.handler({{{"project", project},
                             {"id", "1"},
                             {"pr", "1"},
                             {"head", "c"},
                             {"benchmark", project + "-benchmark"}},
                            secret});
    };
    // The empty path stands for every unknown address.
    if (route.path == "/healthz" || route.path == "/" || route.path.empty() ||
        route.path.starts_with("/client/")) {
      EXPECT_THAT(get("mine", stranger).body,
                  testing::Not(testing::HasSubstr("theirs")));
      continue;
    }
    if (route.path == "/badge.svg") {
      EXPECT_EQ(get("theirs", "").body, get("absent", "").body);
      EXPECT_EQ(get("theirs", stranger).body, get("absent", "").body);
      continue;
    }
    EXPECT_EQ(get("theirs", "").status, 401);
    EXPECT_THAT(get("theirs", stranger).status, testing::AnyOf(401, 403));
    EXPECT_THAT(get("theirs", kOperatorSecret).status,
                testing::AnyOf(200, 404));
    if (route.path == "/metrics") continue;
    EXPECT_THAT(get("theirs", member).status, testing::AnyOf(200, 404));
    EXPECT_THAT(get("open", "").status, testing::AnyOf(200, 404));
  }
}

}  // namespace
}  // namespace benchwatch::daemon
