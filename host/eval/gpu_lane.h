/* The thread that drives a GPU. It queues one task's kernels while an earlier task's results are still
 * on their way back, and leaves the copying of those to the workers. */
#ifndef TARN_EVAL_GPU_LANE_H
#define TARN_EVAL_GPU_LANE_H

#include "eval/plan.h"

typedef struct gpu_lane gpu_lane;

tarn_status gpu_lane_create(tarn_host *host, gpu_lane **made, tarn_error *error);
void gpu_lane_destroy(gpu_lane *lane);
void gpu_lane_submit(gpu_lane *lane, task *leader);

#endif
