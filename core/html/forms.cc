#include "core/html/forms.h"

#include "core/html/layout.h"

namespace benchwatch::html {
namespace {

constexpr char kFormStyles[] = R"css(
form.post { display: block; }
.fields {
  display: grid; gap: .5rem 1rem; margin: .6rem 0;
  grid-template-columns: repeat(auto-fit, minmax(min(11rem, 100%), 1fr));
}
.field { display: flex; flex-direction: column; gap: .1rem; min-width: 0; }
.field > span, .choices legend { color: var(--faint); font-size: .85rem; }
.field input, .field select { flex: none; width: 100%; }
.field select {
  font: inherit; color: inherit; background: var(--card); padding: .5rem;
  border: 1px solid var(--faint); border-radius: 6px;
}
.choices {
  display: grid; gap: .4rem 1rem; border: 0; padding: 0; margin: .6rem 0;
  grid-template-columns: repeat(auto-fit, minmax(min(13rem, 100%), 1fr));
}
.choices label { display: flex; gap: .5rem; align-items: start; cursor: pointer; }
.choices input { flex: none; margin: .3rem 0 0; accent-color: var(--accent); }
.choices small { display: block; color: var(--faint); }
button.primary {
  background: var(--accent); border-color: var(--accent); color: var(--card);
  font-weight: 600;
}
form.post + form.post, form.post + details { margin-top: .5rem; }
.sign-in { display: flex; gap: .5rem; max-width: 30rem; margin: .5rem 0; }
.card > details > summary { margin: .35rem 0; }
[role="alert"] > .banner { margin: 0 0 1.2rem; }
.account { margin-left: auto; position: relative; }
.account > summary { margin: 0; }
.account > .card {
  position: absolute; right: 0; z-index: 9; margin: .4rem 0;
  width: min(24rem, 100vw - 2.5rem); box-shadow: 0 4px 16px #0004;
}
@media print { .account, form.post { display: none; } }
)css";

Html SignInForm() {
  return PostForm(kSignInForm,
                  Box("div", "sign-in",
                      {EmptyTag("input", {{"type", "password"},
                                          {"name", "token"},
                                          {"required", "required"},
                                          {"placeholder", "Token"},
                                          {"aria-label", "Token"}}),
                       Tag("button", {{"class", "primary"}}, "Sign in")}));
}

// Where on the page the refused form is. Empty if it needs no link.
std::string PlaceOfRefusedForm(const Viewer& viewer) {
  return viewer.WasRefused(kDecisionForm)    ? "#triage"
         : viewer.WasRefused(kExclusionForm) ? "#exclude"
                                             : "";
}

Html DescribeRefusal(const Viewer& viewer, const Html& more) {
  return Tag("div", {{"role", "alert"}},
             Banner({viewer.WasRefused(kSignInForm) ? "✗ Not signed in"
                                                    : "✗ Nothing was saved",
                     report::Tone::kBad},
                    {Box("p", "", viewer.refusal), more}));
}

}  // namespace

Html FormStyles() { return Html::Verbatim(kFormStyles); }

Html PostForm(const char* name, const Html& content) {
  // A refusal is shown at the top.
  return Tag("form",
             {{"class", "post"}, {"method", "post"}, {"action", "#top"}},
             {HiddenInputs({{"form", name}}), content});
}

std::string ValueToShow(const Viewer& viewer, const char* form,
                        const std::string& field, const std::string& usual) {
  return viewer.WasRefused(form) ? viewer.refused[field] : usual;
}

Html TextField(const Html& label, const std::string& name,
               const std::string& value, bool required) {
  return Box("label", "field",
             {Tag("span", {}, label),
              EmptyTag("input", {{"name", name},
                                 {"value", value},
                                 {"required", required ? "required" : ""}})});
}

Html AccountMenu(const Site& site) {
  if (!site.viewer) return {};
  const Viewer& viewer = *site.viewer;
  // The server checks no tokens.
  if (viewer.may_triage && viewer.token_name.empty()) return {};
  const bool signed_in = !viewer.token_name.empty();
  const Html panel = {
      Box("p", "",
          !signed_in
              ? Html("Give a token of this project.")
              : Html{"You are signed in with the token ",
                     Box("code", "", viewer.token_name),
                     viewer.may_triage ? ", and may triage."
                                       : ", which has no triage rights here."}),
      SignInForm(),
      viewer.can_sign_out
          ? PostForm(kSignOutForm, Tag("button", {}, "Sign out"))
          : Html()};
  return Tag("details", {{"class", "account"}},
             {Tag("summary", {}, signed_in ? viewer.token_name : "Sign in"),
              Box("div", "card", panel)});
}

Html TriageRightNeeded(const Viewer& viewer, const std::string& deed) {
  return {
      Box("p", "",
          {"To ", deed, ", sign in with a token that has triage rights.",
           viewer.token_name.empty()
               ? Html()
               : Html{" Yours, ", Box("code", "", viewer.token_name),
                      ", lacks them."}}),
      SignInForm(),
      Remark({"An admin makes one with ",
              Box("code", "", "benchwatch token create NAME --rights triage"),
              "."})};
}

Html RefusalBanner(const Site& site) {
  if (!site.viewer || site.viewer->refusal.empty()) return {};
  const Viewer& viewer = *site.viewer;
  if (viewer.WasRefused(kSignInForm))
    return DescribeRefusal(viewer, SignInForm());
  const std::string place = PlaceOfRefusedForm(viewer);
  return DescribeRefusal(
      viewer,
      place.empty()
          ? Html()
          : Box("p", "", Link(place, "The form still has what you typed.")));
}

std::string RefusalPage(const Site& site) {
  const Viewer& viewer = *site.viewer;
  Html typed;
  for (const char* field : {"decision", "reason", "bug", "assignee"}) {
    const std::string value = viewer.refused[field];
    if (!value.empty()) typed += {Tag("dt", {}, field), Tag("dd", {}, value)};
  }
  return Document(
      {.project = site.project, .served = true}, "Refused",
      {DescribeRefusal(viewer, viewer.may_triage ? Html() : SignInForm()),
       Section("What you typed", Box("dl", "card", typed))});
}

}  // namespace benchwatch::html
