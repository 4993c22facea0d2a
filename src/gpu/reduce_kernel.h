/* The kernels of a reduction, which serve every layout.
 *
 * A group's threads are `places` results by `lanes` that share each of them, arranged so that
 * neighbouring threads read neighbouring memory. A lane absorbs every so many elements, and the
 * lanes merge in a tree. When groups share a result too, they leave their states in memory, and a
 * second kernel merges those. The order depends on shape and layout alone, and nothing is atomic.
 */
#pragma once

#include "gpu/kernel.h"
#include "gpu/reduce.h"

enum { WK_MOST_SINKS = 4 };

typedef struct wk_gpu_sink {
    const wk_reduction *reduction;
    const wk_reduce_kernel *text; /* the plain kernel, which names the GPU's */
    int slots;                    /* with a last one for the count, if elements may be absent */
    wick_iter kept;
    wk_grid indices;      /* of its elements, if it wants them */
    wk_storage *partials; /* [split][slot][result] */
    wk_storage *states;   /* [slot][result], for a reduction that is left unfinished */
} wk_gpu_sink;

/* How one launch shares out its groups. */
typedef struct wk_gpu_stage {
    bool along; /* neighbouring threads are lanes, and not places */
    int held;   /* results that a thread holds */
    int lanes, places;
    int64_t blocks, splits; /* groups side by side, and to a result */
} wk_gpu_stage;

typedef struct wk_gpu_pass {
    wk_device *device;
    wk_gpu_sink sinks[WK_MOST_SINKS];
    int count;
    wick_iter reduced;
    int64_t results, length;
    int taken;      /* elements of a result that a lane takes at once */
    bool has_edges; /* rows start anywhere, so a few elements lie outside the aligned runs */
    const wk_segments *segments; /* or NULL */
    wk_gpu_stage absorbing, merging;
} wk_gpu_pass;

bool wk_run_absorbing(const wk_gpu_pass *pass);
bool wk_run_merging(const wk_gpu_pass *pass);
