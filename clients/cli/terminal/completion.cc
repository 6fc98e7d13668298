#include "clients/cli/terminal/completion.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "clients/cli/session.h"

namespace benchwatch::cli {
namespace {

bool TakesPath(const Flag& flag) {
  return absl::StrContains(flag.value_name, "FILE") ||
         absl::StrContains(flag.value_name, "DIR") ||
         absl::StrContains(flag.value_name, "PATH");
}

std::string FirstSentenceOf(const Flag& flag) {
  return absl::StrReplaceAll(flag.help.substr(0, flag.help.find(". ")),
                             {{"\n", " "}});
}

std::string SpacedWords(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ");
}

template <typename Named>
std::string SpacedNames(const std::vector<Named>& list) {
  return absl::StrJoin(list, " ", [](std::string* out, const Named& named) {
    *out += named.name;
  });
}

// The branches of a `case` on "COMMAND FLAG", for the flags that take a value.
std::string BashValueCases(const std::string& command,
                           const std::vector<Flag>& flags) {
  std::string cases;
  for (const Flag& flag : flags) {
    if (flag.value_name.empty()) continue;
    absl::StrAppend(&cases, "    ", command, "' ", flag.name,
                    "') words=", ShellWord(SpacedWords(flag.choices)),
                    TakesPath(flag) ? "" : " files=", " ;;\n");
  }
  return cases;
}

std::string ZshSpecs(const std::vector<Flag>& flags) {
  const auto escape = [](const std::string& text) {
    return absl::StrReplaceAll(
        text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
  };
  std::string specs;
  for (const Flag& flag : flags) {
    const bool has_value = !flag.value_name.empty();
    std::string spec = absl::StrCat("*", flag.name, has_value ? "=[" : "[",
                                    escape(FirstSentenceOf(flag)), "]");
    if (has_value) {
      absl::StrAppend(
          &spec, ":", escape(flag.value_name), ":",
          TakesPath(flag) ? "_files" : "(" + SpacedWords(flag.choices) + ")");
    }
    absl::StrAppend(&specs, " \\\n      ", ShellWord(spec));
  }
  return specs;
}

std::string FishWord(const std::string& text) {
  return absl::StrCat(
      "'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

std::string FishFlags(const std::string& start,
                      const std::vector<Flag>& flags) {
  std::string lines;
  for (const Flag& flag : flags) {
    absl::StrAppend(&lines, start, " -l ", flag.name.substr(2), " -d ",
                    FishWord(FirstSentenceOf(flag)));
    if (TakesPath(flag)) {
      lines += " -rF";
    } else if (!flag.value_name.empty()) {
      absl::StrAppend(&lines, " -xa ", FishWord(SpacedWords(flag.choices)));
    }
    lines += "\n";
  }
  return lines;
}

}  // namespace

std::string BashCompletion(const CompletionSpec& spec) {
  std::string commands;
  std::string values = BashValueCases("*", spec.common_flags);
  for (const CompletionSpec::Entry& command : spec.commands) {
    absl::StrAppend(&commands, "      ", command.name,
                    ") flags=", ShellWord(SpacedNames(command.flags)),
                    " verbs=", ShellWord(SpacedWords(command.verbs)), " ;;\n");
    values += BashValueCases(command.name, command.flags);
  }
  return absl::Substitute(R"sh(_benchwatch() {
  local word command= flags= verbs= words= files=yes
  for word in "$${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $$word == -- ]]; then compopt -o default; return; fi
    [[ $$command ]] || case $$word in
$0      *) continue ;;
    esac
    command=$${command:-$$word}
  done
  case "$$command $$3" in
$1    *)
      if [[ $$2 == -* ]]; then words="$$flags $2" files=
      elif [[ ! $$command ]]; then words='$3' files=
      elif [[ $$3 == "$$command" ]]; then words=$$verbs
      fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$$words" -- "$$2")
  if [[ $$files ]]; then compopt -o default; fi
}
complete -F _benchwatch benchwatch
)sh",
                          commands, values, SpacedNames(spec.common_flags),
                          SpacedNames(spec.commands));
}

std::string ZshCompletion(const CompletionSpec& spec) {
  std::string names;
  std::string cases;
  for (const CompletionSpec::Entry& command : spec.commands) {
    absl::StrAppend(&names, "\n    ",
                    ShellWord(command.name + ":" + command.summary));
    absl::StrAppend(&cases, "    ", command.name,
                    ") _arguments -S $common '*:file:_files'",
                    command.verbs.empty()
                        ? ""
                        : " '1:action:(" + SpacedWords(command.verbs) + ")'",
                    ZshSpecs(command.flags), " ;;\n");
  }
  return absl::Substitute(R"sh(#compdef benchwatch
_benchwatch() {
  local context state state_descr line
  local -A opt_args
  local -a common=($0)
  local -a names=($1)
  _arguments $$common '1:command: _describe command names' '*:: :->rest' && return
  [[ $$state == rest ]] || return
  case $$words[1] in
$2  esac
}
if [[ $$funcstack[1] == _benchwatch ]]; then
  _benchwatch "$$@"
else
  compdef _benchwatch benchwatch
fi
)sh",
                          ZshSpecs(spec.common_flags), names, cases);
}

std::string FishCompletion(const CompletionSpec& spec) {
  const std::string start = "complete -c benchwatch";
  std::string script = absl::Substitute(R"sh(function __benchwatch_command_is
    for word in (commandline -opc)[2..]
        if contains -- $$word $0
            test $$word = $$argv[1]
            return
        end
    end
    test $$argv[1] = none
end
)sh",
                                        SpacedNames(spec.commands));
  script += FishFlags(start, spec.common_flags);
  for (const CompletionSpec::Entry& command : spec.commands) {
    absl::StrAppend(&script, start, " -n '__benchwatch_command_is none' -fa ",
                    command.name, " -d ", FishWord(command.summary), "\n");
    const std::string within =
        absl::StrCat(start, " -n '__benchwatch_command_is ", command.name, "'");
    if (!command.verbs.empty()) {
      absl::StrAppend(&script, within,
                      " -n 'test (commandline -opc)[-1] = ", command.name,
                      "' -fa ", FishWord(SpacedWords(command.verbs)), "\n");
    }
    script += FishFlags(within, command.flags);
  }
  return script;
}

}  // namespace benchwatch::cli
