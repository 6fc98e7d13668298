// Loads a series' page from a server: a stretch of its history, and what may
// lie over it.
#ifndef API_PAGES_SERIES_LOADER_H_
#define API_PAGES_SERIES_LOADER_H_

#include "absl/status/statusor.h"
#include "api/pages/api_source.h"
#include "core/html/pages/series_page.h"

namespace benchwatch::pages {

// Finds the series as ApiSource::FindSeries does. NotFound if there is none.
absl::StatusOr<html::Histories> LoadSeriesView(ApiSource& source,
                                               const v1::Series& wanted,
                                               const html::SeriesView& view);

}  // namespace benchwatch::pages

#endif  // API_PAGES_SERIES_LOADER_H_
