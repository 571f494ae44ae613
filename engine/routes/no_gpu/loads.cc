// Without CUDA, every row is on the host.
#include "engine/routes/load_job.h"

namespace apsp {

Loads count_where_solved(const LoadJob& job, Runner& /*runner*/) { return count_on_cpu(job); }

}  // namespace apsp
