#include "core/report/forge_links.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/report/characters.h"
#include "re2/re2.h"

namespace benchwatch::report {
namespace {

std::string ForgeOfHost(const std::string& url) {
  static constexpr LazyRE2 kHost = {R"(://([^/:]+))"};
  std::string host;
  RE2::PartialMatch(url, *kHost, &host);
  absl::AsciiStrToLower(&host);
  if (host.starts_with("github.") || host.ends_with(".ghe.com"))
    return "github";
  if (host.starts_with("gitlab.")) return "gitlab";
  const bool gitea = host.starts_with("gitea.") ||
                     host.starts_with("forgejo.") || host == "codeberg.org";
  return gitea ? "gitea" : "";
}

bool IsGitHash(absl::string_view revision) {
  return revision.size() >= 7 && revision.size() <= 64 &&
         std::ranges::all_of(revision, absl::ascii_isxdigit);
}

std::string NamedLink(const v1::Run& run, const std::string& name) {
  const auto found = run.links().find(name);
  return found == run.links().end() ? "" : WebAddress(found->second);
}

}  // namespace

std::string WebAddress(absl::string_view text) {
  // A browser takes a backslash for a slash.
  static constexpr LazyRE2 kAddress = {
      R"(((?i:https?)://)(?:[^/?#\\ ]*@)?([^/?#@\\ ]+(?:[/?#][^\\ ]*)?))"};
  const std::string whole(text);
  std::string scheme;
  std::string rest;
  if (!RE2::FullMatch(whole, *kAddress, &scheme, &rest) ||
      Printable(whole) != whole) {
    return "";
  }
  return absl::AsciiStrToLower(scheme) + rest;
}

std::string JobAddress(const v1::Run& run) { return NamedLink(run, "job"); }

std::string AddressOfRemote(absl::string_view remote) {
  // The port of SSH says nothing about that of HTTPS.
  static constexpr LazyRE2 kSsh = {
      R"((?:ssh|git)://(?:[^/@]+@)?([^/:]+)(?::\d+)?/(.+))"};
  static constexpr LazyRE2 kScp = {R"((?:[^/@]+@)?([^/:]+):([^/].*))"};
  const std::string text(remote);
  std::string host;
  std::string path;
  const bool by_ssh = RE2::FullMatch(text, *kSsh, &host, &path) ||
                      RE2::FullMatch(text, *kScp, &host, &path);
  const ForgeLinks links(
      "", by_ssh ? absl::StrCat("https://", host, "/", path) : text);
  return links.forge().empty() ? "" : links.url();
}

ForgeLinks::ForgeLinks(absl::string_view forge, absl::string_view url)
    : url_(WebAddress(url)) {
  url_.resize(std::min(url_.size(), url_.find_first_of("?#")));
  while (url_.ends_with('/')) url_.pop_back();
  url_ = std::string(absl::StripSuffix(url_, ".git"));
  if (url_.empty()) return;
  forge_ = forge.empty() ? ForgeOfHost(url_) : std::string(forge);
}

ForgeLinks ForgeLinks::OfRun(const v1::Run& run) {
  static constexpr LazyRE2 kJob = {
      R"((https?://[^?#]+)/(actions/runs|-/jobs|-/pipelines)/\d+.*)"};
  std::string url;
  std::string kind;
  RE2::FullMatch(JobAddress(run), *kJob, &url, &kind);
  const std::string named = NamedLink(run, "repository");
  const bool gitlab =
      kind.starts_with("-/") && (named.empty() || named.starts_with(url));
  return {gitlab ? "gitlab" : "", named.empty() ? url : named};
}

ForgeLinks ForgeLinks::OfRuns(const model::Runs& runs) {
  for (const v1::Run& run : runs) {
    if (run.links().empty()) continue;
    if (ForgeLinks links = OfRun(run); !links.empty()) return links;
  }
  return {};
}

std::string ForgeLinks::Page(absl::string_view kind,
                             absl::string_view name) const {
  if (empty()) return "";
  return absl::StrCat(url_, forge_ == "gitlab" ? "/-/" : "/", kind, "/", name);
}

std::string ForgeLinks::Commit(absl::string_view revision) const {
  return IsGitHash(revision) ? Page("commit", revision) : "";
}

std::string ForgeLinks::Diff(absl::string_view base,
                             absl::string_view head) const {
  if (!IsGitHash(base) || !IsGitHash(head)) return "";
  return Page("compare", absl::StrCat(base, "...", head));
}

std::string ForgeLinks::PullRequest(int number) const {
  if (number <= 0) return "";
  // GitHub and Gitea both redirect from an issue to its number's pull request.
  const char* kind = forge_ == "github"   ? "pull"
                     : forge_ == "gitlab" ? "merge_requests"
                     : forge_ == "gitea"  ? "pulls"
                                          : "issues";
  return Page(kind, absl::StrCat(number));
}

std::string ForgeLinks::Bug(absl::string_view bug) const {
  const absl::string_view number = absl::StripPrefix(bug, "#");
  return !number.empty() && std::ranges::all_of(number, absl::ascii_isdigit)
             ? Page("issues", number)
             : WebAddress(bug);
}

}  // namespace benchwatch::report
