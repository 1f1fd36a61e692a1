/* Sheets as a session wants them, on standard output. */
#pragma once
#include "base/sheet.h"
#include "scontrol/scontrol.h"

struct sheet sheet_for(const struct session *session);

/* Ends the record in hand, and prints it. */
void sheet_print(struct sheet *sheet);
