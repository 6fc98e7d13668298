// SHA-256 over a sequence of fields.
#ifndef CORE_MODEL_DIGEST_H_
#define CORE_MODEL_DIGEST_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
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
  Digest& AddInteger(int64_t number) { return Add(&number, sizeof number); }
  Digest& AddReal(double number) {
    // Adding zero turns -0 into 0, which JSON does not keep apart.
    return AddInteger(std::bit_cast<int64_t>(number + 0.0));
  }

  // The first 128 bits in hexadecimal. Nothing may be added afterwards.
  std::string Finish();

 private:
  // Inlined, copying a number is one instruction.
  [[gnu::always_inline]] Digest& Add(const void* bytes, size_t size) {
    if (size > pending_.size() - used_) return FlushAnd(bytes, size);
    std::memcpy(pending_.data() + used_, bytes, size);
    used_ += size;
    return *this;
  }
  Digest& FlushAnd(const void* bytes, size_t size);

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  // A call into OpenSSL costs more than digesting a number.
  std::array<char, 1024> pending_{};
  size_t used_ = 0;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_DIGEST_H_
