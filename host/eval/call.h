/* Calling into a plugin, and the services that it may use meanwhile. */
#ifndef TARN_EVAL_CALL_H
#define TARN_EVAL_CALL_H

#include "graph/graph.h"

/* Runs `body` with the node's call, for `describe` and `prepare`: tarn_keep takes from the graph's
 * arena. The graph may be unfinished; only its `host` and `memory` and what graph_node_error reads are used.
 */
tarn_status call_while_loading(tarn_graph *graph, graph_node *node,
                               tarn_status (*body)(const tarn_call *call, void *user), void *user,
                               tarn_error *error);

/* Has the node free its state. */
void call_release(graph_node *node);

/* Sets graph->run, as the last step of loading; and frees it, as the first step of destroying. */
tarn_status graph_run_create(tarn_graph *graph, tarn_error *error);
void graph_run_destroy(tarn_graph *graph);

#endif
