#include "services/ingestion/projects.h"

#include <vector>

#include "services/runtime/rpc.h"

namespace benchwatch::ingestion {

absl::Status ListProjects(storage::Database& database,
                          const runtime::Caller& caller,
                          const v1::ListProjectsRequest& request,
                          v1::ListProjectsResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  return database.Read([&](storage::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(
        std::vector<storage::Project> projects,
        storage::ListProjects(transaction, caller.project, paging.from_id(),
                              paging.size() + 1));
    if (std::ssize(projects) > paging.size()) {
      projects.pop_back();
      response->set_next_page_token(
          paging.Token({{.id = paging.from_id() + paging.size()}}));
    }
    for (const storage::Project& project : projects) {
      v1::Project& listed = *response->add_projects();
      listed.set_name(project.name);
      listed.set_public_(project.is_public);
      listed.set_default_branch(project.default_branch);
    }
    return absl::OkStatus();
  });
}

}  // namespace benchwatch::ingestion
