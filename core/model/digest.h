// SHA-256 over a sequence of fields.
#ifndef CORE_MODEL_DIGEST_H_
#define CORE_MODEL_DIGEST_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"

struct evp_md_ctx_st;

namespace benchwatch::model {

// Different sequences give different digests, on every architecture the same.
// Digests are stored, so the encoding is frozen.
class Digest {
 public:
  Digest();

  Digest& AddText(absl::string_view text);
  Digest& AddInteger(int64_t number);
  Digest& AddReal(double number);

  // The first 128 bits in hexadecimal. Nothing may be added afterwards.
  std::string Finish();

 private:
  void Flush();

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  std::string pending_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_DIGEST_H_
