// Recognising secrets, and masking them in text that is stored or shown.
#ifndef CORE_SECRETS_SECRETS_H_
#define CORE_SECRETS_SECRETS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace benchwatch::secrets {

// The client's own token.
inline constexpr char kTokenVariable[] = "BENCHWATCH_TOKEN";

// The variables that would let a program act as the client. No measured program
// or git hook may inherit them.
std::vector<std::string> CredentialVariables();

// True if a variable of this name might hold a secret, as CACHE_KEY might.
bool MayNameSecret(const std::string& name);

// Replaces secrets by "***". It knows those that it has learned by their value,
// and others by their form, such as the password of a URL. Masking a text twice
// changes nothing more.
class Masker {
 public:
  // Has learned this process's environment variables.
  static const Masker& OfEnvironment();

  // Learns the value if the name says that it is a secret, and any secret in
  // it.
  void LearnVariable(const std::string& name, const std::string& value);
  // Learns what the words pass as `--password X`, `API_TOKEN=X` and the like.
  void LearnCommand(absl::Span<const std::string> words);

  // For what a program printed. Also masks what a cut has left of a secret.
  std::string MaskOutput(absl::string_view text) const;
  // For a command line or a link, which hold a secret whole or not at all.
  std::string MaskCommand(absl::string_view text) const;
  // For a name that someone chose. Masking could join two series there, so it
  // spares "Hash/password=long", and a password that is a word, as "postgres".
  std::string MaskName(absl::string_view text) const;

 private:
  // Which bytes of a text are secret. Empty while none is.
  using Marks = std::vector<bool>;

  void LearnValue(absl::string_view value);
  void LearnForms(absl::string_view text);
  Marks MarkWhole(absl::string_view text, bool is_name) const;
  void MarkPieces(absl::string_view text, Marks& marks) const;

  std::vector<std::string> values_;
  // Every stretch of a fixed length within those.
  absl::flat_hash_set<std::string> pieces_;
};

}  // namespace benchwatch::secrets

#endif  // CORE_SECRETS_SECRETS_H_
