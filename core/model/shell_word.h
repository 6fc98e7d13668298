// Quoting for commands that people copy.
#ifndef CORE_MODEL_SHELL_WORD_H_
#define CORE_MODEL_SHELL_WORD_H_

#include <string>

namespace benchwatch::model {

// `word` as a shell would need it.
std::string ShellWord(const std::string& word);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_SHELL_WORD_H_
