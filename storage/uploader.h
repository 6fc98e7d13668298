// Who brings runs, as far as storing them depends on it.
#ifndef STORAGE_UPLOADER_H_
#define STORAGE_UPLOADER_H_

#include <functional>
#include <string>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::storage {

struct Uploader {
  // Whether its runs may replace a commit's parents, or the default branch.
  bool may_overrule = true;
  // Hears of each run that contradicts what is stored.
  std::function<void(const v1::Run&, const std::string&)> warn =
      [](const v1::Run&, const std::string&) {};
};

}  // namespace benchwatch::storage

#endif  // STORAGE_UPLOADER_H_
