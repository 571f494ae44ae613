// Memory, threads, progress, files and ranks, for io and apps.
#pragma once

#include "engine/runtime/block_progress.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/durable_file.h"
#include "engine/runtime/lists.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/option_names.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/radix_sort.h"
#include "engine/runtime/team.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/parallel.h"
#include "kernels/length.h"
