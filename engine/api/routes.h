// Paths in a graph or a table, for io and apps.
#pragma once

#include "engine/routes/slack.h"
