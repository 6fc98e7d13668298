#include "services/ingestion/access_service.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/access.grpc.pb.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "services/runtime/log.h"
#include "services/runtime/secrets.h"
#include "storage/projects/tokens.h"

namespace benchwatch::ingestion {
namespace {

absl::Status ValidateToken(const v1::Token& token, bool is_first) {
  const auto is_name = [](const std::string& text) {
    return text.size() <= model::kMaxNameBytes && model::IsStorableText(text);
  };
  if (token.name().empty() || !is_name(token.name()) ||
      !is_name(token.environment())) {
    return absl::InvalidArgumentError(
        absl::StrCat("a token needs a name, and its name and environment must "
                     "each be text of at most ",
                     model::kMaxNameBytes, " bytes"));
  }
  if (token.right() != v1::RIGHT_READ && token.right() != v1::RIGHT_WRITE &&
      token.right() != v1::RIGHT_TRIAGE && token.right() != v1::RIGHT_ADMIN) {
    return absl::InvalidArgumentError(
        "a token's right must be read, write, triage or admin");
  }
  if (!token.environment().empty() && token.right() != v1::RIGHT_WRITE) {
    return absl::InvalidArgumentError(
        "only a token with write rights can be tied to an environment; give "
        "--rights write, or no environment");
  }
  const absl::Time end = model::FromProto(token.expire_time());
  if (token.has_expire_time() &&
      (end <= absl::Now() ||
       absl::ToCivilYear(end, absl::UTCTimeZone()).year() > 9999)) {
    return absl::InvalidArgumentError(
        "a token must expire in the future, and before the year 10000");
  }
  if (is_first && token.right() != v1::RIGHT_ADMIN) {
    return model::WithReason(
        absl::FailedPreconditionError(
            "the first token must have admin rights, because the server then "
            "starts to check tokens and only an admin can create more; give "
            "--rights admin"),
        "FIRST_TOKEN_NOT_ADMIN");
  }
  return absl::OkStatus();
}

void LogTokenChange(const char* message, const std::string& project,
                    const v1::Token& token, const runtime::Caller& caller) {
  runtime::Log(runtime::Severity::kInfo, message,
               {{"project", project},
                {"name", token.name()},
                {"by", caller.token_name}});
}

class AccessService final : public v1::AccessService::Service {
 public:
  explicit AccessService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status CreateToken(grpc::ServerContext* context,
                           const v1::CreateTokenRequest* request,
                           v1::CreateTokenResponse* response) override {
    const absl::Status status = Create(*request, *response);
    if (status.ok()) {
      LogTokenChange("token made", request->project(), response->token(),
                     runtime::CallerOf(*context));
    }
    return runtime::Answer(context, status);
  }

  grpc::Status ListTokens(grpc::ServerContext* context,
                          const v1::ListTokensRequest* request,
                          v1::ListTokensResponse* response) override {
    return runtime::Answer(context, List(*request, *response));
  }

  grpc::Status RevokeToken(grpc::ServerContext* context,
                           const v1::RevokeTokenRequest* request,
                           v1::RevokeTokenResponse* response) override {
    const absl::Status status = Revoke(*request, *response->mutable_token());
    if (status.ok()) {
      LogTokenChange("token revoked", request->project(), response->token(),
                     runtime::CallerOf(*context));
    }
    return runtime::Answer(context, status);
  }

  grpc::Status SetVisibility(grpc::ServerContext* context,
                             const v1::SetVisibilityRequest* request,
                             v1::SetVisibilityResponse*) override {
    const auto write = [&](storage::Transaction& transaction,
                           const storage::Project& project) {
      return storage::SetPublic(transaction, project.id, request->public_());
    };
    return runtime::Answer(
        context,
        runtime::WriteProject(runtime_.database, request->project(), write));
  }

 private:
  absl::Status Create(const v1::CreateTokenRequest& request,
                      v1::CreateTokenResponse& response) {
    ASSIGN_OR_RETURN(const bool checks_tokens,
                     runtime_.authorizer.ChecksTokens());
    RETURN_IF_ERROR(
        ValidateToken(request.token(), /*is_first=*/!checks_tokens));
    ASSIGN_OR_RETURN(*response.mutable_secret(), runtime::MakeSecret());
    v1::Token& token = *response.mutable_token();
    token.set_name(request.token().name());
    token.set_right(request.token().right());
    token.set_environment(request.token().environment());
    if (request.token().has_expire_time()) {
      *token.mutable_expire_time() =
          model::ToProto(model::FromProto(request.token().expire_time()));
    }
    *token.mutable_create_time() = model::ToProto(absl::Now());
    return runtime_.database.Write(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(
              const storage::Project project,
              storage::FindOrCreateProject(transaction, request.project()));
          return storage::InsertToken(transaction, project.id,
                                      runtime::HashSecret(response.secret()),
                                      &token);
        });
  }

  absl::Status List(const v1::ListTokensRequest& request,
                    v1::ListTokensResponse& response) {
    ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
    const auto read = [&](storage::Transaction& transaction,
                          const storage::Project& project) -> absl::Status {
      ASSIGN_OR_RETURN(
          std::vector<v1::Token> tokens,
          storage::ListTokens(transaction, project.id, paging.from_id(),
                              paging.size() + 1));
      if (std::ssize(tokens) > paging.size()) {
        response.set_next_page_token(
            paging.Token({{.id = tokens.back().id()}}));
        tokens.pop_back();
      }
      response.mutable_tokens()->Assign(tokens.begin(), tokens.end());
      return absl::OkStatus();
    };
    return runtime::ReadProject(runtime_.database, request.project(), read);
  }

  absl::Status Revoke(const v1::RevokeTokenRequest& request, v1::Token& token) {
    const auto write = [&](storage::Transaction& transaction,
                           const storage::Project& project) -> absl::Status {
      ASSIGN_OR_RETURN(
          const std::vector<v1::Token> found,
          storage::ListTokens(transaction, project.id, request.token_id(), 1));
      if (found.empty() || found.front().id() != request.token_id()) {
        return model::WithReason(
            absl::NotFoundError(
                absl::StrCat("the project has no token ", request.token_id(),
                             "; `benchwatch token list` shows its tokens")),
            "TOKEN_NOT_FOUND");
      }
      token = found.front();
      if (token.has_revoke_time()) return absl::OkStatus();
      *token.mutable_revoke_time() = model::ToProto(absl::Now());
      return storage::RevokeToken(transaction, project.id, token);
    };
    return runtime::WriteProject(runtime_.database, request.project(), write);
  }

  runtime::Runtime& runtime_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAccessService(runtime::Runtime& runtime) {
  return std::make_unique<AccessService>(runtime);
}

}  // namespace benchwatch::ingestion
