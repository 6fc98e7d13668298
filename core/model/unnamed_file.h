// Files without a name, which vanish with the process however it ends.
#ifndef CORE_MODEL_UNNAMED_FILE_H_
#define CORE_MODEL_UNNAMED_FILE_H_

#include <cstdio>
#include <memory>
#include <string>

namespace benchwatch::model {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

// An empty file on the disk of `folder`, to write and read. Null, with errno
// set, on failure. Where the file system allows it, linkat(2) can name it.
OpenFile OpenUnnamedFile(const std::string& folder);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_UNNAMED_FILE_H_
