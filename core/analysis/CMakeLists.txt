benchwatch_library(core_model core_stats Threads::Threads)
