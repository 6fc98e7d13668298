#include "core/model/unnamed_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace benchwatch::model {

OpenFile OpenUnnamedFile(const std::string& folder) {
  int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    // NFS, for one, lacks O_TMPFILE.
    std::string path = folder + "/.benchwatch-XXXXXX";
    descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) return nullptr;
    unlink(path.c_str());
  }
  return OpenFile(fdopen(descriptor, "w+"));
}

}  // namespace benchwatch::model
