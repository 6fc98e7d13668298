// Puts series' names in Unicode's normal form C, so that a name is one series
// however its accents are encoded.
#ifndef CORE_MODEL_NORMAL_NAMES_H_
#define CORE_MODEL_NORMAL_NAMES_H_

#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::model {

// Changes the fields that SeriesKey reads.
void NormalizeNames(v1::Series* series);

// The same for each measurement. Call NormalizeRun after it, to merge those
// that now have one name.
void NormalizeNames(v1::Run* run);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NORMAL_NAMES_H_
