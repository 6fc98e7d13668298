#include "core/html/pages/triage_forms.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/forms.h"
#include "core/html/layout.h"
#include "core/html/pages/run_page.h"
#include "core/html/references.h"
#include "core/model/triage.h"
#include "core/report/incident_sentences.h"
#include "core/report/links.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// What a decision is about.
struct TriageSubject {
  // The hidden fields that name it.
  FormFields identity;
  model::TriageState state;
  bool is_pull_request = false;
  // False where there is no slowdown to accept.
  bool has_slowdown = true;
  bool needs_decision = false;
};

struct DecisionChoice {
  // As in model::kDecisionWords, or kNoDecision.
  const char* word;
  const char* label;
  const char* meaning;
};

std::vector<DecisionChoice> ChoicesFor(const TriageSubject& subject) {
  const bool pull = subject.is_pull_request;
  std::vector<DecisionChoice> choices;
  if (subject.has_slowdown) {
    choices = {{"acknowledge", "Acknowledge",
                pull ? "Someone is on it. The check stays red."
                     : "It is real, and someone is on it."},
               {"accept", "Accept",
                pull ? "It is intended. The check turns green."
                     : "It is real and intended."},
               {"noise", "Noise",
                pull ? "Not the code. Green until the next push."
                     : "The code did not cause it."}};
  }
  if (model::IsDecided(subject.state.disposition))
    choices.push_back({"reopen", "Reopen", "Undo the decision."});
  if (!choices.empty()) {
    choices.push_back(
        {kNoDecision, "No new decision", "Only assign, or link a bug."});
  }
  return choices;
}

Html DecisionRadios(const TriageSubject& subject, const std::string& chosen) {
  Html radios;
  for (const auto& [word, label, meaning] : ChoicesFor(subject)) {
    radios +=
        Tag("label", {},
            {EmptyTag("input", {{"type", "radio"},
                                {"name", "decision"},
                                {"value", word},
                                {"checked", word == chosen ? "checked" : ""}}),
             Tag("span", {}, {label, Tag("small", {}, meaning)})});
  }
  if (radios.empty()) return {};
  return Tag("fieldset", {{"class", "choices"}, {"aria-label", "Decision"}},
             radios);
}

Html DecisionForm(const Viewer& viewer, const TriageSubject& subject) {
  const auto value = [&viewer](const char* field, const std::string& usual) {
    return ValueToShow(viewer, kDecisionForm, field, usual);
  };
  const std::string& assignee = subject.state.assignee;
  return PostForm(
      kDecisionForm,
      {HiddenInputs(subject.identity),
       // So that an untouched field does not undo another's assignment.
       HiddenInputs({{"assigned", value("assigned", assignee)}}),
       DecisionRadios(subject, value("decision", "")),
       TextField(subject.has_slowdown
                     ? "Reason (needed to accept, and for noise)"
                     : "Reason",
                 "reason", value("reason", "")),
       Box("div", "fields",
           {TextField("Bug (its number or address)", "bug", value("bug", "")),
            TextField("Assignee", "assignee", value("assignee", assignee)),
            TextField("Your name", "author", value("author", viewer.author),
                      /*required=*/true)}),
       Tag("button", {{"class", "primary"}}, "Save")});
}

// Folded away unless it is `open`.
Html Disclosure(const Html& summary, bool open, const Html& content) {
  return Tag("details", {{"open", open ? "open" : ""}},
             {Tag("summary", {}, summary), content});
}

// `form` for those who may use it or have just tried to, and for those who may
// not, what they need.
Html FormOrRemedy(const Viewer& viewer, const char* name, const Html& form,
                  const std::string& deed) {
  return {viewer.may_triage ? Html() : TriageRightNeeded(viewer, deed),
          viewer.may_triage || viewer.WasRefused(name) ? form : Html()};
}

Html TriageCard(const Site& site, const TriageSubject& subject) {
  const Viewer& viewer = *site.viewer;
  const model::TriageState& state = subject.state;
  const Html facts = JoinHtmlFacts(
      {subject.needs_decision ? Box("span", "caution", "needs a decision")
                              : report::DispositionWords(state.disposition),
       state.assignee.empty() ? "unassigned" : "assigned to " + state.assignee,
       state.bug.empty() ? Html() : Html{"bug ", BugLink(site, state.bug)}});
  return Tag(
      "div", {{"class", "card"}, {"id", "triage"}},
      {Box("h3", "", {"Triage ", Box("span", "faint", facts)}),
       Disclosure(
           model::IsDecided(state.disposition)
               ? "Change the decision or the assignee"
               : "Decide or assign",
           subject.needs_decision || viewer.WasRefused(kDecisionForm),
           FormOrRemedy(viewer, kDecisionForm, DecisionForm(viewer, subject),
                        "decide or assign"))});
}

