// A history that was read from files, as a server would present it.
#ifndef CLIENTS_PAGES_LOCAL_OVERVIEW_H_
#define CLIENTS_PAGES_LOCAL_OVERVIEW_H_

#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "clients/pages/gatherer.h"
#include "core/html/pages/project_page.h"

namespace benchwatch::pages {

// `list` holds just the series that the scope's names choose. Of more than its
// limit, those with the newest findings stay. Incidents are numbered from the
// oldest.
html::Overview MakeLocalOverview(v1::ListHistoriesResponse list,
                                 v1::Detection detection,
                                 const ReportScope& scope);

}  // namespace benchwatch::pages

#endif  // CLIENTS_PAGES_LOCAL_OVERVIEW_H_
