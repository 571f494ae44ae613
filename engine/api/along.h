// Skims a block at a time, for io and apps.
#pragma once

#include "engine/along/skimmer.h"
