#include "core/html/pages/compare_form.h"

#include "core/html/layout.h"
#include "core/html/markup.h"

namespace benchwatch::html {
namespace {

Html CompareField(const Html& label, Attributes input) {
  return Box("label", "field",
             {Tag("span", {}, label), EmptyTag("input", input)});
}

}  // namespace

std::string CompareFormPage(const Site& site,
                            const v1::ListBranchesResponse& branches) {
  Html suggestions;
  std::string head = site.branch;
  for (const v1::Branch& branch : branches.branches()) {
    suggestions += Tag("option", {{"value", branch.name()}}, {});
    if (head.empty() && branch.is_default()) head = branch.name();
  }
  const Html fields = {
      CompareField("Base", {{"name", "base"},
                            {"list", "revisions"},
                            {"placeholder", "such as v1.9"},
                            {"autocapitalize", "none"}}),
      CompareField("Head", {{"name", "head"},
                            {"list", "revisions"},
                            {"value", head},
                            {"required", "required"},
                            {"autocapitalize", "none"}}),
      CompareField("Suite", {{"name", "suite"},
                             {"placeholder", "all"},
                             {"autocapitalize", "none"}}),
      CompareField("Environment", {{"name", "environment"},
                                   {"placeholder", "all"},
                                   {"autocapitalize", "none"}})};
  const Html form = Tag(
      "form", {{"action", "comparison"}, {"class", "post card"}},
      {HiddenInputs({{"project", site.project}}), Box("div", "fields", fields),
       Tag("datalist", {{"id", "revisions"}}, suggestions),
       Tag("button", {{"class", "primary"}}, "Compare")});
  return Document(
      site, "Compare",
      {Heading("Compare",
               "Base and head are each a commit, a tag or a branch."),
       form,
       Remark(
           "Each is judged by its level, which takes in the commits around it. "
           "With no base, the head's own runs are judged against what came "
           "before.")});
}

}  // namespace benchwatch::html
