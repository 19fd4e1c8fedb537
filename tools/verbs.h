/* The verbs of the command. Each is defined in the file of its name, and listed in main.c. */
#pragma once

#include "tools/cli.h"
