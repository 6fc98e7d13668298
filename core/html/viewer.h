// Who is looking at a served page, and what became of the form that they sent.
#ifndef CORE_HTML_VIEWER_H_
#define CORE_HTML_VIEWER_H_

#include <map>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::html {

// The values of the field "form", by which each form names itself.
inline constexpr char kSignInForm[] = "sign-in";
inline constexpr char kSignOutForm[] = "sign-out";
inline constexpr char kDecisionForm[] = "decide";
inline constexpr char kExclusionForm[] = "exclude";
inline constexpr char kRestorationForm[] = "restore";

// As a decision's word: the earlier decision stands.
inline constexpr char kNoDecision[] = "none";

// The fields of a form that was posted.
struct PostedForm {
  // Empty if there is no such field.
  std::string operator[](const std::string& name) const {
    const auto found = fields.find(name);
    return found == fields.end() ? "" : found->second;
  }

  std::map<std::string, std::string> fields;
};

struct Viewer {
  bool WasRefused(absl::string_view form) const {
    return !refusal.empty() && refused["form"] == form;
  }

  bool may_triage = false;
  // Empty without a token.
  std::string token_name;
  // False if the browser sends the token as a password, which no page can end.
  bool can_sign_out = false;
  // The name that they gave last, or else the token's.
  std::string author;
  // Why their form was refused, in sentences. Empty if none was.
  std::string refusal;
  PostedForm refused;
};

}  // namespace benchwatch::html

#endif  // CORE_HTML_VIEWER_H_
