benchwatch_library(core_policy core_stats Threads::Threads)
