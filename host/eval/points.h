/* Running groups of point nodes, in strips that stay in the CPU's cache. */
#ifndef TARN_EVAL_POINTS_H
#define TARN_EVAL_POINTS_H

#include "eval/plan.h"

/* The first strip of a group; the others are no larger. */
tarn_region points_strip(const task *leader, bool on_gpu);

/* Fills the leader's wanted outputs, given by port. With `places`, of the leader's region, the samples
 * lie there and not on its grid. */
tarn_status points_run_group(const call_scope *scope, task *leader, const tarn_field *places,
                             const tarn_field *const *outputs, tarn_error *error);

/* Evaluates a point-only output on this thread, at `places`, or on the grid of `into` if that is NULL. */
tarn_status points_evaluate(const call_scope *scope, tarn_output output, const tarn_field *places,
                            const tarn_field *into, tarn_error *error);

#endif
