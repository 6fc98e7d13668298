// One stored run, and the runs of a commit.
#ifndef CORE_HTML_PAGES_RUN_PAGE_H_
#define CORE_HTML_PAGES_RUN_PAGE_H_

#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/model/history.h"

namespace benchwatch::html {

// report::MakeRunTable, with links to each run, commit, pull request and job.
Html RunTable(const Site& site, const model::Runs& runs);

// Where and how it ran, and its results: those whose names have the words of
// `find`. Of very many it lists the failures and the first of the others.
std::string RunPage(Site site, v1::Run run, const std::string& find);

// CommitList as a page. `runs` are those of `head`.
std::string CommitsPage(const Site& site, const std::string& base,
                        const std::string& head,
                        const v1::ListRunsResponse& runs);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_RUN_PAGE_H_
