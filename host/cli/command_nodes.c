/* tarn nodes: lists the node types. */
#include "cli/cli.h"

static void print_row(void *user, const char *name, const tarn_node_type *type)
{
    (void)user;
    printf("%-16s%s\n", name, type->help ? type->help : "");
}

static int list_types(cli_options *options, tarn_host *host)
{
    tarn_error error;
    return tarn_host_list_types(host, print_row, options, &error) == TARN_OK ? EXIT_DONE
                                                                             : report_error(&error);
}

int command_nodes(cli_options *options)
{
    return with_host(options, list_types);
}
