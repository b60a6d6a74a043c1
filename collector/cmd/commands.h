#pragma once

#include "cli/command.h"

extern const struct command command_record, command_report, command_diff, command_ab,
    command_predict, command_top, command_peek, command_list, command_seal, command_export,
    command_push;