// Nothing if all of `runs` are excluded.
Html ExclusionForm(const Viewer& viewer, const model::Runs& runs) {
  const auto value = [&viewer](const char* field, const std::string& usual) {
    return ValueToShow(viewer, kExclusionForm, field, usual);
  };
  Html options;
  for (const v1::Run& run : runs) {
    if (run.has_exclusion()) continue;
    const std::string id = absl::StrCat(run.id());
    options += Tag(
        "option",
        {{"value", id}, {"selected", id == value("run", "") ? "selected" : ""}},
        report::JoinFacts({id, run.environment(), run.job()}));
  }
  if (options.empty()) return {};
  return PostForm(
      kExclusionForm,
      {Remark("It then counts in no history and no verdict. It stays stored, "
              "and can be included again."),
       Box("div", "fields",
           {Box("label", "field",
                {Tag("span", {}, "Run"),
                 Tag("select", {{"name", "run"}}, options)}),
            TextField("Reason", "reason", value("reason", ""),
                      /*required=*/true),
            TextField("Your name", "author", value("author", viewer.author),
                      /*required=*/true)}),
       Tag("button", {{"class", "primary"}}, "Exclude")});
}

Html RestorationForms(const model::Runs& runs) {
  Html forms;
  for (const v1::Run& run : runs) {
    if (!run.has_exclusion()) continue;
    const std::string id = absl::StrCat(run.id());
    forms += PostForm(kRestorationForm,
                      {HiddenInputs({{"run", id}}),
                       Tag("button", {}, {"Include run ", id, " again"})});
  }
  return forms;
}

}  // namespace

Html IncidentTriageCard(const Site& site, const v1::Incident& incident) {
  if (!site.viewer) return {};
  return TriageCard(
      site, {.identity = {{"incident", absl::StrCat(incident.id())}},
             .state = model::TriageState(incident.triage()),
             .needs_decision = incident.state() == v1::STATE_OPEN &&
                               !model::IsDecided(incident.disposition())});
}

Html ComparisonTriageCard(const Site& site, const v1::Comparison& comparison,
                          bool whole) {
  if (!site.viewer) return {};
  const int number = comparison.pull_request();
  const bool is_slower = report::IsSlowdown(comparison.verdict());
  if (number == 0) {
    if (!is_slower) return {};
    return Box("p", "card",
               {"If this slowdown lasts on a tracked branch, it becomes an "
                "incident. Decide about that in ",
                Link(report::ProjectLink(site.project, site.branch),
                     "the project's queue"),
                "."});
  }
  if (!whole) {
    return Box("p", "card",
               {"A decision covers all environments, against the pull "
                "request's own base. ",
                Link(report::PullRequestLink(site.project, number,
                                             comparison.head_commit()) +
                         "#triage",
                     "Decide on that comparison.")});
  }
  const model::TriageState state(comparison.triage());
  const bool has_slowdown =
      is_slower || report::HasAcceptedRow(comparison) ||
      std::ranges::any_of(comparison.rows(), report::IsSlowdown,
                          &v1::Row::verdict);
  // With the head, so that no one accepts a later push unseen.
  return TriageCard(site, {.identity = {{"pr", absl::StrCat(number)},
                                        {"head", comparison.head_commit()}},
                           .state = state,
                           .is_pull_request = true,
                           .has_slowdown = has_slowdown,
                           .needs_decision = report::PullRequestNeedsDecision(
                               comparison.verdict(), state.disposition)});
}

Html ExclusionCard(const Site& site, const model::Runs& runs) {
  if (!site.viewer || runs.empty()) return {};
  const Viewer& viewer = *site.viewer;
  const Html exclusion = ExclusionForm(viewer, runs);
  Html content = viewer.may_triage ? RestorationForms(runs) : Html();
  if (!exclusion.empty() || !viewer.may_triage) {
    content += Disclosure(exclusion.empty()  ? "Include a run again"
                          : runs.size() == 1 ? "Exclude this run"
                                             : "Exclude a run",
                          viewer.WasRefused(kExclusionForm),
                          FormOrRemedy(viewer, kExclusionForm, exclusion,
                                       "exclude a run or include it again"));
  }
  return Tag("div", {{"class", "card"}, {"id", "exclude"}}, content);
}

Html ExclusionCard(const Site& site, const v1::Run& run) {
  // Its measurements may be many, and are not copied.
  model::Runs runs;
  v1::Run& header = *runs.Add();
  header.set_id(run.id());
  header.set_environment(run.environment());
  header.set_job(run.job());
  if (run.has_exclusion()) *header.mutable_exclusion() = run.exclusion();
  return ExclusionCard(site, runs);
}

Html RunsSection(const Site& site, const Html& title, const model::Runs& runs) {
  if (runs.empty()) return {};
  return Tag("div", {{"id", "runs"}},
             Section(title, {RunTable(site, runs), ExclusionCard(site, runs)}));
}

}  // namespace benchwatch::html
