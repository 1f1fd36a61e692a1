#include "scontrol/sheet.h"

#include "common/cli.h"

struct sheet sheet_for(const struct session *session)
{
	return (struct sheet){ session->oneliner, session->details,
			       session->dialect->show_own_values };
}

void sheet_print(struct sheet *sheet)
{
	sheet_end(sheet);
	cli_print(&sheet->out);
}
