// Commits, ranges, pull requests, runs, jobs and bugs, as links. Each is plain
// text where there is nothing to lead to.
#ifndef CORE_HTML_REFERENCES_H_
#define CORE_HTML_REFERENCES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/report/text.h"

namespace benchwatch::html {

// The short revision. It leads to the forge, or else to the server's own page
// about it. Its subject and author are the tooltip, if the site knows them.
Html CommitLink(const Site& site, const std::string& revision);

// CommitLink, followed by the subject and author that the site knows.
Html CommitWithSubject(const Site& site, const std::string& revision);

// "base..head". It leads to the diff, or else to the server's own list.
Html RangeLink(const Site& site, const std::string& base,
               const std::string& head);

// A table of the commits after `base` up to `head`, and a link to their diff.
// Unless the site knows the range, that is just `head`.
Html CommitList(const Site& site, const std::string& base,
                const std::string& head);

// "#42 on GitHub", which leads there. Nothing if the repository is not known.
Html PullRequestOnForge(const Site& site, int number);

// `label` as a link to the run's page.
Html RunLink(const Site& site, int64_t run_id, const Html& label);

// The name of the run's CI job. Nothing if it has neither name nor address.
Html JobLink(const v1::Run& run);

// `bug` is as in Triage.
Html BugLink(const Site& site, const std::string& bug);

// A sentence in which these are links: the commits that the site knows, ranges
// of them, "incident 3", "run 7", "pull request 42", "#42" and web addresses.
Html LinkMentions(const Site& site, const report::Text& sentence);

// A paragraph for each, with its mentions as links.
Html LinkedParagraphs(const Site& site,
                      const std::vector<report::Text>& paragraphs);

// report::DescribeOrigin of a Finding or an Incident, with its link.
template <typename Placed>
Html OriginLink(const Site& site, const Placed& placed) {
  return placed.has_rerun_time() ? Html("no commit")
                                 : CommitLink(site, placed.commit());
}

}  // namespace benchwatch::html

#endif  // CORE_HTML_REFERENCES_H_
